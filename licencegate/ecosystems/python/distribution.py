"""One installed distribution or wheel, and the evidence in it."""

import posixpath
import re
from functools import lru_cache
from typing import NoReturn

from licencegate.ecosystems.python.names import python_name
from licencegate.ecosystems.python.record import recorded_paths
from licencegate.ecosystems.python.sbom import sbom_parts
from licencegate.ecosystems.python.use import DistributionFiles
from licencegate.evidence import file_names
from licencegate.evidence.about import about
from licencegate.evidence.collector import Collector, licence_files
from licencegate.evidence.reviewed import clarified
from licencegate.files.parsing import text_of
from licencegate.files.tree import Listing, Place, join, leads_out, resolve
from licencegate.licences.dossier import About, Declaration, Dossier, Part, Role

_PEOPLE = ("author", "author-email", "maintainer", "maintainer-email")
_WANTED = "name|version|license[\\w-]*|classifier(?=:[ \\t]*license)|requires-dist|home-page|project-url|download-url"
_HEADER = re.compile(rf"\n({_WANTED}|{'|'.join(_PEOPLE)}):(.*(?:\n[ \t].*)*)", re.IGNORECASE)
"""Those that matter here. The standard library's parser of such headers is slow to import and to run."""
_SOURCE_LABELS = ("source", "sourcecode", "sources", "repository", "repo", "code", "github", "homepage", "home")
_BESIDE_SITE_PACKAGES = re.compile(r"(?:\.\./){2,3}(?:bin|Scripts|share|lib|include)/(?!.*\.\.).+")


def read_headers(content: bytes) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name, value in _HEADER.findall("\n" + _split(content)[0]):
        found.setdefault(name.lower(), []).append(value.strip())
    return found


def _split(content: bytes) -> tuple[str, str]:
    headers, _, description = text_of(content).replace("\r\n", "\n").partition("\n\n")
    return headers, description


def _declarations(headers: dict[str, list[str]], source: str) -> tuple[Declaration, ...]:
    """`License-Expression`, else `License` and the classifiers."""
    if expressions := [value for value in headers.get("license-expression", ()) if value]:
        return tuple(Declaration("expression", value, source) for value in expressions)
    # A value of several lines is indented, by some tools with a bar.
    fields = [re.sub(r"\n[ \t]+\|?", "\n", value) for value in headers.get("license", ()) if value]
    return (
        *(Declaration("field", value, source) for value in fields),
        *(Declaration("classifier", value, source) for value in headers.get("classifier", ())),
    )


class Distribution:
    """`info` is its `.dist-info` or `.egg-info` in the folder `place`."""

    def __init__(self, place: Place, info: str) -> None:
        self.place = place
        self.info = info
        self._metadata = ""
        self._headers: dict[str, list[str]] = {}
        for path in (join(info, "METADATA"), join(info, "PKG-INFO"), info):
            if content := self.read(path):
                self._metadata, self._headers = path, read_headers(content)
                break
        # An install that was cut short leaves only the folder's name.
        name, _, version = info.partition("/")[0].rpartition(".")[0].partition("-")
        self.name = python_name(self._header("name") or name) or "unnamed"
        self.version = self._header("version") or version.partition("-py")[0] or None

    @property
    def source(self) -> str:
        return join(self.place.name, self._metadata or self.info)

    @property
    def declarations(self) -> tuple[Declaration, ...]:
        return _declarations(self._headers, self.source)

    @property
    def about(self) -> About:
        """The source, else the home page, else any address of the project."""
        rows = (value.partition(",") for value in self._headers.get("project-url", ()))
        labelled = {"".join(filter(str.isalpha, label)).lower(): address for label, _, address in rows}
        preferred = (*map(labelled.get, _SOURCE_LABELS), self._header("home-page"))
        return about((*preferred, *labelled.values(), self._header("download-url")), map(self._header, _PEOPLE))

    def _header(self, name: str) -> str | None:
        return self._headers.get(name, [""])[0] or None

    def read(self, path: str) -> bytes | None:
        return (self.place / path).read()

    def requires(self) -> list[str]:
        if "requires-dist" in self._headers or self.info.lower().endswith(".dist-info"):
            return self._headers.get("requires-dist", [])
        return _egg_requirements(text_of(self.read(join(self.info, "requires.txt")) or b""))

    def dossier(self, *, with_parts: bool = True) -> Dossier:
        declared = self.declarations
        collector = Collector(self.place, anchor=self._metadata or None)
        listing = collector.listing(self.info)
        collector.add_folder(self.info, "own", listing)
        below = self._add_licence_files(collector, listing.folders)
        paths = self._installed_files(collector)
        installed = [found for found in licence_files(paths, nested=False) if found[0][:3] != "../"]
        if not collector.has_own:
            # Some keep their licence in a subfolder, or only in the package that they install.
            near = [found for found in installed if self._is_at_the_top(found[0])]
            for path, role in _shallowest(below) or _shallowest(near):
                collector.add(path, role)
        collector.add_bundled([*below, *installed])
        collector.follow_pointers(declared, join(self.info, "licenses"), self.info)
        if not collector.has_own and self._metadata:
            collector.add_readme(self._metadata, _split(self.read(self._metadata) or b"")[1])
        parts: list[Part] = []
        for name in (
            collector.listing(join(self.info, "sboms")).files if with_parts and "sboms" in listing.folders else ()
        ):
            path = f"{self.info}/sboms/{name}"
            parts += sbom_parts(self.read(path) or b"", collector.source(path), self.name)
        files = DistributionFiles(self.place, paths, self.name, self.info)
        return clarified(self.name, collector.dossier(declared, parts, files)._replace(about=self.about))

    def _is_at_the_top(self, path: str) -> bool:
        """In a top-level package, which may be inside namespace packages: folders with no `__init__.py`."""
        folders = path.split("/")[:-1]
        above = ("/".join(folders[:depth]) for depth in range(1, len(folders)))
        return not any((self.place / folder).listing().file("__init__.py") for folder in above)

    def _add_licence_files(self, collector: Collector, folders: list[str]) -> list[tuple[str, Role]]:
        """Add the files that the metadata folder holds for the distribution itself, and give those in subfolders."""
        below: list[tuple[str, Role]] = []
        pending = [join(self.info, n) for n in folders if file_names.is_licence_folder(n) or n == "license_files"]
        tops = set(pending)
        for top in sorted(tops):
            collector.add_folder(top, "own", only_licences=True)
        while pending:
            folder = pending.pop()
            listing = collector.listing(folder)
            pending += [f"{folder}/{name}" for name in listing.folders if name not in listing.links]
            roles = ((name, file_names.role_in_licence_folder(name)) for name in listing.files if folder not in tops)
            below += [(f"{folder}/{name}", role) for name, role in roles if role]
        for written in self._headers.get("license-file", ()):
            path = resolve("", written)
            name = posixpath.basename(path)
            if (role := file_names.role_if_declared(name)) and not leads_out(path) and tops:
                declared = [(f"{top}/{path}", role) for top in sorted(tops)]
                if "/" in path:
                    below += declared
                else:
                    collector.add(*declared[0])
            elif role:
                collector.add(join(self.info, name), role)
        return sorted(set(below))

    def _installed_files(self, collector: Collector) -> list[str]:
        """Its files outside the metadata folder. `Distribution.files` would look each one up on disk."""
        record = self.read(join(self.info, "RECORD"))
        if record is None:
            return self._top_level_files(collector)
        own = f"{self.info}/"
        paths = [path for path in recorded_paths(record) if path and not path.startswith(own)]
        return [path for path in paths if not (".." in path or ":" in path or path[0] == "/") or _is_installed(path)]

    def _top_level_files(self, collector: Collector) -> list[str]:
        """Eggs and Debian's packages have no RECORD. Failing a list of its modules or one of its name, all unowned."""
        (files, folders, links), present = _modules_in(self.place)
        names = present.keys() & set(text_of(self.read(join(self.info, "top_level.txt")) or b"").split())
        names = names or {name for name, normalised in present.items() if normalised == self.name}
        if not names and self.info.lower().endswith(".dist-info"):
            names = _unowned_in(self.place)
        if not names:
            return []
        own = Listing([f for f in files if f.partition(".")[0] in names], [f for f in folders if f in names], links)
        return collector.walk(own)


# Both are cached, since every distribution in an environment may lack its RECORD.
@lru_cache(maxsize=4)
def _modules_in(place: Place) -> tuple[Listing, dict[str, str]]:
    """With each top-level name as a distribution would spell it."""
    listing = place.listing()
    entries = (*listing.files, *listing.folders)
    names = (name.partition(".")[0] for name in entries if not name.lower().endswith("-info"))
    return listing, {name: python_name(name) for name in names}


@lru_cache(maxsize=4)
def _unowned_in(place: Place) -> set[str]:
    listing, present = _modules_in(place)
    infos = [name for name in listing.folders if name.lower().endswith("-info")]
    lists = ((place / info / name).read() or b"" for info in infos for name in ("RECORD", "top_level.txt"))
    listed = {re.split(r"[/.,]", line)[0] for text in lists for line in text_of(text).split()}
    owners = {python_name(info.partition("-")[0]) for info in infos}
    return {name for name, normalised in present.items() if name not in listed and normalised not in owners}


def _egg_requirements(sections: str) -> list[str]:
    from importlib import metadata

    class Egg(metadata.Distribution):
        def read_text(self, filename: str) -> str | None:
            return {"METADATA": "Name: egg\n", "requires.txt": sections}.get(filename)

        def locate_file(self, path: object) -> NoReturn:
            raise NotImplementedError

    return Egg().requires or []


def _is_installed(path: str) -> bool:
    """A wheel's programs and data go above site-packages. Any other path that leads out is not followed."""
    return not leads_out(resolve("", path)) or bool(_BESIDE_SITE_PACKAGES.fullmatch(path))


def _shallowest(files: list[tuple[str, Role]]) -> list[tuple[str, Role]]:
    own = [path for path, role in files if role == "own" and not _is_of_others(path)]
    depth = min((path.count("/") for path in own), default=None)
    return [(path, "own") for path in own if path.count("/") == depth]


def _is_of_others(path: str) -> bool:
    return file_names.vendored_part(path) is not None or bool(file_names.pattern("of-others").search(path.lower()))
