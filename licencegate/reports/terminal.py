"""Laying text out for a terminal."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from licencegate.reports.escaping import printable

_COLOURS = {"red": "1;31", "green": "32", "yellow": "33", "dim": "2", "bold": "1"}
_WIDEST_COLUMN = 48
_WIDEST_IN_A_LOG = 160
_LAST_COLUMN = 12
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
        """Aligned columns. The first is coloured. On a terminal, the last cell goes under a rare long one."""
        cells = [[printable(cell) for cell in row] for row in rows]
        widths = [
            min(sorted(map(len, column))[len(column) * 9 // 10 if len(column) > 20 and at else -1], _WIDEST_COLUMN)
            for at, column in enumerate(zip(*cells, strict=True))
        ]
        if not self.width:
            widths = [min(max(map(len, column)), _WIDEST_IN_A_LOG) for column in zip(*cells, strict=True)]
        elif len(widths) > 2:
            room = self.width - sum(widths[:-2]) - 2 * len(widths) - min(widths[-1], _LAST_COLUMN)
            widths[-2] = max(min(widths[-2], room), 0)
        lines = []
        for row, colour in zip(cells, colours, strict=True):
            line, edge = "  ", 2
            for cell, width in zip(row[:-1], widths, strict=False):
                edge += width + 2
                line = f"{line}{cell}  ".ljust(edge)
            if self.width and (len(line) > edge or len(line) + len(row[-1]) > self.width):
                start = edge - widths[-2] - 2
                line = line[:start] + self.wrap(line[start:], start).lstrip() + "\n" + self._under(row[-1], edge)
            else:
                line = (line + row[-1]).rstrip()
            lines.append(f"  {self.paint(row[0], colour)}{line[2 + len(row[0]) :]}")
        return lines

    def _under(self, cell: str, column: int) -> str:
        """A last cell on a line of its own: in its column, or as near as it fits."""
        return self.wrap(cell, max(min(column, (self.width or 0) - len(cell)), 4))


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
