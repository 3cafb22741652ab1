"""What the two matchers of whole texts share."""

from typing import NamedTuple


class Edit(NamedTuple):
    """Words inside a match that are not the licence's own."""

    start: int
    end: int
    room: int = 0
    """How many words the pattern leaves free here, for a name."""
    dropped: tuple[str, ...] = ()
    """The licence's own words that are missing here."""
    passed_over: tuple[str, ...] = ()
    """Those words and the optional ones."""
    in_disclaimer: bool = False


class Match(NamedTuple):
    """A licence's full text, from one word up to another."""

    licence: str
    start: int
    end: int
    edits: tuple[Edit, ...]
    exact: bool = True
