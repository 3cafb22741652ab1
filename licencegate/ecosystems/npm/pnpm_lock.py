"""`pnpm-lock.yaml`, versions 5.x, 6, 9 and 13."""

from collections.abc import Iterator
from typing import Any

from licencegate.ecosystems.graph import Entry, PinnedFile
from licencegate.ecosystems.npm.manifest import (
    Requirement,
    clean_version,
    commit_in,
    local_path,
    split_at_sign,
    split_registry,
)
from licencegate.ecosystems.npm.workspace import Workspace
from licencegate.errors import GateError
from licencegate.files.parsing import dig, load_json, load_yaml, string, table, text_of, unknown_version
from licencegate.model import Scope

_GROUPS: dict[str, Scope] = {
    "dependencies": "runtime",
    "optionalDependencies": "runtime",
    "devDependencies": "dev",
    "configDependencies": "dev",
    "packageManagerDependencies": "dev",
}
_FLAGS: dict[str, Scope] = {"true": "dev", "false": "runtime"}


def read(content: bytes, file: str, workspace: Workspace) -> None:
    is_json = text_of(content[:400]).lstrip().startswith("{")
    documents = [load_json(content, file, relaxed=True)] if is_json else load_yaml(content, file)
    for number, lock in enumerate(documents or [{}]):
        version = lock.get("lockfileVersion")
        major = str(version).partition(".")[0]
        if major not in ("5", "6", "9", "13"):
            raise unknown_version(file, version)
        _Document(lock, int(major), f"{file}:{number}:", file, workspace).read()


class _Document:
    def __init__(self, lock: dict[str, Any], major: int, prefix: str, file: str, workspace: Workspace) -> None:
        self._lock = lock
        self._major = major
        self._prefix = prefix
        self._file = file
        self._folder = file.rpartition("/")[0]
        self._workspace = workspace
        self._packages = table(lock.get("packages"))
        self._nodes = table(lock.get("snapshots")) if major == 9 else self._packages
        """The records that hold edges. A package has one for each set of peers that it is installed with."""
        if self._packages and not self._nodes:
            raise GateError(f"{file} has packages and no snapshots; is it cut short?")

    def read(self) -> None:
        workspace = self._workspace
        projects = table(self._lock.get("importers") or self._lock.get("projects")) or {".": self._lock}
        roots = {
            workspace.project(workspace.path(path, self._folder), member=True): table(item)
            for path, item in projects.items()
        }
        described = {key.partition("(")[0] for key in self._nodes}
        for key in (*self._nodes, *(key for key in self._packages if self._major == 9 and key not in described)):
            workspace.graph[self._prefix + key] = self._entry(key)
        for source, item in (*roots.items(), *((self._prefix + k, table(node)) for k, node in self._nodes.items())):
            start = workspace.graph[source].folder if source in roots else self._folder
            for wanted, specifier in self._requirements(item):
                target = self._target(wanted, start)
                workspace.connect(source, wanted._replace(range=specifier) if target else wanted, target, self._file)

    def _entry(self, key: str) -> Entry:
        bare = key.partition("(")[0]
        item = table(self._packages[key if key in self._packages else bare])
        if self._major == 5:
            # Names hold underscores, so the peers are cut from the version alone.
            parts = key.lstrip("/").split("/")
            size = 2 if key.startswith("/@") else 1
            name, reference = "/".join(parts[:size]), "".join(parts[size : size + 1]).partition("_")[0]
        else:
            name, reference = split_at_sign(bare.removeprefix("/"))
        resolution = table(item.get("resolution")) or item
        folder = resolution.get("directory") or local_path(bare if bare.startswith("file:") else reference)
        registry, bare_version = split_registry(reference)
        version = item.get("version") or bare_version
        address, integrity = resolution.get("tarball"), resolution.get("integrity")
        return Entry(
            item.get("name") or name,
            clean_version(version) if version[:1].isdigit() else None,
            self._file,
            folder=None if folder is None else self._workspace.path(string(folder), self._folder),
            floor=_FLAGS.get(item.get("dev", "")),
            here=self._workspace.fits(item),
            archives=(PinnedFile(address and string(address), integrity and string(integrity)),),
            index=(registry,) if registry not in ("", "runtime", "tool") else (),
            unpublished=folder is not None or "commit" in resolution,
            commit=string(resolution["commit"]) if "commit" in resolution else commit_in(address or ""),
        )

    def _requirements(self, item: dict[str, Any]) -> Iterator[tuple[Requirement, str]]:
        """Each with the locked reference as its range, and then the range that the manifest had, if it is given."""
        for group, scope in _GROUPS.items():
            for label, value in table(item.get(group)).items():
                reference = value["version"] if isinstance(value, dict) else value
                specifier = value.get("specifier") if isinstance(value, dict) else dig(item, "specifiers").get(label)
                wanted = Requirement(label, string(reference), scope, optional=group == "optionalDependencies")
                yield wanted, string(specifier or "")
        for label, value in table(item.get("peerDependencies")).items():
            if isinstance(value, dict) and "version" in value:
                yield Requirement(label, string(value["version"]), peer=True), ""

    def _target(self, wanted: Requirement, start: str | None) -> str | None:
        reference = wanted.range.removeprefix("npm:")
        if reference.startswith("link:"):
            return self._workspace.project(self._workspace.path(reference[5:], start), name=wanted.label)
        own = {5: "/{}/{}", 6: "/{}@{}"}.get(self._major, "{}@{}").format(wanted.label, reference)
        for key in (own, reference, own.partition("(")[0], reference.partition("(")[0]):
            if self._prefix + key in self._workspace.graph:
                return self._prefix + key
        return None
