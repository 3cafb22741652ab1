"""The policy's keys, one row each. Loading, inheritance, a report's settings and the schema follow from the rows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal, NamedTuple

from licencegate.ecosystems.registry import ECOSYSTEMS
from licencegate.model import SCOPES, Scope, Setting, Verdict
from licencegate.policy import kinds
from licencegate.policy.entries import Listed, Override


class Key(NamedTuple):
    kind: kinds.Kind
    about: str
    inherited: Literal["replaced", "also", "joined", "joined in a component"] = "replaced"
    """What becomes of the value that it inherits. "also" is "replaced", with an `also-` key that joins."""
    through_extends: Literal["replaced", "joined", "kept", "kept unless set"] = "replaced"
    """What becomes of the repository's value in a component that extends another policy."""
    loosened_by: Literal["adds", "drops", "either"] = "adds"
    where: Literal["anywhere", "top", "component"] = "anywhere"
    also: kinds.Kind | None = None
    """For a key that is "joined", another form in which an `also-` key adds to it."""


def _key(kind: kinds.Kind, about: str, **options: Any) -> Any:
    return field(default_factory=lambda: kind.empty, metadata={"key": Key(kind, about, **options)})


_DISCOVERED = tuple(name for name, one in ECOSYSTEMS.items() if one.markers or one.takes_the_rest)
_UNLESS_SET = {"through_extends": "kept unless set"}
_SHIPPED = {**_UNLESS_SET, "loosened_by": "drops"}
_FACTS = {"inherited": "joined", "through_extends": "joined"}


@dataclass(frozen=True, slots=True)
class Rules:
    """What one component is held to."""

    allow: tuple[Listed, ...] = _key(
        kinds.licences(star=True),
        'The licences that pass: ids, families, categories, "A WITH E" or "*".',
        inherited="also",
    )
    deny: tuple[Listed, ...] = _key(
        kinds.licences(star=False),
        "The licences that fail, even if allowed.",
        inherited="also",
        through_extends="joined",
        loosened_by="drops",
    )
    system_deny: tuple[Listed, ...] = _key(
        kinds.licences(star=False),
        "The licences that fail in an image's system packages.",
        inherited="also",
        through_extends="joined",
        loosened_by="drops",
    )
    scopes: tuple[Scope, ...] = _key(
        kinds.some_of([one for one in SCOPES if one != "system"], at_least_one=True),
        "The scopes that are judged.",
        loosened_by="drops",
    )
    bundled: str = _key(
        kinds.choice("fail", "used", "strong", "warn", "ignore", default="used"),
        "What a further licence in a package does.",
        **_UNLESS_SET,
    )
    platforms: str = _key(
        kinds.choice("all", "current", default="current"), "With all, another platform's package needs evidence too."
    )
    warn: tuple[Verdict, ...] = _key(kinds.some_of(("unlisted", "unknown", "missing")), "Verdicts that only warn.")
    first_party: tuple[str, ...] = _key(kinds.WORDS, "Names or globs of your own packages.", through_extends="joined")
    dev_extras: tuple[str, ...] = _key(kinds.FOLDED_WORDS, "The extras that are dev.")
    extras: tuple[str, ...] = _key(
        kinds.FOLDED_WORDS._replace(empty=("*",)), "The project's own extras that ship.", **_SHIPPED
    )
    features: tuple[str, ...] = _key(
        kinds.WORDS._replace(empty=("*",)), "The project's own Cargo features that ship.", **_SHIPPED
    )
    runtime: tuple[str, ...] = _key(
        kinds.WORDS, "Names or globs of packages that ship though they are listed as dev.", **_SHIPPED
    )
    exclude: tuple[str, ...] = _key(
        kinds.PATHS,
        "Globs of folders or files to leave out.",
        inherited="joined in a component",
        through_extends="kept",
    )
    require_reasons: bool = _key(kinds.FLAG, "diff fails on a new direct dependency with no entry in [reasons].")
    python: str | None = _key(kinds.TEXT, "An environment, site-packages or an interpreter.", where="component")
    exceptions: tuple[Override, ...] = _key(
        kinds.overrides("exception"), "Each lets one package use one licence.", **_FACTS
    )
    clarifications: tuple[Override, ...] = _key(
        kinds.overrides("clarification"), "Each states a package's licence.", **_FACTS, loosened_by="either"
    )
    unexplained: str = _key(
        kinds.WARN_OR_FAIL, "What a passage of a licence file that nothing explains does.", **_UNLESS_SET
    )
    reviewed: tuple[str, ...] = _key(
        kinds.WORDS, "The digests of passages that someone has read.", **_FACTS, also=kinds.DIGEST_TABLES
    )
    unread: str = _key(kinds.WARN_OR_FAIL, "What a project that the gate cannot read does.", **_UNLESS_SET)
    uninspected: str = _key(
        kinds.WARN_OR_FAIL,
        "With fail, a package known only by a lockfile's or an SBOM's word is missing.",
        **_UNLESS_SET,
    )
    ecosystems: tuple[str, ...] = _key(
        kinds.some_of(_DISCOVERED)._replace(empty=_DISCOVERED),
        "The ecosystems that are read. A project of any other is unread.",
        through_extends="kept",
        loosened_by="drops",
    )
    sbom: str | None = _key(kinds.TEXT, "A CycloneDX or SPDX document that lists its packages.", where="component")
    trust: tuple[str, ...] = _key(
        kinds.some_of(("exceptions", "clarifications", "first-party", "exclude", "reviewed")),
        "In a floor: the keys of a repository's policy that count.",
        where="top",
        through_extends="kept",
    )
    exceptions_need: tuple[str, ...] = _key(
        kinds.some_of(("expires", "approved-by", "ticket", "one-package")),
        "In a floor: what a repository's exception must have to count.",
        where="top",
        through_extends="kept",
        loosened_by="drops",
    )
    reasons: Mapping[str, str] = _key(kinds.REASONS, "Why each direct dependency is there.", **_FACTS)
    origins: Mapping[str, str] = field(default_factory=dict, compare=False)
    """Where each key was last set, by its field's name."""

    def shown(self) -> dict[str, tuple[str, ...]]:
        """Each key's value as words. The reasons decide no verdict, and are left out."""
        found = {name: getattr(self, field_of(name)) for name in KEYS}
        return {name: _words(value) for name, value in found.items() if not isinstance(value, Mapping)}


KEYS: dict[str, Key] = {one.name.replace("_", "-"): one.metadata["key"] for one in fields(Rules) if one.metadata}


def field_of(key: str) -> str:
    return key.removeprefix("also-").replace("-", "_")


def spellings(*places: str) -> dict[str, Key]:
    """The keys that can be written in these places. Each `also-` key follows the key that it adds to."""
    found = {}
    for name, key in KEYS.items():
        if key.where in places:
            found[name] = key
            if key.also or key.inherited == "also":
                found[f"also-{name}"] = key._replace(kind=key.also or key.kind)
    return found


def _words(value: object) -> tuple[str, ...]:
    if isinstance(value, tuple):
        return tuple(dict.fromkeys(map(str, value)))
    return () if value is None else (str(value).lower() if isinstance(value, bool) else str(value),)


@dataclass(frozen=True, slots=True)
class Section:
    """A `[components.NAME]` table."""

    name: str
    path: str
    """From the top of the repository, which is ""."""
    ecosystem: str | None
    rules: Rules
    origin: str = field(compare=False)
    optional: bool = False
    """It may match no component, since it was not written for this state of this repository."""
    reaches_below: bool = False
    """It applies below its folder even if that is a component, as a floor's does."""
    files: frozenset[str] = frozenset()
    """The policy files that it extends."""


@dataclass(frozen=True, slots=True)
class Policy:
    rules: Rules
    sections: tuple[Section, ...] = ()
    file: str | None = None
    """The repository's own policy file, if that is where this came from."""
    files: frozenset[str] = frozenset()
    """That file, and those that it extends."""
    prefix: str = ""
    """The scanned folder's path from the policy's folder, where the policy is above it. `exclude` starts there."""
    folder: str = ""
    """The policy's folder, as a path from the scanned folder."""
    borrowed: "Borrowed | None" = None
    only_adds: bool = False
    """It looks for evidence that the other policies were pointed away from, so finding nothing is no error."""

    def settings(self) -> tuple[Setting, ...]:
        """For the report to carry, and for `diff` to compare."""
        top = self.rules.shown()
        found = [Setting(None, key, words) for key, words in top.items()]
        for section in sorted(self.sections, key=lambda section: section.name):
            place = (section.path or ".") + (f" ({section.ecosystem})" if section.ecosystem else "")
            found.append(Setting(section.name, "path", (place,)))
            found += (Setting(section.name, key, own) for key, own in section.rules.shown().items() if own != top[key])
        return tuple(found)


class Borrowed(NamedTuple):
    """What a policy is made of, when another's rules are laid over the repository's."""

    outer: Policy
    own: Policy
    combine: Callable[[Rules, Rules], Rules]
    """From a folder's rules in each of those to the rules that it is judged by."""
