"""Path patterns, as `.gitignore`, workspaces and the policy's `exclude` write them."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from licencegate.files.tree import Tree, join, resolve


def matches(pattern: str, path: str) -> bool:
    """`*` stays within one folder, and `**` is any number of folders, or none."""
    names = path.split("/") if path else []
    reached = {0}
    for part in pattern.split("/"):
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        elif part not in ("", "."):
            reached = {at + 1 for at in reached if at < len(names) and fnmatchcase(names[at], part)}
            if not reached:
                return False
    return len(names) in reached


def expand(tree: Tree, top: str, patterns: list[str], skip: tuple[str, ...] = (".*", "node_modules")) -> list[str]:
    """The folders that patterns written in `top` select. A pattern that begins with `!` takes folders out.

    A wildcard does not match a name that `skip` matches.
    """
    found: dict[str, None] = {}
    for pattern in (pattern for pattern in patterns if not pattern.startswith("!")):
        folders = [top]
        for part in pattern.replace("\\", "/").split("/"):
            folders = list(dict.fromkeys(_step(tree, folders, part, skip)))
        found.update(dict.fromkeys(folders))
    left_out = [resolve(top, pattern[1:]) for pattern in patterns if pattern.startswith("!")]
    return sorted(folder for folder in found if not any(matches(pattern, folder) for pattern in left_out))


def _step(tree: Tree, folders: list[str], part: str, skip: tuple[str, ...]) -> Iterator[str]:
    pending, seen = list(folders), set(folders)
    while pending:
        folder = pending.pop()
        if not any(mark in part for mark in "*?[{"):
            yield resolve(folder, part)
            continue
        listing = tree.listing(folder)
        names = [name for name in listing.folders if not any(fnmatchcase(name, one) for one in skip)]
        if part == "**":
            yield folder
            fresh = {join(folder, name) for name in names if name not in listing.links} - seen
            seen |= fresh
            pending += fresh
        else:
            before, _, rest = part.partition("{")
            choices, _, after = rest.partition("}")
            spellings = [before + choice + after for choice in choices.split(",")]
            yield from (join(folder, name) for name in names if any(fnmatchcase(name, one) for one in spellings))
