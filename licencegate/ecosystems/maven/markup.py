"""XML as Maven reads it: with HTML's entities, no namespaces, and no entities of the file's own."""

import re
from collections.abc import Iterator
from html.entities import name2codepoint
from typing import NamedTuple
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from licencegate.errors import GateError
from licencegate.files.parsing import refuse_conflict, text_of

_ENTITY = re.compile(r"&(?!amp;|lt;|gt;|quot;)(\w{2,10});")
_MOST_TAGS = 400_000
"""The largest BOMs have a tenth of this."""


class Markup(NamedTuple):
    top: Element
    header: str
    """The comments before the first element with a value, where a licence header lies."""


def load_xml(content: bytes, name: str, top: str) -> Markup:
    """`top` is the element that the file must consist of."""
    text = text_of(content).lstrip()
    if text.count("<") + text.count("=") > _MOST_TAGS:
        raise GateError(f"{name} holds more than the limit of {_MOST_TAGS:,} XML tags")
    # Maven stops reading at the closing tag, and some published POMs have litter after it.
    body, closing, _ = text.rpartition(f"</{top}>")
    comments: list[str] = []
    builder, parser = TreeBuilder(), expat.ParserCreate("utf-8")

    def refuse(*_: object) -> None:
        raise GateError(f"{name} declares XML entities or attributes, which are never expanded")

    def start(tag: str, attributes: dict[str, str]) -> None:
        builder.start(tag, attributes)
        if tag != top:
            parser.CommentHandler, parser.StartElementHandler = None, builder.start

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, builder.end
    parser.CharacterDataHandler, parser.CommentHandler = builder.data, comments.append
    parser.EntityDeclHandler = parser.AttlistDeclHandler = refuse
    try:
        parser.Parse(_ENTITY.sub(_character, body + closing or text).encode("utf-8", "replace"), True)
    except expat.ExpatError as error:
        refuse_conflict(text, name)
        raise GateError(f"{name} is not valid XML: {error}") from error
    found = builder.close()
    if found.tag != top:
        raise GateError(f"{name} does not have the shape of its format: it holds no <{top}>")
    return Markup(found, "\n".join(comments))


def _character(entity: re.Match[str]) -> str:
    return chr(name2codepoint[entity[1]]) if entity[1] in name2codepoint else entity[0]


def values(element: Element | None) -> dict[str, str]:
    """The text of each child, by its tag."""
    return {child.tag: (child.text or "").strip() for child in (() if element is None else element)}


def below(element: Element, *tags: str) -> Iterator[Element]:
    """The children of the element at a path of tags."""
    found: Element | None = element
    for tag in tags:
        found = None if found is None else found.find(tag)
    return iter(() if found is None else found)


def texts(element: Element, *tags: str) -> list[str]:
    return [(child.text or "").strip() for child in below(element, *tags)]
