"""`Cargo.lock`, versions 1 to 4."""

import re
from typing import Any, NamedTuple

from licencegate.files.parsing import array, dig, load_toml, shape_of, string, unknown_version

_REFERENCE = re.compile(r"(\S+)(?: ([^\s(]+))?(?: \((.*)\))?")


class Id(NamedTuple):
    name: str
    version: str
    source: str
    """Empty for a crate in a folder."""

    @property
    def is_from_git(self) -> bool:
        return self.source.startswith("git+")

    def __str__(self) -> str:
        return " ".join(self)


class Locked(NamedTuple):
    checksum: str | None = None
    dependencies: tuple[Id, ...] = ()


class Lockfile(NamedTuple):
    crates: dict[Id, Locked]
    unused_patches: set[str]


def read(content: bytes, file: str) -> Lockfile:
    lock = load_toml(content, file)
    # Versions 1 and 2 do not say which they are.
    if lock.get("version") not in (3, 4) and ("version" in lock or not (lock.get("package") or lock.get("root"))):
        raise unknown_version(file, lock.get("version"))
    with shape_of(file):
        listed = [*array(lock.get("package")), *([lock["root"]] if "root" in lock else [])]
        packages = {Id(checked_name(p), string(p["version"]), string(p.get("source", ""))): p for p in listed}
        by_name: dict[str, list[Id]] = {}
        for crate in packages:
            by_name.setdefault(crate.name, []).append(crate)
        # `[replace]` keeps the original in the file, and builds the replacement.
        replaced = {crate: _find(p["replace"], by_name) for crate, p in packages.items() if "replace" in p}
        old_checksums = dig(lock, "metadata")
        crates = {}
        for crate, package in packages.items():
            checksum = package.get("checksum") or old_checksums.get("checksum {} {} ({})".format(*crate), "<none>")
            needed = [_find(reference, by_name) for reference in array(package.get("dependencies"))]
            dependencies = tuple(replaced.get(one, one) for one in needed)
            if crate not in replaced or replaced[crate] in replaced:
                crates[crate] = Locked(None if checksum == "<none>" else string(checksum), dependencies)
        return Lockfile(crates, {string(patch["name"]) for patch in array(dig(lock, "patch").get("unused"))})


def checked_name(package: dict[str, Any]) -> str:
    """Both become part of a path."""
    name, version = string(package["name"]), string(package["version"])
    if not (re.fullmatch(r"\w[\w-]*", name) and re.fullmatch(r"\d[\w.+-]*", version)):
        raise ValueError(f"{name[:60]!r} {version[:60]!r} is not a crate's name and version")
    return name


def _find(reference: str, by_name: dict[str, list[Id]]) -> Id:
    """A reference has as much of `name version (source)` as tells it from the others, and no git commit."""
    match = _REFERENCE.fullmatch(reference)
    name, version, source = match.groups() if match else ("", None, None)
    found = [crate for crate in by_name.get(name or "", ()) if version in (None, crate.version)]
    if source or len(found) > 1:
        found = [crate for crate in found if (source or "") in (crate.source, crate.source.partition("#")[0])]
    if len(found) != 1:
        raise KeyError(reference[:100])
    return found[0]
