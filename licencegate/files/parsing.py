"""Bytes to text, JSON, TOML and YAML, within the limits, with errors that name the file."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import webencodings

from licencegate import limits
from licencegate.errors import GateError
from licencegate.files.addresses import without_secrets

_CONFLICT = re.compile(r"^<{7} ", re.MULTILINE)
_JSONC_EXTRAS = re.compile(r'("(?:[^"\\\n]++|\\.)*+"?)|//[^\n]*|/\*.*?(?:\*/|\Z)|,(?=\s*+[\]}])', re.DOTALL)


def text_of(content: bytes) -> str:
    """For text that is parsed or matched, where a stray byte makes no difference."""
    return str(webencodings.decode(content, webencodings.UTF8)[0])


def quotable_text_of(content: bytes) -> str:
    """For text that is passed on to people. It also reads cp1252, but its library is too slow for a plain run."""
    import logging

    from bs4 import UnicodeDammit

    logging.getLogger("bs4.dammit").disabled = True  # It warns of an empty file.
    return UnicodeDammit(content, user_encodings=["utf-8", "cp1252", "latin-1"]).unicode_markup or ""


def refuse_conflict(text: str, name: str) -> None:
    if "<<<<<<< " in text and (marker := _CONFLICT.search(text)):
        line = text.count("\n", 0, marker.start()) + 1
        raise GateError(f"{name} has an unresolved merge conflict at line {line}")


@contextmanager
def _parsing(text: str, name: str, language: str) -> Iterator[None]:
    if len(text) > limits.VALUES and sum(map(text.count, ",[{\n")) > limits.VALUES:
        raise GateError(f"{name} holds more than the limit of {limits.VALUES:,} values")
    try:
        yield
    except RecursionError:
        raise GateError(f"{name} is nested too deeply") from None
    except ValueError as error:
        refuse_conflict(text, name)
        raise GateError(f"{name} is not valid {language}: {without_secrets(str(error))}") from error


def _top(value: object, name: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise GateError(f"{name} does not hold a table of keys and values")
    return value


def load_json(content: bytes, name: str, *, relaxed: bool = False) -> dict[str, Any]:
    """`relaxed` accepts comments and trailing commas."""
    text = text_of(content)
    with _parsing(text, name, "JSON"):
        return _top(json.loads(_JSONC_EXTRAS.sub(r"\1", text) if relaxed else text), name)


def load_toml(content: bytes, name: str) -> dict[str, Any]:
    import tomli

    text = text_of(content)
    with _parsing(text, name, "TOML"):
        return tomli.loads(text)


def load_yaml(content: bytes, name: str) -> list[dict[str, Any]]:
    """Every document that is not empty, with its scalars kept as strings."""
    import yaml

    text = text_of(content)
    refuse_conflict(text, name)
    with _parsing(text, name, "YAML"):
        try:
            documents = _compose(yaml.parse(text, Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader)), name)
        except yaml.YAMLError as error:
            raise ValueError(" ".join(str(error).replace('in "<unicode string>",', "at").split())) from error
        return [_top(document, name) for document in documents if document]


def _compose(events: Iterator[Any], name: str) -> list[Any]:
    """PyYAML's own composer recurses in C without a bound, and does not count what aliases expand to."""
    anchors: dict[str, tuple[Any, int]] = {}
    enclosing: list[tuple[list[Any], str | None, int]] = []
    items: list[Any] = []
    count = 0
    for event in events:
        kind = type(event).__name__
        count += 1
        if kind == "ScalarEvent":
            items.append(event.value)
            if event.anchor:
                anchors[event.anchor] = event.value, 1
        elif kind in ("MappingStartEvent", "SequenceStartEvent"):
            enclosing.append((items, event.anchor, count))
            items = []
            if len(enclosing) > limits.NESTING:
                raise RecursionError
        elif kind in ("MappingEndEvent", "SequenceEndEvent"):
            value = items if kind == "SequenceEndEvent" else _mapping(items)
            items, anchor, start = enclosing.pop()
            items.append(value)
            if anchor:
                anchors[anchor] = value, count - start
        elif kind == "AliasEvent":
            if event.anchor not in anchors:
                raise ValueError(f"the alias *{event.anchor} has no finished anchor")
            value, size = anchors[event.anchor]
            items.append(value)
            count += size
        if count > limits.VALUES:
            raise GateError(f"{name} expands to more than the limit of {limits.VALUES:,} values")
    return items


def _mapping(items: list[Any]) -> dict[str, Any]:
    try:
        return dict(zip(items[::2], items[1::2], strict=True))
    except TypeError:
        raise ValueError("a key is not a string") from None


@contextmanager
def shape_of(name: str) -> Iterator[None]:
    """Turn what a reader raises on a well-formed file of the wrong shape into one line that names the file."""
    try:
        yield
    except KeyError as error:
        raise GateError(f"{name} is cut short or damaged: {without_secrets(str(error))} is absent") from error
    except (AttributeError, IndexError, RecursionError, TypeError, ValueError) as error:
        raise GateError(f"{name} does not have the shape of its format: {without_secrets(str(error))}") from error


def table(value: object) -> dict[str, Any]:
    """An optional table."""
    if isinstance(value, dict):
        return value
    if value is None or value == "":
        return {}
    raise TypeError(f"expected a table, found {_describe(value)}")


def array(value: object) -> list[Any]:
    """An optional list."""
    if isinstance(value, list):
        return value
    if value is None:
        return []
    raise TypeError(f"expected a list, found {_describe(value)}")


def string(value: object) -> str:
    if isinstance(value, str):
        return value
    raise TypeError(f"expected a string, found {_describe(value)}")


def dig(data: dict[str, Any], *keys: str) -> dict[str, Any]:
    """The optional table at a path of keys."""
    for key in keys:
        data = table(data.get(key))
    return data


def _describe(value: object) -> str:
    return {dict: "a table", list: "a list", str: "a string", type(None): "nothing"}.get(type(value)) or str(value)


def unknown_version(name: str, version: object) -> GateError:
    if version is None:
        return GateError(f"{name} does not say which version of its format it is; is it empty or cut short?")
    shown = without_secrets(repr(version))
    return GateError(f"{name} says that its format is version {shown:.20}, which this licencegate cannot read")


def strings_in(value: object) -> Iterator[str]:
    """At any depth of a parsed document, but for its keys."""
    pending = [value]
    for item in pending:
        if isinstance(item, str):
            yield item
        elif isinstance(item, list | dict):
            pending += item.values() if isinstance(item, dict) else item
