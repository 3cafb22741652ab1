"""The strings in a build script, each with the features that have to be on for it to be reached. Nothing is run.

Any condition that is not about features is taken both ways, so a string is never thought out of reach wrongly.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from licencegate import limits
from licencegate.ecosystems.cargo.features import feature_key
from licencegate.evidence.listing import Features

When = frozenset[Features]
"""It may happen while all the features in one of these are on."""
Token = str | list["Token"]
"""A group is a list that begins with its opening bracket."""

ALWAYS: When = frozenset([frozenset()])
_EITHER = ALWAYS, ALWAYS
_MOST_WAYS = 16
_TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?\*/|(r(\#*)".*?"\2|"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\[^']+|\\')'|\w+|&&|\|\||\S)""", re.DOTALL
)
_JOINED = re.compile(r'"\s*\)\s*\.join\(\s*"')


class Literal(NamedTuple):
    text: str
    when: When
    calls: tuple[str, ...]
    """The calls that it is an argument of. `exists` stands for a test of their result, `git` for that command, `==` for
    a comparison, and `var` for a variable of the environment among the other arguments."""


def both(one: When, other: When) -> When:
    found = frozenset(a | b for a in one for b in other)
    return found if len(found) <= _MOST_WAYS else one


def _parsed(source: str) -> list[Token]:
    groups: list[list[Token]] = [["{"]]
    for token, _ in _TOKEN.findall(_JOINED.sub("/", source)):
        if token in ("(", "[", "{") and len(groups) < limits.NESTING:
            groups[-1].append(group := list[Token]([token]))
            groups.append(group)
        elif token in (")", "]", "}"):
            del groups[max(len(groups) - 1, 1) :]
        elif token:
            groups[-1].append('"' + token.lstrip("r#").rstrip("#")[1:] if token.rstrip("#")[-1:] == '"' else token)
    return groups[0]


def _split(tokens: list[Token], mark: str) -> list[list[Token]]:
    parts: list[list[Token]] = [[]]
    for token in tokens:
        parts.append([]) if token == mark else parts[-1].append(token)
    return [part for part in parts if part]


def _is_block(token: Token) -> bool:
    return isinstance(token, list) and token[0] == "{"


def _combined(parts: list[tuple[When, When]], *, needs_all: bool) -> tuple[When, When]:
    every, some = ALWAYS, When()
    for true, false in parts:
        every, some = both(every, true if needs_all else false), some | (false if needs_all else true)
    return (every, some) if needs_all else (some, every)


class Script:
    def __init__(self, source: str) -> None:
        self._flags: dict[str, tuple[When, When]] = {}
        self._literals: list[tuple[str, Literal]] = []
        self._mentions: dict[str, list[tuple[str, When]]] = {}
        """For each word, the functions that use it, and when."""
        self._function = ""
        self._walk(_parsed(source), ALWAYS, ())

    @property
    def words(self) -> set[str]:
        return set(self._mentions)

    def literals(self) -> Iterator[Literal]:
        reached: dict[str, When] = {"": ALWAYS, "main": ALWAYS}

        def when_called(function: str, depth: int = 0) -> When:
            """One that nothing here calls is called from outside."""
            if function not in reached:
                reached[function] = ALWAYS  # Until it is known, for functions that call each other.
                callers = [found for found in self._mentions.get(function, ()) if found[0] != function]
                if callers and depth < limits.NESTING:
                    ways = (both(when_called(caller, depth + 1), when) for caller, when in callers)
                    reached[function] = When().union(*ways)
            return reached[function]

        return (found._replace(when=both(when_called(function), found.when)) for function, found in self._literals)

    def _truth(self, tokens: list[Token]) -> tuple[When, When]:
        """When a condition may be true, and when it may be false."""
        for mark in ("||", "&&"):
            if mark in tokens:
                return _combined(list(map(self._truth, _split(tokens, mark))), needs_all=mark == "&&")
        match tokens:
            case ["!", *rest] | ["not", [_, *rest]] if rest[:1] != ["!"]:
                return self._truth(rest)[::-1]
            case ["cfg", "!", [_, *inner]] | ["cfg", [_, *inner]] | [["(", *inner]]:
                return self._truth(inner)
            case [("all" | "any") as how, [_, *inner]]:
                return _combined(list(map(self._truth, _split(inner, ","))), needs_all=how == "all")
            case ["feature", "=", str(name)]:
                return frozenset([frozenset([feature_key(name[1:-1])])]), ALWAYS
            case ["let", "Ok" | "Some", _, "=", *value] if "." not in value:
                return self._truth([*value, ".", "is_ok", ["("]])
            case [*_, "var" | "var_os", [_, str(name)], ".", str(test), _] if name.startswith('"CARGO_FEATURE_'):
                is_set = self._truth(["feature", "=", name.replace("CARGO_FEATURE_", "")])
                return (
                    is_set
                    if test in ("is_ok", "is_some")
                    else is_set[::-1]
                    if test in ("is_err", "is_none")
                    else _EITHER
                )
            case [str(name)]:
                return self._flags.get(name, _EITHER)
        return _EITHER

    def _walk(self, group: list[Token], when: When, calls: tuple[str, ...]) -> None:
        at = 1
        while at < len(group):
            end, guard = self._statement(group, at)
            rest = self._run(group[at:end], both(when, guard), calls)
            when, at = both(when, rest) if guard == ALWAYS else when, end

    def _statement(self, group: list[Token], start: int) -> tuple[int, When]:
        """Where the statement, item or argument at `start` ends, and what its attributes ask for."""
        guard, at = ALWAYS, start
        while group[at : at + 1] == ["#"] and isinstance(attribute := group[min(at + 1, len(group) - 1)], list):
            guard, at = both(guard, self._truth(attribute[1:])[0]), at + 2
        ends = (";",) if group[0] == "{" else (";", ",")
        for end in range(at, len(group)):
            if group[end] in ends or (_is_block(group[end]) and group[end + 1 : end + 2] not in (["else"], ["."])):
                return end + 1, guard
        return len(group), guard

    def _run(self, tokens: list[Token], when: When, calls: tuple[str, ...]) -> When:
        """Notes what a statement holds. Gives when the statements after it are reached."""
        outer = self._function, self._flags
        if "fn" in tokens[:-2] and _is_block(tokens[-1]):
            at = tokens.index("fn")
            self._function, self._flags, tokens = str(tokens[at + 1]), {}, tokens[at + 2 :]
        match tokens:
            case ["const" | "static", str(name), ":", *rest] | ["pub", "const" | "static", str(name), ":", *rest]:
                # Like a function's, its strings are reached where it is named.
                self._function, tokens = name, rest
            case ["let", str(name), "=", *value, ";"]:
                self._flags[name] = _EITHER if name in self._flags else self._truth(value)
            case ["let", *rest] if rest:
                self._flags |= {name: _EITHER for name in self._flags if f"'{name}'" in repr(_split(rest, "=")[:1])}
        calls += ("git",) * (["(", '"git"'] in tokens)
        branch, after, condition = when, ALWAYS, None
        for at, token in enumerate(tokens):
            if token == "if":
                condition = at + 1
            elif condition is not None and isinstance(token, list) and _is_block(token):
                true, false = self._truth(tokens[condition:at])
                self._walk(token, both(branch, true), calls)
                after = false if condition == 1 and "return" in token else after
                branch, condition = both(branch, false), None
            else:
                self._note(tokens, at, branch if tokens[at - 1] == "else" else when, calls)
        self._function, self._flags = outer
        return after

    def _note(self, tokens: list[Token], at: int, when: When, calls: tuple[str, ...]) -> None:
        token = tokens[at]
        if isinstance(token, list):
            is_tested = tokens[at + 2 : at + 3] in (["exists"], ["is_dir"])
            around = (*tokens[max(at - 2, 0) : at], *["exists"] * is_tested) if token[0] == "(" else ()
            around += ("var",) * ("var" in token and token[0] == "(")
            self._walk(token, when, (*calls, *(word for word in around if isinstance(word, str))))
        elif token[0] == '"':
            is_compared = tokens[at - 2 : at] in (["=", "="], ["!", "="]) or tokens[at + 1 : at + 3] == ["=", ">"]
            self._literals.append((self._function, Literal(token[1:-1], when, calls + ("==",) * is_compared)))
            for name in re.findall(r"\{([A-Z]\w*)", token):
                self._mentions.setdefault(name, []).append((self._function, when))
        else:
            self._mentions.setdefault(token, []).append((self._function, when))
