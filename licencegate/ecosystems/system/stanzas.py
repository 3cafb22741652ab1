"""Debian's control format: paragraphs of `Name: value`, where an indented line goes on with the value above."""

import re
from collections.abc import Iterator

_FIELD = re.compile(r"^([^\s:#]+):(.*(?:\n[ \t].*)*)", re.MULTILINE)


def stanzas(text: str) -> Iterator[dict[str, str]]:
    """Names are in lower case. A value keeps its first line even if that is empty."""
    for paragraph in re.split(r"\n[ \t]*\n", re.sub(r"(?m)^#.*\n", "", text.replace("\r\n", "\n"))):
        if paragraph.strip():
            yield {name.lower(): value.strip(" \t") for name, value in _FIELD.findall(paragraph)}
