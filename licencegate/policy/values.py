"""Checking the values in a policy file. Each function raises ValueError with what is wrong."""

from collections.abc import Callable, Sequence
from datetime import date, datetime
from typing import Any, Literal, TypeVar

from licencegate.ecosystems.foreign import PURL_TYPES
from licencegate.ecosystems.registry import ECOSYSTEMS
from licencegate.errors import suggestion
from licencegate.licences import spdx
from licencegate.licences.expression import Expression, Term, parse, substitute
from licencegate.licences.names import normalise
from licencegate.model import CATEGORIES
from licencegate.policy.entries import Listed, Override

Word = TypeVar("Word", bound=str)

PACKAGE_ECOSYSTEMS = (*ECOSYSTEMS, *PURL_TYPES)
_FAMILIES = {family.lower(): family for family in spdx.FAMILIES}
_REFERENCES = {name.lower(): name for name in (spdx.PUBLIC_DOMAIN, spdx.PROPRIETARY)} | {
    (spdx.REF + family).lower(): spdx.REF + family for family in spdx.FAMILIES
}


def keyed(value: object, known: Sequence[str]) -> dict[str, Any]:
    """A table with its keys checked, and spelt as the gate spells them."""
    if not isinstance(value, dict):
        raise ValueError("must be a table")
    found = {}
    for written, item in value.items():
        key = written.lower().replace("license", "licence")
        if key not in known:
            raise ValueError(f'unknown key "{written}"{suggestion(key, known)}')
        if key in found:
            raise ValueError(f'"{key}" is given twice')
        found[key] = item
    return found


def text(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError("must be a string, in quotes")
    if not value.strip():
        raise ValueError("must not be empty")
    return value.strip()


def texts(value: object) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise ValueError('must be a list of strings, such as ["one", "two"]')
    return tuple(map(text, value))


def flag(value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError("must be true or false, without quotes")
    return value


def one_of(value: object, words: Sequence[Word]) -> Word:
    written = text(value)
    for word in words:
        if word == written.lower():
            return word
    raise ValueError(f'"{written}" is not one of {", ".join(words)}{suggestion(written, words)}')


def expression(value: object) -> Expression:
    """An SPDX expression, in which a family such as `LGPL` stands for `LicenseRef-LGPL`."""
    written = " ".join(text(value).split())
    # Also holds the value to the limits on length and nesting.
    loose = normalise(written) if " " in written or "(" in written else None
    try:
        return substitute(parse(written), _term)
    except ValueError as error:
        if loose is None or "not an SPDX" not in str(error):
            raise
        hint = "" if spdx.REF in str(loose) else f'; did you mean "{loose}"?'
        raise ValueError(f'"{written}" is not an SPDX expression{hint}') from None


def _term(written: Term) -> Term:
    word = written.licence
    if word.lower() in CATEGORIES:
        raise ValueError(f'the category "{word}" can stand only in allow and deny')
    if word.lower() in spdx.SPLIT:
        return Term(*spdx.SPLIT[word.lower()])
    if word.lower() in _FAMILIES:
        licence = spdx.REF + _FAMILIES[word.lower()]
    elif word.lower().startswith(spdx.REF.lower()):
        licence = _REFERENCES.get(word.lower(), spdx.REF + word[len(spdx.REF) :])
    elif known := spdx.licence_id(word):
        licence = known
    else:
        loose = str(normalise(word) or spdx.REF)
        hint = suggestion(word, [*spdx.known_ids(), *CATEGORIES]) if spdx.REF in loose else f'; did you mean "{loose}"?'
        raise ValueError(f'unknown licence "{word}"{hint}')
    if written.exception is None or written.exception.startswith("AdditionRef-"):
        return Term(licence, written.exception)
    if not (exception := spdx.exception_id(written.exception)):
        raise ValueError(f'unknown licence exception "{written.exception}"')
    return Term(licence, exception)


def listed(value: object, origin: str, *, star: bool) -> tuple[Listed, ...]:
    """An `allow` or `deny` list."""
    found = []
    for item in texts(value):
        if item.lower() == "unknown" and star:
            raise ValueError('terms that nobody has identified cannot be allowed; see warn = ["unknown"]')
        if (item == "*" and star) or item.lower() in CATEGORIES:
            found.append(Listed(item.lower(), frozenset(), origin))
            continue
        term = expression(item)
        if not isinstance(term, Term):
            raise ValueError(f'"{item}" is an expression; list its licences one by one')
        members = spdx.family_members(term.licence)
        if members and not item.lower().startswith(spdx.REF.lower()):
            terms = {Term(licence, term.exception) for licence in (term.licence, *members)}
            found.append(Listed(str(term).removeprefix(spdx.REF), frozenset(terms), origin))
        else:
            found.append(Listed(str(term), frozenset([term]), origin))
    return tuple(found)


def overrides(value: object, kind: Literal["exception", "clarification"], origin: str) -> tuple[Override, ...]:
    if not isinstance(value, list):
        raise ValueError(f"must be written as [[{kind}s]], with two brackets")
    found = []
    for number, item in enumerate(value, 1):
        try:
            found.append(_override(keyed(item, list(OVERRIDE_KEYS)), kind, f"{kind} {number} in {origin}"))
        except ValueError as error:
            raise ValueError(f"entry {number}: {error}") from None
    return tuple(found)


def _override(item: dict[str, Any], kind: Literal["exception", "clarification"], origin: str) -> Override:
    fields: dict[str, Any] = {}
    for key, (read, _) in OVERRIDE_KEYS.items():
        if key not in item and key in REQUIRED_OVERRIDE_KEYS:
            raise ValueError(f"it needs a {key}")
        try:
            fields[key.replace("-", "_")] = read(item[key]) if key in item else None
        except ValueError as error:
            raise ValueError(f"{key}: {error}") from None
    return Override(kind, origin=origin, **fields)


def digests(value: object) -> tuple[str, ...]:
    """Unlike a key, such a table can be pasted many times, and anywhere in a file."""
    if not isinstance(value, list):
        raise ValueError("must be written as [[also-reviewed]], with two brackets")
    return tuple(digest for item in value for digest in texts(keyed(item, ["digests"]).get("digests")))


def _day(value: object) -> date:
    if isinstance(value, date):
        return value.date() if isinstance(value, datetime) else value
    try:
        return date.fromisoformat(str(value).strip())
    except ValueError:
        raise ValueError("must be a date, such as 2030-06-30") from None


def reasons(value: object) -> dict[str, str]:
    if not isinstance(value, dict) or not all(isinstance(reason, str) for reason in value.values()):
        raise ValueError('write each as "package" = "why it is needed", with the name in quotes')
    return {name.strip(): reason.strip() for name, reason in value.items() if reason.strip()}


OVERRIDE_KEYS: dict[str, tuple[Callable[[object], object], str]] = {
    "package": (text, "A name or a glob."),
    "licence": (expression, "An SPDX expression or a family."),
    "reason": (text, "Why it is acceptable, or where the licence is stated."),
    "ecosystem": (lambda value: one_of(value, PACKAGE_ECOSYSTEMS), "Only in this ecosystem."),
    "component": (text, "Only in this component."),
    "version": (text, "Only this version; may be a glob."),
    "expires": (_day, "The last day on which it applies."),
    "files": (text, "A glob. The entry is then only for what is found in those files."),
    "approved-by": (text, "Who agreed to it."),
    "ticket": (text, "Where the decision is recorded."),
}
REQUIRED_OVERRIDE_KEYS = ("package", "licence", "reason")
