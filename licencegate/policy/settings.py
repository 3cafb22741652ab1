"""A policy as plain lists of words, for the report to carry and for `diff` to compare."""

from collections.abc import Iterator

from licencegate.model import Setting
from licencegate.policy.rules import Override, Policy, Rules


def settings_of(policy: Policy) -> tuple[Setting, ...]:
    top = _values(policy.rules)
    found = [Setting(None, key, values) for key, values in top.items()]
    for section in sorted(policy.sections, key=lambda section: section.name):
        place = (section.path or ".") + (f" ({section.ecosystem})" if section.ecosystem else "")
        found.append(Setting(section.name, "path", (place,)))
        found += (Setting(section.name, key, own) for key, own in _values(section.rules).items() if own != top[key])
    return tuple(found)


def _values(rules: Rules) -> dict[str, tuple[str, ...]]:
    return {
        "allow": tuple(entry.name for entry in rules.allow),
        "deny": tuple(entry.name for entry in rules.deny),
        "scopes": rules.scopes,
        "bundled": (rules.bundled,),
        "platforms": (rules.platforms,),
        "warn": rules.warn,
        "first-party": rules.first_party,
        "dev-extras": rules.dev_extras,
        "exclude": rules.exclude,
        "require-reasons": (str(rules.require_reasons).lower(),),
        "python": (rules.python,) if rules.python else (),
        "exceptions": tuple("".join(_describe(entry)) for entry in rules.exceptions),
        "clarifications": tuple("".join(_describe(entry)) for entry in rules.clarifications),
    }


def _describe(entry: Override) -> Iterator[str]:
    yield " ".join(filter(None, (entry.package, entry.version, entry.ecosystem and f"({entry.ecosystem})")))
    yield f" in {entry.component}" if entry.component else ""
    yield f" {'may use' if entry.kind == 'exception' else 'is'} {str(entry.licence).replace('LicenseRef-', '')}"
    yield f" until {entry.expires}" if entry.expires else ""
    yield f": {entry.reason}"
