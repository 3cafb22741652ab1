"""`Cargo.toml`, with what it inherits from its workspace."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, Literal, NamedTuple

from licencegate.ecosystems.ranges import rules_out
from licencegate.errors import GateError
from licencegate.files.parsing import array, dig, load_toml, shape_of, string, table, text_of
from licencegate.files.tree import Place, join, resolve

FILE = "Cargo.toml"

Kind = Literal["normal", "build", "dev"]
_TABLES: dict[str, Kind] = {
    "dependencies": "normal",
    "build-dependencies": "build",
    "build_dependencies": "build",
    "dev-dependencies": "dev",
    "dev_dependencies": "dev",
}
_PLACEHOLDER = re.compile(r"\{\{|\{%|<%|\$\{|@[A-Z_]+@")


class UnfilledManifest(GateError):
    """A `Cargo.toml` that a project generator has yet to fill in."""


class Requirement(NamedTuple):
    name: str
    """The crate's own, even where the manifest renames it."""
    range: str
    kind: Kind
    target: str = ""
    optional: bool = False
    folder: str | None = None
    git: str | None = None
    revision: str = ""
    """As the lockfile writes it after the repository's address, such as `tag=v1`."""
    registry: str = ""
    features: frozenset[str] = frozenset()
    """Those that it asks of the crate, with "default" unless it opts out."""
    key: str = ""
    """What the manifest, and so its features, call it."""


class Outline(NamedTuple):
    """The part of a manifest that decides what else is built."""

    requirements: Sequence[Requirement]
    features: Mapping[str, Sequence[str]]
    is_macro: bool = False
    is_whole: bool = True
    """False where the manifest is not here."""


class Manifest(NamedTuple):
    folder: str
    file: str
    name: str
    version: str
    outline: Outline
    licence: str | None
    licence_source: str
    """The manifest in which the licence is written."""
    licence_file: str | None
    """From the top of the tree."""
    addresses: list[Any]
    authors: Any
    edition: str | None
    build: Any
    """The build script's path, or whether there is one, if the manifest says."""


class Manifests:
    """Those of one tree. `place` turns a folder and a path written there into a path; None if that is out of reach."""

    def __init__(self, root: Place, place: Callable[[str, str], str | None] = resolve) -> None:
        self._root = root
        self.place = place
        self._documents: dict[str, tuple[str, dict[str, Any] | None]] = {}
        self._packages: dict[str, Manifest | None] = {}

    def document(self, folder: str) -> tuple[str, dict[str, Any] | None]:
        """The file's name for a report, and its content if it is there."""
        if folder not in self._documents:
            path = join(folder, FILE)
            content = (self._root / path).read()
            if content is None and (spelt := (self._root / folder).listing().file(FILE)):
                content = (self._root / (path := join(folder, spelt))).read()
            file = join(self._root.name, path)
            self._documents[folder] = file, None if content is None else _load(content, file)
        return self._documents[folder]

    def workspace(self, folder: str) -> dict[str, Any] | None:
        file, document = self.document(folder)
        with shape_of(file):
            return table(document["workspace"]) if document and "workspace" in document else None

    def root_of(self, folder: str) -> str | None:
        """The folder of the workspace that Cargo would take it to be in."""
        file, document = self.document(folder)
        with shape_of(file):
            if named := _package_table(document or {}).get("workspace"):
                return self.place(folder, string(named))
        root = folder
        while self.workspace(root) is None or (root != folder and self.excludes(root, folder)):
            above = self.place(root, "..")
            if above is None or above == root:
                return None
            root = above
        return root

    def paths(self, root: str, key: str) -> list[str]:
        """A workspace's `members` or `exclude`, as written."""
        with shape_of(self.document(root)[0]):
            return [string(path) for path in array((self.workspace(root) or {}).get(key))]

    def excludes(self, root: str, folder: str) -> bool:
        """Here neither list has globs, and `members` beats `exclude`."""

        def covers(key: str) -> bool:
            tops = (self.place(root, path) for path in self.paths(root, key))
            return any(top is not None and f"{folder}/".startswith(f"{top}/") for top in tops)

        return covers("exclude") and not covers("members")

    def package(self, folder: str) -> Manifest | None:
        """None where there is no manifest, or only a workspace's."""
        if folder not in self._packages:
            file, document = self.document(folder)
            with shape_of(file):
                has_package = document and ("package" in document or "project" in document)
                self._packages[folder] = self._package(folder, file, document) if document and has_package else None
        return self._packages[folder]

    def _package(self, folder: str, file: str, document: dict[str, Any]) -> Manifest:
        package = _package_table(document)

        def field(key: str) -> tuple[str, str | None]:
            """The folder in which it is written, and its value."""
            home, value = self._inherited(folder, "package", key, package.get(key))
            return home, None if value is None else string(value)

        def loose(key: str) -> Any:
            return self._inherited(folder, "package", key, package.get(key))[1]

        licence_home, licence = field("license")
        file_home, licence_file = field("license-file")
        return Manifest(
            folder,
            file,
            _name(package["name"]),
            field("version")[1] or "0.0.0",
            _outline(list(self._requirements(folder, document)), document),
            licence,
            self.document(licence_home)[0],
            licence_file and resolve(file_home, licence_file),
            [loose("repository"), loose("homepage")],
            loose("authors"),
            field("edition")[1],
            package.get("build"),
        )

    def _inherited(self, folder: str, section: str, key: str, value: Any) -> tuple[str, Any]:
        if not (isinstance(value, dict) and value.get("workspace")):
            return folder, value
        root = self.root_of(folder)
        shared = {} if root is None else dig(self.workspace(root) or {}, section)
        if root is None or key not in shared:
            raise ValueError(f'it inherits "{key}", which no workspace above it defines')
        return root, shared[key]

    def _requirements(self, folder: str, document: dict[str, Any]) -> Iterator[Requirement]:
        for target, tables in (("", document), *dig(document, "target").items()):
            for heading, kind in _TABLES.items():
                for key, written in dig(tables, heading).items():
                    home, value = self._inherited(folder, "dependencies", key, written)
                    is_optional = isinstance(written, dict) and bool(written.get("optional"))
                    yield self.requirement(home, key, value)._replace(
                        kind=kind,
                        target=target,
                        optional=is_optional,
                        features=_features_asked(written, value),
                        key=key,
                    )

    def requirement(self, folder: str, key: str, value: Any) -> Requirement:
        value = {"version": value} if isinstance(value, str) else table(value)
        path = self.place(folder, string(value["path"])) if "path" in value else None
        git = string(value["git"]) if "git" in value else None
        name, versions = string(value.get("package", key)), string(value.get("version", ""))
        if not name:
            raise ValueError("a dependency has no name")
        revision = next((f"{way}={string(value[way])}" for way in ("rev", "tag", "branch") if way in value), "")
        registry = string(value.get("registry", ""))
        return Requirement(name, versions, "normal", folder=path, git=git, revision=revision, registry=registry)


@cache
def allows(requirement: str, version: str) -> bool:
    """In doubt it does, which can only widen a scope. Cargo's bare version is npm's caret."""
    bounds = (re.sub(r"^(?=[\d.]+(?:[-+]|$))", "^", bound.strip()) for bound in requirement.split(","))
    return not rules_out(" ".join(bounds), version.partition("+")[0])


def _load(content: bytes, file: str) -> dict[str, Any]:
    try:
        document = load_toml(content, file)
    except GateError as error:
        raise UnfilledManifest(str(error)) if _PLACEHOLDER.search(text_of(content)) else error from None
    package = document.get("package")
    if isinstance(package, dict) and _PLACEHOLDER.search(f"{package.get('name')} {package.get('version')}"):
        raise UnfilledManifest(f"{file} has a placeholder for its name or version")
    return document


def _features_asked(written: Any, inherited: Any) -> frozenset[str]:
    """A member can add to what its workspace asks of a dependency, and cannot take away."""
    own, shared = (one if isinstance(one, dict) else {} for one in (written, inherited))
    asked = {string(name) for one in (own, shared) for name in array(one.get("features"))}
    defaults = [one.get("default-features", one.get("default_features")) for one in (own, shared)]
    return frozenset(asked | {"default"} if defaults[0] or defaults[1] is not False else asked)


def _outline(requirements: list[Requirement], document: dict[str, Any]) -> Outline:
    features = {name: list(map(string, array(items))) for name, items in dig(document, "features").items()}
    listed = {item for items in features.values() for item in items}
    # An optional dependency is a feature too, unless some feature names it with `dep:`.
    implied = {one.key: [f"dep:{one.key}"] for one in requirements if one.optional and f"dep:{one.key}" not in listed}
    library = dig(document, "lib")
    is_macro = library.get("proc-macro", library.get("proc_macro")) or "proc-macro" in library.get("crate-type", ())
    return Outline(requirements, implied | features, bool(is_macro))


def _package_table(document: dict[str, Any]) -> dict[str, Any]:
    return table(document.get("package") or document.get("project"))


def _name(value: object) -> str:
    if not string(value):
        raise ValueError("the package has no name")
    return string(value)
