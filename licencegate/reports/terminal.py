"""Laying text out for a terminal."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from licencegate.reports.escaping import printable

_COLOURS = {"red": "1;31", "green": "32", "yellow": "33", "dim": "2", "bold": "1"}
_GAP = "  "
_WIDEST_IN_A_LOG = 160
_GLUE = "\0"
"""Stands for a space at which no line may break. Printable text has none of its own."""


@dataclass(frozen=True, slots=True)
class Terminal:
    colour: bool = False
    width: int | None = None
    """None where the text is not going to a terminal, so that a log has one fact a line."""

    def paint(self, text: str, colour: str | None) -> str:
        return f"\x1b[{_COLOURS[colour]}m{text}\x1b[0m" if self.colour and colour and text else text

    def wrap(
        self, text: str, indent: int = 0, label: str = "", colour: str | None = None, *, whole: Sequence[str] = ()
    ) -> str:
        """Untrusted `text`, indented, with a label of ours in the margin. Each of `whole` stays on one line."""
        lines = [text := printable(text)]
        if self.width:
            for part in map(printable, whole):
                text = text.replace(part, part.replace(" ", _GLUE))
            lines = _fill(text, max(self.width - indent, 20))
        margin = self.paint(label, colour) + " " * (indent - len(label))
        return margin + f"\n{' ' * indent}".join(lines)

    def titled(self, title: str, lines: Sequence[str]) -> str:
        """Nothing if there are no `lines`, which are already laid out."""
        return "\n".join([self.paint(self.wrap(title), "bold"), *lines]) if lines else ""

    def heading(self, label: str, colour: str | None, left: str, right: str, indent: int) -> str:
        """A label, a subject, and where it is at the right-hand edge if there is room."""
        left, right = printable(left), printable(right)
        gap = (self.width or 0) - indent - len(left) - len(right)
        if self.width and gap < 2:
            return f"{self.wrap(left, indent, label, colour)}\n{self.wrap(f'in {right}', indent)}"
        margin = self.paint(label, colour) + " " * (indent - len(label))
        return margin + self.paint(left, "bold") + " " * max(gap, 2) + self.paint(right, "dim")

    def table(self, rows: Sequence[Sequence[str]], colours: Sequence[str | None]) -> list[str]:
        """Aligned columns, of which the first is coloured. On a terminal, a long cell wraps inside its column."""
        cells = [[printable(cell) for cell in row] for row in rows]
        columns = list(zip(*cells, strict=True))
        widths = [min(max(map(len, column)), _WIDEST_IN_A_LOG) for column in columns]
        if self.width:
            _narrow(widths, columns, self.width - len(_GAP) * len(widths))
        lines = []
        for row, colour in zip(cells, colours, strict=True):
            filled = [_within(cell, width) if self.width else [cell] for cell, width in zip(row, widths, strict=True)]
            for first, *rest in zip_longest(*filled, fillvalue=""):
                padded = self.paint(first, colour) + " " * (widths[0] - len(first)), *map(str.ljust, rest, widths[1:])
                lines.append((_GAP + _GAP.join(padded)).rstrip())
        return lines


def _narrow(widths: list[int], columns: Sequence[Sequence[str]], room: int) -> None:
    """The widest column gives way, but not so far that a word is cut while another column can still give."""
    words = [
        max((len(word) for cell in column for word in re.split(" |(?<=/)", cell)), default=0) for column in columns
    ]
    for _ in range(sum(widths) - max(room, len(widths))):
        widths[max(range(len(widths)), key=lambda at: (widths[at] > words[at], widths[at]))] -= 1


def _within(cell: str, width: int) -> list[str]:
    return [line[at : at + width] for line in _fill(cell, width) for at in range(0, len(line), width or 1)]


def _fill(text: str, room: int) -> list[str]:
    """Broken at spaces, and a path that is longer than a line after a slash."""
    lines = [""]
    for word in re.findall(r" *[^ ]+", text):
        is_long_path = len(word.lstrip()) > room and _GLUE not in word
        for piece in re.split(r"(?<=/)", word) if is_long_path else [word]:
            if lines[-1] and len(lines[-1]) + len(piece) > room:
                lines.append(piece.lstrip())
            else:
                lines[-1] += piece
    return [line.replace(_GLUE, " ") for line in lines]


def paragraphs(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, blocks)) + "\n"


PLAIN = Terminal()
