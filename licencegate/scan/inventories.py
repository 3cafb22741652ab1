"""A component's packages under one policy's rules."""

from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache
from typing import Generic, NamedTuple, TypeVar

from licencegate.ecosystems.graph import Entry
from licencegate.ecosystems.interface import Survey
from licencegate.ecosystems.walk import Item
from licencegate.errors import GateError, suggestion
from licencegate.model import Layer, Unread
from licencegate.policy.entries import names_package
from licencegate.policy.keys import Rules
from licencegate.scan.folder_rules import FolderRules

Result = TypeVar("Result")


class Inventory(NamedTuple):
    """One component's packages, and the rules that one policy holds them to."""

    name: str
    path: str
    ecosystem: str
    rules: Rules
    survey: Survey
    items: list[Item]
    plain_name: str = ""
    """What it is called where no table names it."""
    prefix: str = ""
    """The scanned folder's path from the policy's folder."""


class Found(NamedTuple, Generic[Result]):
    """What one policy finds in a repository."""

    results: list[Result]
    """One for each selected component, in order of path."""
    warnings: Sequence[str] = ()
    unread: Sequence[Unread] = ()
    dockerfiles: Sequence[str] = ()
    deleted: Sequence[tuple[Result, Layer]] = ()
    """In an image, the packages that are no longer there, each with the layer that deletes them."""


def refuse_unknown_names(selected: Sequence[str], known: list[str]) -> None:
    for name in selected:
        if name not in known:
            hint = suggestion(name, known) or f"; choose from {', '.join(known[:20])}"
            raise GateError(f'there is no component "{name}"{hint}')


def ships(folders: FolderRules, top: str, ecosystem: str) -> Callable[[str | None, Entry], bool]:
    """Whether the key `runtime` names a package, for the component at `top` or for a member of it."""
    patterns_of = cache(lambda member: folders.rules(top if member is None else member, ecosystem).runtime)
    return lambda member, entry: any(
        names_package(pattern, entry.name, entry.ecosystem or ecosystem) for pattern in patterns_of(member)
    )


def names_used(one: Inventory) -> Iterator[tuple[str, str]]:
    for key, names in one.survey.choices.items():
        yield from ((key, word) for word in getattr(one.rules, key) if any(fnmatchcase(name, word) for name in names))
    for word in one.rules.runtime:
        if any(names_package(word, item.name, item.first.ecosystem or one.ecosystem) for item in one.items):
            yield "runtime", word


def inventory_of(
    name: str, folder: str, ecosystem: str, folders: FolderRules, survey: Survey, items: list[Item]
) -> Inventory:
    rules = folders.rules(folder, ecosystem)
    for pattern in rules.first_party:
        items = [item for item in items if not names_package(pattern, item.name, item.first.ecosystem or ecosystem)]
    return Inventory(name, folder or ".", ecosystem, rules, survey, items, folder or "root", folders.prefix)
