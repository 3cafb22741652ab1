"""From the indexes that settings name for a package to the places that `fetch` asks, or a refusal."""

import posixpath
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple
from urllib.parse import quote

from licencegate.ecosystems.agreement import PUBLIC, NamedRegistry, agreed, disagreement, plain
from licencegate.ecosystems.interface import Site
from licencegate.ecosystems.python.pip_options import PipSources
from licencegate.errors import GateError
from licencegate.files.addresses import file_path
from licencegate.files.tree import resolve

NOWHERE = "no index"
"""Stands for the address of a main index that a setting turns off."""

Role = Literal["first", "main", "extra", "flat", "explicit"]
"""A `main` index replaces the public one. A `first` one is asked before it, and an `extra` one beside it. A `flat`
list of files is asked beside any index. An `explicit` index serves only the packages that name it."""


class Index(NamedTuple):
    address: str | None
    setting: str
    tool: str = "pip"
    role: Role = "main"
    is_flat: bool = False
    file: str = ""
    """Of the setting. That of the user or the system is an absolute path."""

    @property
    def named(self) -> NamedRegistry:
        return NamedRegistry(self.address, self.setting)


Round = tuple[Index, ...]
"""Places that are asked together. Those that have the package must hold the same file."""


def in_options(site: Site, sources: PipSources) -> Iterator[Index]:
    """Those of a lockfile's entry, or of the options in a requirements file."""
    main, *extra = (NOWHERE,) if sources.no_index else sources.indexes or (PUBLIC,)
    rows: list[tuple[str, str, Role, str]] = [(main, "--index-url", "main", "")] if main else []
    rows += [(place, "--extra-index-url", "extra", "") for place in extra]
    rows += [(place, "--find-links", "flat", file) for place, file in sources.find_links]
    for place, option, role, file in rows:
        setting = f"{'--no-index' if place == NOWHERE else option} in {sources.file or 'the lockfile'}"
        yield located(site, Index(place, setting, "pip", role, role == "flat"), file, variables=sources.variables)


def located(site: Site, index: Index, file: str, *, variables: bool) -> Index:
    """With variables replaced, and a path made into an address."""
    try:
        written = expanded(index.address or "", site.host.environ) if variables else index.address or ""
    except GateError as error:
        return index._replace(address=None, setting=f"{index.setting}: {error}")
    if written in (PUBLIC, NOWHERE) or re.match(r"https?://", written, re.IGNORECASE):
        return index._replace(address=written)
    # As in pip, a path is looked for beside the file that names it, and then in the project's folder.
    starts = (posixpath.dirname(file), site.folder) if file else (site.folder,)
    paths = [site.disk.absolute(resolve(start, file_path(written) or written)) for start in starts]
    present = (path for path in paths if any(site.disk.listing(path)[:2]) or site.disk.head(path, 1))
    return index._replace(address=f"file://{quote('/' + next(present, paths[0]).lstrip('/'), safe='/:')}")


def expanded(address: str, environ: Mapping[str, str]) -> str:
    """pip, Pipenv and PDM keep a password out of an address by naming a variable."""

    def value(found: re.Match[str]) -> str:
        if not environ.get(found[1]):
            raise GateError(f"its address needs the variable {found[1]}, which is not set")
        return environ[found[1]]

    return re.sub(r"\$\{([A-Z0-9_]+)\}", value, address)


def rounds(indexes: Sequence[Index], mirrors: Sequence[Index], *, is_locked: bool = False) -> list[Round]:
    """A later round is asked only if the earlier lacks the name. `mirrors` stand in for the public index."""
    tools = _agreeing_tools(indexes)
    first, main, extra, flat = ([one for one in indexes if one.role == r] for r in ("first", "main", "extra", "flat"))
    if is_locked and "pip" not in tools:
        # The checksum tells the file, so the public index need not hear of a private name.
        first, extra = [*first, *extra], []
    last = [_the_one(main), *extra, *flat]
    # A tool may pass over a whole file, so only the settings of one file are trusted to come in an order.
    is_ordered = len(tools) == 1 and (is_locked or len({index.file for index in indexes}) == 1)
    found = [[*first, *flat], last] if first and is_ordered else [[*first, *last]]
    mirrored = ([index if index.address else _the_one(mirrors) for index in places] for places in found)
    return list(filter(None, map(_distinct, mirrored)))


def _agreeing_tools(indexes: Sequence[Index]) -> Collection[str]:
    """Which tool installs the project is not known, so one of them has to name every place that any does."""
    agreed([index.named for index in indexes if index.address is None])
    by_tool: dict[str, set[str]] = {}
    for index in indexes:
        by_tool.setdefault(index.tool, set()).add(plain(index.address or PUBLIC))
    if by_tool and set.union(*by_tool.values()) not in by_tool.values():
        raise disagreement(index.named for index in indexes)
    return by_tool


def _the_one(indexes: Sequence[Index]) -> Index:
    address = agreed([index.named for index in indexes])
    return Index(PUBLIC, "the default") if address is None else indexes[0]._replace(address=address)


def _distinct(indexes: Sequence[Index]) -> Round:
    """Of two spellings of one address, the longer has the login."""
    by_length = sorted((one for one in indexes if one.address != NOWHERE), key=lambda one: len(one.address or ""))
    return tuple({plain(index.address or PUBLIC): index for index in by_length}.values())
