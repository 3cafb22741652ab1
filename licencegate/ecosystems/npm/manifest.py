"""`package.json`."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from licencegate.dossier import Declaration
from licencegate.files.parsing import string, table
from licencegate.model import Scope

_VERSION = r"(\d{1,20})\.(\d{1,20})\.(\d{1,20})"
_SIMPLE_RANGE = re.compile(r"(\^|~|>=|=?)\s*v?" + _VERSION)
_EXACT = re.compile(r"=?v?(" + _VERSION + r"(?:-[\w.-]+)?)")
_ARCHIVE = (".tgz", ".tar.gz", ".tar")


class Requirement(NamedTuple):
    label: str
    """The name that code imports, which for an alias is not the package's."""
    range: str
    scope: Scope = "runtime"
    optional: bool = False
    peer: bool = False

    @property
    def real(self) -> tuple[str, str]:
        """The package's own name, and the range of its versions."""
        wanted = self.range.removeprefix("npm:")
        if (wanted != self.range and not re.match(r"[\d^~<>=*]", wanted)) or ("@" in wanted[1:] and ":" not in wanted):
            return split_at_sign(wanted)
        return self.label, wanted

    @property
    def pinned(self) -> str | None:
        exact = _EXACT.fullmatch(self.real[1])
        return exact[1] if exact else None


def split_at_sign(descriptor: str) -> tuple[str, str]:
    """A name, which may begin with `@`, and what follows it."""
    name, _, rest = descriptor[1:].partition("@")
    return descriptor[:1] + name, rest


def requirements(manifest: dict[str, Any], *, with_dev: bool) -> Iterator[Requirement]:
    """From a manifest, or from a lockfile's entry of the same shape."""
    optional = table(manifest.get("optionalDependencies"))
    dev = table(manifest.get("devDependencies")) if with_dev else {}
    for label, wanted in table(manifest.get("dependencies")).items():
        if label not in optional:
            yield Requirement(label, string(wanted))
    for label, wanted in optional.items():
        yield Requirement(label, string(wanted), optional=True)
    for label, wanted in dev.items():
        yield Requirement(label, string(wanted), "dev")
    for label, wanted in table(manifest.get("peerDependencies")).items():
        if label not in dev:
            yield Requirement(label, str(wanted), peer=True)


def local_path(wanted: str) -> str | None:
    """The folder that a range names. An archive is a package like any other."""
    match = re.fullmatch(r"(?:file|link|portal):(.+)|((?:\.\.?|~)?/.*|\.\.?)", wanted)
    path = (match[1] or match[2]) if match else None
    return None if path is None or path.lower().endswith(_ARCHIVE) else path


def rules_out(wanted: str, version: str | None) -> bool:
    """Whether a version is certainly outside a range. Only the commonest forms of range are understood."""
    bound, found = _SIMPLE_RANGE.fullmatch(wanted), re.fullmatch(_VERSION, version or "")
    if not bound or not found:
        return False
    lowest, numbers = tuple(map(int, bound.groups()[1:])), tuple(map(int, found.groups()))
    first_set = next((at for at, number in enumerate(lowest) if number), 2)
    fixed = {"^": first_set + 1, "~": 2, ">=": 0}.get(bound[1], 3)
    return numbers < lowest or numbers[:fixed] != lowest[:fixed]


def clean_version(version: object) -> str | None:
    """As npm compares it: `v1.0.0` and `1.0.0+build` are `1.0.0`."""
    return version.strip().lstrip("=v").partition("+")[0] or None if isinstance(version, str) else None


def declarations(manifest: dict[str, Any], source: str) -> tuple[Declaration, ...]:
    """`license`, else the legacy `licenses`. A list is a choice."""
    value = manifest.get("license") or manifest.get("licenses") or manifest.get("licence")
    items = value if isinstance(value, list) else [value]
    names = [
        item.get("type") or item.get("name") or item.get("url") if isinstance(item, dict) else item for item in items
    ]
    written = [name if isinstance(name, str) else "unreadable value" for name in names if name]
    return tuple(Declaration("alternative" if len(written) > 1 else "field", name, source) for name in written)
