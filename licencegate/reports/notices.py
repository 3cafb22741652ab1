"""The attribution file: the licence and NOTICE texts of everything that ships."""

import re
from collections.abc import Iterator

from licencegate.files.parsing import text_of
from licencegate.model import Package, Report
from licencegate.reports.escaping import printable, printable_lines

_RULE = "=" * 79
_COPYRIGHT = re.compile(
    r"^[\W_]{0,8}?((?:copyright\b[ :]*(?:\(c\)|©|&copy;|(?:19|20)\d\d)|(?:\(c\)|©) *(?:19|20)\d\d).{0,200})$",
    re.IGNORECASE | re.MULTILINE,
)
# Lines that are part of a licence's own text, and say nothing of the package.
_OF_THE_LICENCE = re.compile(r"<year>|\[yyyy\]|\{yyyy\}|\byear\b|19yy|Free Software Foundation", re.IGNORECASE)
_MOST_COPYRIGHTS = 5


def shipped(report: Report) -> list[Package]:
    """Runtime packages, less those for other platforms of which nothing is known."""
    with_texts_last = sorted(report.packages, key=lambda package: (not lacks_text(package), bool(package.licence)))
    found = {p.purl: p for p in with_texts_last if p.scope == "runtime" and (p.verdict != "skipped" or p.evidence)}
    return sorted(found.values(), key=lambda package: (package.name.lower(), package.version or ""))


def lacks_text(package: Package) -> bool:
    return not any(found.content.strip() and found.role not in ("bundled", "notice") for found in package.documents)


def render(report: Report) -> str:
    packages = shipped(report)
    texts: dict[str, tuple[int, str, list[str]]] = {}
    """Number, text and users, by the text without its spacing."""
    index = []
    for package in packages:
        numbers: dict[int, None] = {}
        copyrights: dict[str, None] = {}
        for document in package.documents:
            if text := text_of(document.content).strip("\r\n").rstrip():
                number, _, users = texts.setdefault(" ".join(text.split()), (len(texts) + 1, text, []))
                users += [package.label] * (number not in numbers)
                numbers[number] = None
                if document.role != "bundled":
                    copyrights.update(dict.fromkeys(_copyrights(text)))
        index.append(_entry(package, list(copyrights), list(numbers)))
    blocks = ["Third-party notices\n\nThis software includes the packages below. Their texts follow the list.", *index]
    if bare := [printable(package.label) for package in packages if lacks_text(package)]:
        blocks.append(
            f"{_RULE}\nPackages with no licence text here\n{_RULE}\n\n" + "\n".join(f"- {name}" for name in bare)
        )
    for number, text, users in texts.values():
        blocks.append(
            f"{_RULE}\n{printable(f'Text {number}, from ' + ', '.join(users))}\n{_RULE}\n\n{printable_lines(text)}"
        )
    return "\n\n".join(blocks) + "\n"


def _copyrights(text: str) -> Iterator[str]:
    lines = (line.strip(" \t\r*") for line in _COPYRIGHT.findall(text))
    return (line for line in lines if not _OF_THE_LICENCE.search(line))


def _entry(package: Package, copyrights: list[str], numbers: list[int]) -> str:
    elected = f", used under {package.elected}" if package.elected and " OR " in (package.licence or "") else ""
    lines = [
        package.label,
        f"  Licence: {package.licence or 'not known'}{elected}",
        *(f"  {line}" for line in copyrights[:_MOST_COPYRIGHTS]),
        f"  Text: {', '.join(map(str, numbers)) or 'none here'}",
    ]
    return "\n".join(map(printable, lines))
