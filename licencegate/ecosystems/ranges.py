"""Version ranges as npm writes them, as far as it takes to see that a lockfile or an install is out of date."""

import re
from functools import cache

_LONGEST_RANGES = 500
_NUMBER = r"(\d{1,20})"
_PART = r"(\d{1,20}|[xX*])"
_BOUND = re.compile(rf"(\^|~>?|[<>]=?|=?)v?{_PART}(?:\.{_PART}(?:\.{_PART}(-[\w.-]+)?(?:\+[\w.-]+)?)?)?")
_VERSION = re.compile(rf"{_NUMBER}\.{_NUMBER}\.{_NUMBER}(-[\w.-]+)?")


def exact(wanted: str) -> str | None:
    """The version that a range pins."""
    match = _VERSION.fullmatch(wanted.removeprefix("=").removeprefix("v"))
    return match[0] if match else None


@cache
def rules_out(wanted: str, version: str | None) -> bool:
    """Whether a version is certainly outside a range. A tag or an address rules out nothing."""
    found = _VERSION.fullmatch(version or "") if wanted != version else None
    if found is None:
        return False
    if pin := exact(wanted):
        return pin != version
    numbers = tuple(map(int, found.groups()[:3]))
    return all(_is_outside(alternative, numbers) for alternative in wanted.split("||"))


def may_overlap(one: str, other: str) -> bool:
    """Whether two ranges may share a version. If they do, they share one at or just above a bound."""
    bounds = re.findall(rf"{_NUMBER}(?:\.{_NUMBER}(?:\.{_NUMBER})?)?", f"0 {one} {other}"[:_LONGEST_RANGES])
    near = ([int(part or 0) + (at == up) for at, part in enumerate(bound)] for bound in bounds for up in range(4))
    versions = (".".join(map(str, numbers)) for numbers in near)
    return "-" in one + other or any(not (rules_out(one, found) or rules_out(other, found)) for found in versions)


def _is_outside(alternative: str, numbers: tuple[int, ...]) -> bool:
    words = re.sub(r"(?<=[<>=~^]) ", "", " ".join(alternative.split())).split()
    if len(words) == 3 and words[1] == "-":
        words = [f">={words[0]}", f"<={words[2]}"]
    bounds = [match for word in words if (match := _BOUND.fullmatch(word))]
    return len(bounds) == len(words) and any(_breaks(bound, numbers) for bound in bounds)


def _breaks(bound: re.Match[str], numbers: tuple[int, ...]) -> bool:
    """Only as many numbers are compared as the bound gives. Prereleases of one version are not told apart."""
    operator, *parts, prerelease = bound.groups()
    given = next((at for at, part in enumerate(parts) if not (part and part.isdigit())), 3)
    limit, own = tuple(map(int, parts[:given])), numbers[:given]
    if own == limit:
        return operator in ("<", ">") and bool(limit) and not prerelease
    if operator.startswith(("<", ">")):
        return (own < limit) == operator.startswith(">")
    first_set = next((at for at, number in enumerate(limit) if number), 2)
    fixed = {"^": first_set + 1, "~": 2, "~>": 2}.get(operator, 3)
    return own < limit or own[:fixed] != limit[:fixed]
