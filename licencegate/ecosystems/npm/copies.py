"""One copy of an npm package, on disk or in an archive, and the evidence in it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from licencegate.ecosystems.npm.manifest import Requirement, clean_version, declarations, requirements
from licencegate.ecosystems.npm.use import ENTRY_KEYS, NpmFiles
from licencegate.evidence.about import about
from licencegate.evidence.collector import Collector, licence_files
from licencegate.files.parsing import load_json
from licencegate.files.tree import Listing, Place, Tree, join
from licencegate.licences.dossier import About, Declaration, Dossier, Part

_KEPT = ("dependencies", "optionalDependencies", "peerDependencies")
_ABOUT = ("repository", "homepage", "bugs", "author", "authors", "maintainers")
_FORGES = {"github": "github.com", "gitlab": "gitlab.com", "bitbucket": "bitbucket.org"}
_SHORTHAND = re.compile(rf"(?:({'|'.join(_FORGES)}):)?([\w-]+/[\w.-]+)(?:#.*)?")


@dataclass(slots=True, eq=False)
class Copy:
    place: Place
    listing: Listing
    name: str
    version: str | None
    declarations: tuple[Declaration, ...]
    needs: dict[str, Any]
    bundles: object
    about: dict[str, Any]
    """The keys of its manifest that say whose it is. They are read with its evidence, when all cores are at work."""
    entries: dict[str, Any]
    """The keys of its manifest that name its files."""
    resolved: object = None
    """Where it came from, which npm 6 wrote into its manifest."""
    nested: list["Copy"] = field(default_factory=list)
    """What is in its own `node_modules`."""

    @property
    def installed_as(self) -> str:
        """The name of its folder, which for an alias is not its own."""
        return self.place.path.rpartition("node_modules/")[2]

    def requirements(self) -> list[Requirement]:
        return list(requirements(self.needs, with_dev=False))

    def dossier(self, fallback: tuple[Declaration, ...] = (), *, with_files: bool = True) -> Dossier:
        """`fallback` is what the lockfile says, for a copy whose manifest says nothing."""
        declared = self.declarations or fallback
        collector = Collector(self.place, anchor="package.json")
        collector.add_top(declared=bool(declared), listing=self.listing)
        collector.follow_pointers(declared)
        paths = collector.walk(self.listing, skip=("node_modules",)) if with_files else []
        collector.add_bundled(licence_files(paths))
        parts = [Part(copy.name, copy.declarations) for copy in self.bundled() if copy.declarations]
        return collector.dossier(declared, parts, NpmFiles(self.place, paths, self.entries))._replace(
            about=_about(self.about)
        )

    def could_be_from(self, source: "Copy") -> bool:
        """It has nothing at its top that a source folder lacks, and it says the same of its licence."""

        def facts(copy: Copy) -> set[object]:
            texts = (found.content for found in copy.dossier(with_files=False).documents if found.role == "own")
            return {*copy.listing.files, *copy.listing.folders, *(found.value for found in copy.declarations), *texts}

        return facts(self) - {"node_modules"} <= facts(source)

    def bundled(self) -> list["Copy"]:
        """The dependencies that came in its own tarball, and what they need from there."""
        if not self.bundles or not self.nested:
            return []
        names = self.bundles if isinstance(self.bundles, list | dict) else [one.label for one in self.requirements()]
        beside = {copy.installed_as: copy for copy in self.nested}
        found = [beside.pop(name) for name in list(beside) if name in names]
        for copy in found:
            found += [*copy.nested, *(beside.pop(one.label) for one in copy.requirements() if one.label in beside)]
        return found


def open_copy(place: Place, name: str) -> Copy | None:
    """`name` stands in where the manifest has none. None for an empty folder, or Yarn's stub for another platform."""
    listing = place.listing()
    if not listing.files:
        return None
    file = listing.file("package.json")
    source = join(place.name, file or "")
    manifest = load_json((place / file).read() or b"", source) if file else {}
    if manifest.get("mocked") is True and listing[:2] == ([file], []):
        return None
    own = manifest.get("name")
    # Old packages hold lists and other shapes here, which npm ignores.
    needs = {
        key: {label: wanted for label, wanted in manifest[key].items() if label and isinstance(wanted, str)}
        for key in _KEPT
        if isinstance(manifest.get(key), dict)
    }
    return Copy(
        place,
        listing,
        own.strip() if isinstance(own, str) and own.strip() else name,
        clean_version(manifest.get("version")),
        declarations(manifest, source),
        needs,
        manifest.get("bundleDependencies") or manifest.get("bundledDependencies"),
        {key: manifest[key] for key in _ABOUT if key in manifest},
        {key: manifest[key] for key in ENTRY_KEYS if key in manifest},
        resolved=manifest.get("_resolved"),
    )


def _about(manifest: dict[str, Any]) -> About:
    def plain(key: str, inner: str) -> object:
        """Each of these may be a string, a table, or in old packages a list of either."""
        value = manifest.get(key)
        value = value[0] if isinstance(value, list) and value else value
        return value.get(inner) if isinstance(value, dict) else value

    repository = plain("repository", "url")
    if isinstance(repository, str) and (short := _SHORTHAND.fullmatch(repository)):
        repository = f"https://{_FORGES[short[1] or 'github']}/{short[2]}"
    addresses = repository, manifest.get("homepage"), plain("bugs", "url")
    return about(addresses, [plain("author", "name") or plain("authors", "name") or plain("maintainers", "name")])


def package_folders(tree: Tree, modules: str) -> Iterator[tuple[str, bool]]:
    """The names in a `node_modules` folder, each with whether it is a link."""
    listing = tree.listing(modules)
    for name in listing.folders:
        if name.startswith("@"):
            scoped = tree.listing(join(modules, name))
            yield from ((f"{name}/{n}", n in scoped.links or name in listing.links) for n in scoped.folders)
        elif not name.startswith("."):
            yield name, name in listing.links


def unpack(place: Place, name: str) -> list[Copy]:
    """The package in an archive, and after it those that it bundles."""
    top = open_copy(place, name)
    found = [top] if top else []
    for copy in found:
        modules = copy.place / "node_modules"
        for inner, is_link in package_folders(modules.tree, modules.path):
            if not is_link and (nested := open_copy(modules / inner, inner)):
                copy.nested.append(nested)
                found.append(nested)
    return found
