"""Laying text out for a terminal."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from licencegate.reports.escaping import printable

_COLOURS = {"red": "1;31", "green": "32", "yellow": "33", "dim": "2", "bold": "1"}
_WIDEST_COLUMN = 48


@dataclass(frozen=True, slots=True)
class Terminal:
    colour: bool = False
    width: int | None = None
    """None where the text is not going to a terminal, so that a log has one fact a line."""

    def paint(self, text: str, colour: str | None) -> str:
        return f"\x1b[{_COLOURS[colour]}m{text}\x1b[0m" if self.colour and colour and text else text

    def wrap(self, text: str, indent: int = 0, label: str = "", colour: str | None = None) -> str:
        """Untrusted `text`, indented, with a label of ours in the margin."""
        lines = [printable(text)]
        if self.width:
            room = max(self.width - indent, 20)
            lines = textwrap.wrap(lines[0], room, break_on_hyphens=False, break_long_words=False) or [""]
        margin = self.paint(label, colour) + " " * (indent - len(label))
        return margin + f"\n{' ' * indent}".join(lines)

    def heading(self, label: str, colour: str | None, left: str, right: str, indent: int) -> str:
        """A label, a subject, and where it is at the right-hand edge if there is room."""
        left, right = printable(left), printable(right)
        gap = (self.width or 0) - indent - len(left) - len(right)
        if self.width and gap < 2:
            return f"{self.wrap(left, indent, label, colour)}\n{self.wrap(f'in {right}', indent)}"
        margin = self.paint(label, colour) + " " * (indent - len(label))
        return margin + self.paint(left, "bold") + " " * max(gap, 2) + self.paint(right, "dim")

    def table(self, rows: Sequence[Sequence[str]], colours: Sequence[str | None]) -> list[str]:
        """Aligned columns. A rare long cell pushes its own row along, and not every row. The first is coloured."""
        cells = [[printable(cell) for cell in row] for row in rows]
        widths = [
            min(sorted(map(len, column))[len(column) * 9 // 10 if len(column) > 20 and at else -1], _WIDEST_COLUMN)
            for at, column in enumerate(zip(*cells, strict=True))
        ]
        lines = []
        for row, colour in zip(cells, colours, strict=True):
            line, edge = "", 0
            for cell, width in zip(row, widths, strict=True):
                edge += width + 2
                line = f"{line}{cell}  ".ljust(edge)
            lines.append(f"  {self.paint(row[0], colour)}{line[len(row[0]) :]}".rstrip())
        return lines


PLAIN = Terminal()
