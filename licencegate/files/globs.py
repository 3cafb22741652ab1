"""Path patterns, as `.gitignore`, workspaces and the policy's `exclude` write them."""

from fnmatch import fnmatchcase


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


def selects(patterns: list[str], path: str) -> bool:
    """Whether a path matches one of the patterns, and none of those that begin with `!`."""
    return any(matches(pattern, path) for pattern in patterns if not pattern.startswith("!")) and not any(
        matches(pattern[1:], path) for pattern in patterns if pattern.startswith("!")
    )
