"""The kinds of value that a policy key can have: how each is read, and its JSON Schema."""

import re
from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple

from licencegate.files.tree import join
from licencegate.policy import values

_STRINGS = {"type": "array", "items": {"type": "string"}}


class Written(NamedTuple):
    """A value in a policy file."""

    value: object
    origin: str
    folder: str
    """The component's, or "" at the top of the file."""


class Kind(NamedTuple):
    read: Callable[[Written], Any]
    """Raises ValueError."""
    schema: dict[str, Any]
    empty: Any = ()
    is_single: bool = False
    is_tables: bool = False
    strictest_first: tuple[str, ...] = ()


def choice(*strictest_first: str, default: str) -> Kind:
    def read(written: Written) -> str:
        return values.one_of(written.value, strictest_first)

    return Kind(read, {"enum": list(strictest_first)}, default, is_single=True, strictest_first=strictest_first)


def some_of(words: Sequence[str], *, at_least_one: bool = False) -> Kind:
    def read(written: Written) -> tuple[str, ...]:
        chosen = {values.one_of(item, words) for item in values.texts(written.value)}
        if at_least_one and not chosen:
            raise ValueError("an empty list would judge nothing")
        return tuple(word for word in words if word in chosen)

    return Kind(read, {"type": "array", "items": {"enum": list(words)}, **({"minItems": 1} if at_least_one else {})})


def licences(*, star: bool) -> Kind:
    return Kind(lambda written: values.listed(written.value, written.origin, star=star), _STRINGS)


def overrides(kind: Literal["exception", "clarification"]) -> Kind:
    schema = {"type": "array", "items": {"$ref": "#/definitions/override"}}
    return Kind(lambda written: values.overrides(written.value, kind, written.origin), schema, is_tables=True)


WARN_OR_FAIL = choice("fail", "warn", default="warn")
WORDS = Kind(lambda written: values.texts(written.value), _STRINGS)
FOLDED_WORDS = Kind(lambda w: tuple(re.sub(r"[-_.]+", "-", word).lower() for word in values.texts(w.value)), _STRINGS)
PATHS = Kind(lambda w: tuple(join(w.folder, path.replace("\\", "/")) for path in values.texts(w.value)), _STRINGS)
TEXT = Kind(lambda written: values.text(written.value), {"type": "string", "minLength": 1}, None, is_single=True)
FLAG = Kind(lambda w: values.flag(w.value), {"type": "boolean"}, False, True, strictest_first=("true", "false"))
REASONS = Kind(lambda w: values.reasons(w.value), {"type": "object", "additionalProperties": {"type": "string"}}, {})
DIGEST_TABLES = Kind(
    lambda written: values.digests(written.value),
    {
        "type": "array",
        "items": {"properties": {"digests": _STRINGS}, "required": ["digests"], "additionalProperties": False},
    },
)
