"""`package.json`."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from licencegate.ecosystems.ranges import exact, rules_out
from licencegate.files.parsing import string, table
from licencegate.licences.dossier import Declaration
from licencegate.model import Scope

_GIT = re.compile(
    r"git[+:@]|(?:github|gitlab|bitbucket|gist):"
    r"|https?://[^#]*\.git(?:#|$)|\w[\w.-]*/[\w.-]+(?:#|$)(?<!\.tgz)(?<!\.gz)"
)
_NAMED_REGISTRY = re.compile(r"(?!(?:npm|file|link|portal|workspace|catalog|gist):)([\w.-]+):([\d^~<>=*][^/:#]*)")
NO_VERSION = "0.0.0"
"""What pnpm and Yarn lock for a package whose manifest has no version."""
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
        is_alias = wanted != self.range and re.match(r"[@A-Za-z_]", wanted)
        if is_alias or re.fullmatch(r"(?:@[^/:]+/)?[^/:@]+@[^:]*", wanted):
            return split_at_sign(wanted)
        return self.label, split_registry(wanted)[1]

    @property
    def pinned(self) -> str | None:
        return exact(self.real[1])

    def admits(self, name: str, version: str | None) -> bool:
        """Only an alias says what the package is called: one from git may have any name."""
        real, versions = self.real
        return (real == name or not self.range.startswith("npm:")) and not rules_out(versions, version)


def split_at_sign(descriptor: str) -> tuple[str, str]:
    """A name, which may begin with `@`, and what follows it."""
    name, _, rest = descriptor[1:].partition("@")
    return descriptor[:1] + name, rest


def split_registry(written: str) -> tuple[str, str]:
    """pnpm can put the name of a registry before a range or a version: `work:^1.0.0`."""
    found = _NAMED_REGISTRY.fullmatch(written)
    return (found[1], found[2]) if found else ("", written)


def requirements(manifest: dict[str, Any], *, with_dev: bool) -> Iterator[Requirement]:
    """From a manifest, or from a lockfile's entry of the same shape."""
    optional = _ranges(manifest, "optionalDependencies")
    dev = _ranges(manifest, "devDependencies") if with_dev else {}
    for label, wanted in _ranges(manifest, "dependencies").items():
        if label not in optional:
            yield Requirement(label, string(wanted))
    for label, wanted in optional.items():
        yield Requirement(label, string(wanted), optional=True)
    for label, wanted in dev.items():
        yield Requirement(label, string(wanted), "dev")
    for label, wanted in _ranges(manifest, "peerDependencies").items():
        if label not in dev:
            yield Requirement(label, str(wanted), peer=True)


def _ranges(manifest: dict[str, Any], key: str) -> dict[str, Any]:
    found = table(manifest.get(key))
    if "" in found:
        raise ValueError(f"a name in {key} is empty")
    return found


def local_path(wanted: str) -> str | None:
    """The folder that a range names. An archive is a package like any other."""
    match = re.fullmatch(r"(?:file|link|portal):(.+)|((?:\.\.?|~)?/.*|\.\.?)", wanted)
    path = (match[1] or match[2]) if match else None
    return None if path is None or path.lower().endswith(_ARCHIVE) else path


def repository_in(wanted: str) -> tuple[str, str] | None:
    """For a range that names a git repository, the end of its path and the revision, however the host is spelt."""
    if not _GIT.match(wanted):
        return None
    address, _, revision = wanted.partition("#")
    return "/".join(re.split("[/:]", address.lower().removesuffix(".git"))[-2:]), revision


def commit_in(address: str) -> str | None:
    """The commit that a lockfile's address is pinned to. Some managers lock a git host's archive of it."""
    address, _, revision = address.partition("#")
    if repository_in(address) or "commit=" in revision:
        found = re.search(r"(?:^|commit=)([0-9a-f]{7,64})(?:$|&)", revision)
    else:
        found = re.search(r"/tar\.gz/([0-9a-f]{40})$", address)
    return found[1] if found else None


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
