"""The modules in a built product's `site-packages` that no distribution's metadata lists."""

import re
from collections.abc import Iterable, Sequence

from licencegate.ecosystems.python.record import recorded_paths
from licencegate.files.tree import Tree

_MODULE = re.compile(
    r"(.*/(?:site|dist)-packages)/(?!_virtualenv\.|sitecustomize\.)((?:[\w-]+/)*\w+\.(?:pyc?|[^/]*so))"
)
"""The two that are left out belong to the environment itself. Their files are judged all the same."""


def orphans(tree: Tree, ownerless: Sequence[str]) -> Iterable[str]:
    """One file of each top-level module."""
    listed: dict[str, set[str]] = {}
    found: dict[tuple[str, str], str] = {}
    for match in filter(None, map(_MODULE.fullmatch, (path for path in ownerless if "-packages/" in path))):
        site, inner = match.groups()
        if site not in listed:
            listed[site] = _listed(tree, site)
        if _home(inner) not in listed[site]:
            found.setdefault((site, re.split("[/.]", inner)[0]), match[0])
    return found.values()


def _listed(tree: Tree, site: str) -> set[str]:
    """With those of the project's own distributions, whose files are judged as loose ones."""
    infos = (name for name in tree.listing(site).folders if name.lower().endswith(".dist-info"))
    return {_home(path) for info in infos for path in recorded_paths(tree.read(f"{site}/{info}/RECORD") or b"")}


def _home(path: str) -> str:
    """Its package, or for a top-level module its name. So a file that was compiled or generated there is no orphan."""
    return path.rpartition("/")[0] or path.partition(".")[0]
