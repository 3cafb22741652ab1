"""SPDX expressions as small immutable trees."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal


@dataclass(frozen=True, slots=True)
class Term:
    licence: str
    exception: str | None = None

    def __str__(self) -> str:
        return f"{self.licence} WITH {self.exception}" if self.exception else self.licence


@dataclass(frozen=True, slots=True)
class Group:
    operator: Literal["AND", "OR"]
    parts: tuple["Expression", ...]

    def __str__(self) -> str:
        return f" {self.operator} ".join(f"({part})" if isinstance(part, Group) else str(part) for part in self.parts)


Expression = Term | Group


def all_of(parts: Iterable[Expression]) -> Expression:
    """The AND of one or more parts, flattened and without repeats."""
    return _group("AND", parts)


def any_of(parts: Iterable[Expression]) -> Expression:
    """The OR of one or more parts, flattened and without repeats."""
    return _group("OR", parts)


def _group(operator: Literal["AND", "OR"], parts: Iterable[Expression]) -> Expression:
    flat: dict[Expression, None] = {}
    for part in parts:
        flat.update(dict.fromkeys(part.parts if isinstance(part, Group) and part.operator == operator else [part]))
    return next(iter(flat)) if len(flat) == 1 else Group(operator, tuple(flat))


def is_choice(expression: Expression) -> bool:
    return isinstance(expression, Group) and expression.operator == "OR"


def required_parts(expression: Expression) -> tuple[Expression, ...]:
    return expression.parts if isinstance(expression, Group) and expression.operator == "AND" else (expression,)


def terms(expression: Expression) -> Iterator[Term]:
    if isinstance(expression, Term):
        yield expression
    else:
        for part in expression.parts:
            yield from terms(part)


def substitute(expression: Expression, replace: Callable[[Term], Expression]) -> Expression:
    if isinstance(expression, Term):
        return replace(expression)
    return _group(expression.operator, (substitute(part, replace) for part in expression.parts))


@cache
def parse(text: str) -> Expression:
    """The tree of a well-formed expression, with its ids as written. Raises ValueError for any other text."""
    if text and " " not in text and "(" not in text and ")" not in text:
        return Term(text)
    from license_expression import ExpressionError, Licensing, ParseError

    try:
        return _convert(Licensing().parse(text, simple=True))
    except (ExpressionError, ParseError, AssertionError, AttributeError, IndexError, TypeError) as error:
        raise ValueError(f"not an SPDX expression: {text}") from error


def _convert(node: Any) -> Expression:
    if hasattr(node, "exception_symbol"):
        return Term(node.license_symbol.key, node.exception_symbol.key)
    if hasattr(node, "key"):
        return Term(node.key)
    return _group(node.operator.strip(), map(_convert, node.args))
