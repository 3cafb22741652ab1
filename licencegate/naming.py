"""How each ecosystem spells a package's name, version and purl."""

import re

from licencegate.model import Ecosystem

_SEPARATORS = re.compile(r"[-_.]+")
_UNSAFE_IN_PURL = re.compile(r"[^A-Za-z0-9._~/-]")
_PURL_TYPES = {"python": "pypi", "go": "golang", "npm": "npm"}


def python_name(name: str) -> str:
    """PEP 503."""
    return _SEPARATORS.sub("-", name.strip()).lower()


def same_python_version(one: str, other: str) -> bool:
    """PEP 440 spells one version in several ways."""
    if one == other:
        return True
    from packaging.version import InvalidVersion, Version

    try:
        return Version(one) == Version(other)
    except InvalidVersion:
        return False


def purl(ecosystem: Ecosystem, name: str, version: str | None, kind: str | None = None) -> str:
    """`kind` replaces the ecosystem's own type, for a conda package."""
    return f"pkg:{kind or _PURL_TYPES[ecosystem]}/{_quote(name)}" + (
        "@" + _quote(version).replace("/", "%2F") if version else ""
    )


def _quote(text: str) -> str:
    return _UNSAFE_IN_PURL.sub(lambda m: "".join(f"%{byte:02X}" for byte in m[0].encode("utf-8", "replace")), text)
