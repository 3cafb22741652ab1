"""What a path says of a file: its form, whether it is likely to be in use, and whose licence it holds."""

import pkgutil
import re
from functools import cache, lru_cache
from typing import Literal, get_args

from licencegate.files.parsing import load_toml
from licencegate.licences.dossier import Role

Source = Literal["c", "rust", "like c", "gofile", "script", "map", "py", "shell", "ml", "basic", "other", "markup"]
"""By how it writes a comment."""
Form = Literal[
    Source, "binary", "bytecode", "archive", "compressed", "bare", "odd", "licence", "manifest", "font", "data"
]
"""A `bare` file has no extension, and an `odd` one an unknown one. Their first bytes tell what they are."""
Spare = Literal["test", "example", "docs", "build", "tool", "private", "odd", "uncompiled"]
"""Why a file is presumed not to be in use."""

_TABLE = load_toml(pkgutil.get_data(__name__, "file_names.toml") or b"", "file_names.toml")
_FORMS: dict[str, Form] = {ending: form for form, endings in _TABLE["forms"].items() for ending in endings.split()}
_FOLDERS: dict[str, str] = {name: role for role, names in _TABLE["folders"].items() for name in names.split()}
_NOT_TEXT = frozenset(_TABLE["licences"]["not-text"].split())
_SPARE_FOLDERS: tuple[Spare, ...] = ("test", "example", "build", "docs")
_SPARE_FILES: tuple[Spare, ...] = ("test", "build", "tool")
USUAL_FORMS = {f".{ending}": _FORMS[ending] for ending in _TABLE["endings"]["usual"].split()}
MANIFESTS: dict[str, str] = _TABLE["manifests"]
SOURCE: frozenset[Form] = frozenset(get_args(Source))
ENDINGS = {kind: tuple(endings.split()) for kind, endings in _TABLE["endings"].items()}
STEMS = tuple(_TABLE["licences"]["stems"].split())


@cache
def pattern(name: str) -> re.Pattern[str]:
    return re.compile(_TABLE["patterns"].get(name) or _TABLE["licences"]["patterns"][name])


def folders(*roles: str) -> frozenset[str]:
    return frozenset(name for name, role in _FOLDERS.items() if role in roles)


@lru_cache(maxsize=1 << 14)
def form_of(name: str) -> Form:
    name = name.lower()
    _, dot, extension = name.rpartition(".")
    form = _FORMS.get(extension) if dot else None
    if form not in (None, "data", "bare") and not name.startswith(("copying", "license.lib")):
        return "data" if name.endswith(ENDINGS["data"]) else form or "odd"
    if name in MANIFESTS:
        return "manifest"
    if pattern("extracted-banners").fullmatch(name):
        return "script"
    if any(stem in name for stem in STEMS) and role_of(name) not in (None, "readme"):
        return "licence"
    if ".so." in name and extension[:1].isdigit():
        return "binary"
    # The dots of a version, as in ffmpeg-linux-v7.0.2, make no extension.
    is_bare = not dot or extension[:1].isdigit() or "-" in extension
    return form or ("data" if pattern("prose").fullmatch(name) else "bare" if is_bare else "odd")


@lru_cache(maxsize=1 << 14)
def spare(path: str, form: Form) -> Spare | None:
    folder, _, name = path.lower().rpartition("/")
    named = (reason for reason in _SPARE_FILES if pattern(reason).fullmatch(name))
    return _spare_folder(folder, form) or next(named, "odd" if form == "odd" else None)


@lru_cache(maxsize=1 << 10)
def _spare_folder(folder: str, form: Form) -> Spare | None:
    names = (pattern("java-package").sub("", folder) if form in ("like c", "bytecode") else folder).split("/")
    roles = [_FOLDERS.get(name) for name in names]
    if found := next((reason for reason in _SPARE_FOLDERS if reason in roles), None):
        return found
    if form in ("binary", "archive", "compressed", "bare"):
        return None
    # A vendored project comes with the scripts that build it and with its command-line tools.
    vendored = roles[roles.index("vendored") :] if "vendored" in roles else []
    if "tool" in (roles if form in ("c", "shell") else vendored) or (vendored and form == "shell"):
        return "tool"
    is_private = any(role == "vendored" and name[0] == "_" for name, role in zip(names, roles, strict=True))
    return "private" if is_private and form == "py" else None


def vendored_part(path: str) -> str | None:
    """What follows the first folder that holds other people's code."""
    names = path.split("/")
    at = next((at for at, name in enumerate(names) if _FOLDERS.get(name.lower()) == "vendored"), None)
    return None if at is None else "/".join(names[at + 1 :])


@lru_cache(maxsize=4096)
def role_of(name: str) -> Role | None:
    """What a file in a package's top folder is; None for one that has no bearing on the licence."""
    name = name.lower()
    if _is_not_text(name):
        return None
    if pattern("readme").fullmatch(name):
        return "readme"
    if pattern("about-others").search(name):
        return "bundled"
    if pattern("notice").fullmatch(name):
        return "notice"
    return _whose(name) if pattern("licence").search(name) or pattern("named-after-one").fullmatch(name) else None


def subject_of(name: str) -> str:
    """What a licence file's name says that it is for, as `LICENSE_GEOS` does."""
    words = (word for word in re.split(r"[-_. ]+", name.lower()) if word and not pattern("plain-word").fullmatch(word))
    return "-".join(words)


def _is_not_text(name: str) -> bool:
    return "." in name and name.rpartition(".")[2] in _NOT_TEXT


def _whose(name: str) -> Role | None:
    if pattern("not-for-the-code").search(name):
        return None
    return "bundled" if pattern("of-others").search(name) else "own"


def is_licence_folder(name: str) -> bool:
    return _FOLDERS.get(name.lower()) == "licences"


def role_in_licence_folder(name: str) -> Role | None:
    """As `role_of`, in a folder such as LICENSES, where even a file with an unusual name is a licence."""
    name = name.lower()
    if role := role_of(name):
        return None if role == "readme" else role
    return None if pattern("no-terms").match(name) or _is_not_text(name) else _whose(name)


def role_if_declared(name: str) -> Role | None:
    """A file that the metadata names as a licence file is one by any name, unless it only lists people or changes."""
    name = name.lower()
    if pattern("no-terms").match(name) or pattern("readme").fullmatch(name):
        return role_in_licence_folder(name)
    return role_in_licence_folder(name) or ("bundled" if pattern("for-the-docs").search(name) else "own")
