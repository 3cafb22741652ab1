"""Choosing among the wheels of one release."""

from collections.abc import Sequence
from functools import cache
from urllib.parse import unquote, urlsplit

from packaging.tags import parse_tag, sys_tags

from licencegate.ecosystems.graph import PinnedFile


@cache
def _own_tags() -> dict[object, int]:
    return {tag: rank for rank, tag in reversed(list(enumerate(sys_tags())))}


def preference(archive: PinnedFile) -> tuple[bool, int, str]:
    """Puts first the wheel that this machine would install. A release's wheels can bundle different libraries."""
    name = archive.file or unquote(urlsplit(archive.url or "").path.rpartition("/")[2])
    parts = name.removesuffix(".whl").split("-")
    if not name.endswith(".whl") or len(parts) < 5:
        return True, 0, name
    own = _own_tags()
    try:
        return False, min(own.get(tag, len(own)) for tag in parse_tag("-".join(parts[-3:]))), name
    except ValueError:
        return True, 0, name


def target_options(archives: Sequence[PinnedFile]) -> list[str]:
    """Options that make pip choose a wheel that the lockfile names, when none is for this machine."""
    is_sdist, rank, name = preference(archives[0]) if archives else (True, 0, "")
    if is_sdist or rank < len(_own_tags()):
        return []
    python, abi, platform = (part.rpartition(".")[2] for part in name.removesuffix(".whl").split("-")[-3:])
    return [
        f"--platform={platform}",
        f"--abi={abi}",
        f"--implementation={python[:2]}",
        f"--python-version={python[2:]}",
    ]
