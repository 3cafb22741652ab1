"""The one error that the gate raises on purpose."""

from collections.abc import Iterable


class GateError(Exception):
    """The gate could not do its job. The message is one line that names the cause; the command exits 2."""


def suggestion(word: str, known: Iterable[str], cutoff: float = 0.6) -> str:
    """'; did you mean "x"?' for the nearest of `known`, or nothing when none is near."""
    from difflib import get_close_matches

    spelling = {name.lower(): name for name in known}
    nearest = get_close_matches(word.lower(), spelling, n=1, cutoff=cutoff)
    return f'; did you mean "{spelling[nearest[0]]}"?' if nearest else ""
