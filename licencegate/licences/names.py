"""Loose declarations to SPDX. A part that cannot be named becomes a `LicenseRef-`; it is never dropped."""

import re
from collections.abc import Iterator
from functools import cache

from licencegate import limits
from licencegate.errors import GateError
from licencegate.licences import spdx
from licencegate.licences.expression import Expression, Term, all_of, parse
from licencegate.licences.mentions import (
    EXCEPTIONS,
    TABLE,
    UNSETTLED,
    has_versions,
    names_table,
    numbered,
    settle,
    stem_of,
)
from licencegate.licences.tables import data, rows

_NAMES = names_table("declared_names", "names")
_NOISE, _PLACEHOLDERS = frozenset(data(TABLE)["noise"]), frozenset(data(TABLE)["placeholders"])
_COMPOUNDS = rows(TABLE, "compounds")
_CLASSIFIERS: dict[str, str] = {
    name: licence for licence, names in data(TABLE)["classifiers"].items() for name in names
}

_OPERATOR = r"(?<![\w.-])(?:and/or|and|or|with)(?![\w.-])|\s\+\s|&&?|\|\|?|,\s*(?:and|or)\s|[,;/]"
_TOKENS = re.compile(rf"({_OPERATOR}|[()])", re.IGNORECASE)
_OPERATORS = {"or": "OR", "|": "OR", "||": "OR", "with": "WITH"}
_CHOICE = re.compile(r"\b(?:dual|tri|triple)\b(?:[ -]licen[sc]\w+)?:?|\beither\b|\(?at your (?:option|choice)\)?", re.I)
_ASIDES = re.compile(
    r"[<(]?https?://[^\s>)]*[>)]?"
    r"|\((?:please )?see [^()]*\)"
    r"|\b(?:please )?see (?:the |included |attached )*(?:file )?[\w./-]*(?:licen[sc]e|copying)[\w.-]*(?: file)?"
    r"(?: in [\w./-]+)?(?: for (?:more )?(?:details|information))?",
    re.IGNORECASE,
)
_FILE_NAME = re.compile(r"(?:file:? *|\./)?(?:copying|licen[sc]e)(?:\.(?:md|rst|txt))?", re.IGNORECASE)
_WORDS = re.compile(r"[a-z]+|\d+(?:\.\d+)*|\+|[^\x00-\x7f]")
_WELL_FORMED = re.compile(r"[\s(]*+[\w.+:-]++(?:[\s)]++(?:AND|OR|WITH)[\s(]++[\w.+:-]++)*+[\s)]*+", re.IGNORECASE)
_SLASHED = re.compile(r"\([\w.+-]++(?: ?/ ?[\w.+-]++)++\)")
_REFERENCE = re.compile(r"(?:DocumentRef-[\w.-]+:)?LicenseRef-([A-Za-z0-9.-]+)", re.IGNORECASE)


def is_prose(value: str) -> bool:
    """Whether a field holds a licence's text rather than its name."""
    looks_long = len(value) > 200 or value.count("\n") > 1
    return looks_long and not _WELL_FORMED.fullmatch(value) and not value.lstrip().startswith("((")


def has_operator(value: str) -> bool:
    return bool(re.search(r"\s(?:and|or|with)\s", value, re.IGNORECASE))


@cache
def normalise(value: str) -> Expression | None:
    """None for a placeholder or a pointer, which names nothing."""
    if len(value) > limits.EXPRESSION_CHARACTERS:
        raise GateError(f"a licence expression is longer than the limit of {limits.EXPRESSION_CHARACTERS:,} characters")
    value = " ".join(value.rpartition("::")[2].split() if value.startswith(("License ::", "OSI")) else value.split())
    if re.match(r"see licen[sc]e in ", value, re.IGNORECASE):
        return None
    if exact := spdx.licence_id(value):
        return Term(exact)
    # Beside an AND a slash is in doubt, unless brackets set it apart.
    bracketed = _SLASHED.sub(lambda found: found[0].replace("/", " OR "), value) if " AND " in value else value
    if exact_expression := _as_written(bracketed):
        return exact_expression
    if value in _CLASSIFIERS:
        return Term(_CLASSIFIERS[value])
    text = _ASIDES.sub(" ", value)
    for phrase, replacement in _COMPOUNDS:
        text = re.sub(phrase, replacement, text, flags=re.IGNORECASE)
    if _FILE_NAME.fullmatch(text.strip()):
        return None
    text, offers = _CHOICE.subn(" ", text)
    if " ".join(_words(text)) in _PLACEHOLDERS:
        return None
    tokens = list(_named(_tokens(text), _operators(text, bool(offers))))
    if not tokens:
        return None
    try:
        return parse(f"({' '.join(tokens)})")
    except ValueError:
        return _unidentified(value)


def _as_written(value: str) -> Expression | None:
    """Most expressions need no mending."""
    if not _WELL_FORMED.fullmatch(value) or value.count("(") > limits.NESTING:
        return None
    words = re.split(r"([\s()]+)", value)
    spelt = [word if at % 2 or word in ("", "AND", "OR") else spdx.licence_id(word) for at, word in enumerate(words)]
    try:
        return None if None in spelt else parse("".join(filter(None, spelt)))
    except ValueError:
        return None


def _operators(text: str, offers_choice: bool) -> dict[str, str]:
    """What each joining word or mark means in this text. One that is not listed is AND."""
    has_and = bool(re.search(r"\sand\s|&", text, re.IGNORECASE))
    if offers_choice and " AND " not in text:
        return _OPERATORS | dict.fromkeys(("and", "and/or", "&", "+", "/", ",", ";"), "OR")
    # A list binds more loosely than anything in it, except that "A, B or C" is one choice.
    looser = ") AND ("
    comma = "OR" if not has_and and re.fullmatch(r"[^;]*,(?:[^,;]*\s)?or\s[^,;]*", text[-300:]) else looser
    return _OPERATORS | {"/": "AND" if has_and else "OR", ",": comma, ";": looser}


def _tokens(text: str) -> Iterator[str]:
    """Names, operators and brackets. A bracket that follows a name is part of the name: `BSD (3 clause)`."""
    name = ""
    depth = aside = 0
    for at, piece in enumerate(_TOKENS.split(text)):
        if at % 2 == 0 or aside or (piece == "(" and _words(name)):
            aside += (piece == "(") - (piece == ")")
            name += piece
            continue
        depth += (piece == "(") - (piece == ")")
        if depth > limits.NESTING:
            raise GateError(f"a licence expression has more than {limits.NESTING} levels of brackets")
        yield name.strip()
        yield piece
        name = ""
    yield name.strip()


def _named(tokens: Iterator[str], operators: dict[str, str]) -> Iterator[str]:
    """Rewrites the tokens as SPDX. An operator is written only once a name follows, so remarks can be dropped."""
    operator = previous = ""
    pieces = [*tokens, ""]
    for at, token in enumerate(pieces[:-1]):
        is_required = at and pieces[at - 1].lower() in ("and", "with") and pieces[at + 1] != "("
        if is_required and operator in ("AND", "WITH") and _operand(token) is None:
            # This operand names no licence (it may be an address), but it must not be dropped.
            operator, token = "AND", "LicenseRef-Unnamed-Terms"
        if at % 2 and token not in "()":
            word = operators.get(token.strip(", ").lower() or ",", "AND")
            operator = word if previous and previous != "(" else ""
            continue
        if token == ")":
            spelt = token
        elif operator == "WITH" and token:
            spelt = _exception(token, previous)
            if not spelt:
                operator = ""
        elif token == "(":
            spelt = token
        else:
            # "GPL 2 or 3" names the licence once.
            bare_version = re.fullmatch(r"(?:v|version )?\d[\d.]*\+?", token, re.IGNORECASE)
            found = _operand(f"{previous.partition('-')[0]} {token}" if bare_version and previous else token)
            spelt = "" if found is None else str(found) if isinstance(found, Term) else f"({found})"
        if spelt:
            if operator and spelt != ")":
                yield operator
            yield spelt
            operator, previous = "", spelt


def _exception(text: str, licence: str) -> str:
    words = _words(text)
    name = " ".join([*(word for word in words if word.isalpha() and not word.startswith("exception")), "exception"])
    named = (found for match, (_, found) in EXCEPTIONS.matches(name, frozenset(words)) if match[0] == name)
    if known := spdx.exception_id(text) or next(named, None):
        return known
    # Prose such as "LGPL with exceptions" can only loosen a GNU licence, so the licence alone is the safe reading.
    if "GPL" in licence and "-" not in text and any(word.startswith("exception") for word in words):
        return ""
    return "AdditionRef-" + _slug(text.removeprefix("AdditionRef-"))


def _operand(text: str) -> Expression | None:
    if found := _lookup(text):
        return found
    if not _words(text) or _FILE_NAME.fullmatch(text):
        return None
    outside, bracket, inside = text.partition("(")
    if not bracket or "(" in inside:
        return _unidentified(text)
    first, second = _operand(outside.strip()), normalise(inside.replace(")", " "))
    if first is None or second is None:
        return first or second
    if isinstance(first, Term) and isinstance(second, Term):
        if spdx.only(second.licence) in (spdx.only(first.licence), *spdx.family_members(first.licence)):
            return second if not spdx.is_or_later(first.licence) else first
        if spdx.only(first.licence) in spdx.family_members(second.licence):
            return first
    return all_of([first, second])


def _lookup(text: str) -> Expression | None:
    text = text.strip("\"'[]. ")
    if text.lower() in spdx.SPLIT:
        return Term(*spdx.SPLIT[text.lower()])
    if reference := _REFERENCE.fullmatch(text):
        return Term(spdx.REF + reference[1])
    if exact := spdx.licence_id(re.sub(r"^the | licen[sc]e$", "", text, flags=re.IGNORECASE)):
        return Term(exact)
    words = _words(text, frozenset({"+", "only"}))
    found = _from_table(words) or spdx.licence_id("-".join(word for word in words if word not in _NOISE))
    is_later = "+" in text and any(word[0].isdigit() for word in words)
    return parse(spdx.or_later(found) if is_later else found) if found else None


def _from_table(words: list[str]) -> str | None:
    """The licence that these words name, with nothing but noise and its version left over."""
    numbers = [word for word in words if word[0].isdigit()]
    for dropped in dict.fromkeys((_NOISE, frozenset(numbers), _NOISE.union(numbers))):
        text = " ".join([*(word for word in words if word not in dropped), "license"])
        for match, (stem, _) in _NAMES.matches(text, frozenset(words)):
            left = [*_words(f"{text[: match.start()]} {text[match.end() :]}"), *(n for n in numbers if n in dropped)]
            if not left:
                return _without_version(stem)
            if len(numbers) == 1 and left == numbers:
                return numbered(stem_of(stem), numbers[0])
    return None


def _without_version(stem: str) -> str | None:
    """A vague name is never given a version, unless the licence has only one that is in use."""
    if stem in spdx.FAMILIES:
        return spdx.REF + stem
    found = settle(stem + UNSETTLED, []) if has_versions(stem) else stem
    return None if found == spdx.UNKNOWN_TERMS else found


def _words(text: str, without: frozenset[str] = _NOISE) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])v(?=\.?\d)", " ", text.lower().replace("licenc", "licens"))
    return [word for word in _WORDS.findall(spaced) if word not in without]


def _unidentified(text: str) -> Expression:
    """Terms that cannot be named are still denied if they name a GNU licence."""
    words = [word for word in _words(re.sub(r"(?i)gpl[ -]compat", "", text)) if word.isalpha()]
    named = _NAMES.matches(" ".join(words).replace("public", "public license") + " license", frozenset(words))
    families = [name.stem for _, name in named if name.stem in spdx.GNU]
    if not families and re.search(r"(?<!non-)\bproprietary\b", text, re.IGNORECASE):
        return Term(spdx.PROPRIETARY)
    reference = spdx.REF + _slug(text)
    if spdx.is_identified(reference):
        reference += "-Unclear"
    return all_of([Term(reference), *(Term(spdx.REF + family) for family in families[:1])])


def _slug(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9.]+", "-", text)[:60].strip("-.") or "Unknown"
