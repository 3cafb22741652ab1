"""The policy that `init` writes."""

from collections import Counter
from collections.abc import Iterator
from itertools import filterfalse

from licencegate.model import Component, Report
from licencegate.reports import offers, wording
from licencegate.reports.escaping import printable, toml_string
from licencegate.reports.snippets import snippet

_OPENING = """\
# Which licences this repository's dependencies may have.
# `licencegate check` holds them to it.

# The presets: default (no GPL, LGPL or AGPL), no-gpl, web-runtime and strict.
extends = {extends}

# A project that cannot be read fails, until it has an sbom or is excluded.
unread = "fail"

# A package that is only for another platform is skipped, unless its files are
# here. If you ship to several platforms, ask for evidence of every package, and
# record it with `licencegate fetch`.
# platforms = "all"

# also-allow = ["EPL-2.0"]    # more licences, for every component
# first-party = ["@acme/*"]   # your own packages, which are not judged
# require-reasons = true      # `diff` wants each new dependency in [reasons]
"""


def render(report: Report, extends: str) -> str:
    opening = _OPENING.format(extends=toml_string(extends))
    if excluded := offers.settings(report.failures).get("exclude"):
        opening += f"\n# These fail today. Leave out those that you do not ship.\n# {excluded}\n"
    return "\n".join([opening, *_components(report), *_failures(report), *_unread(report)])


def _may_be_excluded(component: Component) -> bool:
    """A table of its own would bring a folder back in."""
    offered = (offer for package in component.failures for offer in package.offers if offer.key == "exclude")
    return any(f"{component.path}/".startswith(offer.name.removesuffix("**")) for offer in offered)


def _components(report: Report) -> Iterator[str]:
    # A table here would replace the one in the policy that this extends.
    if any(setting.component for setting in report.policy):
        return
    names = Counter(component.name for component in report.components)
    taken = set()
    for at, component in enumerate(filterfalse(_may_be_excluded, report.components)):
        name = component.name if names[component.name] == 1 else f"{component.name}-{component.ecosystem}"
        name = f"{name}-{at}" if name in taken else name
        taken.add(name)
        key = name if name.replace("-", "").replace("_", "").isalnum() and name.isascii() else toml_string(name)
        about = "" if at else "# A component can set any key for itself, such as allow or scopes.\n"
        lines = [f"{about}[components.{key}]", f"path = {toml_string(component.path)}"]
        lines.append(f'ecosystem = "{component.ecosystem}"')
        if extras := offers.settings(component.failures).get("extras"):
            lines += ["# Its other extras fail today. List those that you ship.", f"# {extras}"]
        yield "\n".join(lines) + "\n"


def _unread(report: Report) -> Iterator[str]:
    for project in report.unread:
        lines = [f"{wording.unread_name(project)} fails as unread:", *wording.unread_explanation(project)]
        yield printable(f"# {lines[0]} {lines[1]}.") + f"\n# {lines[2]}\n"


def _failures(report: Report) -> Iterator[str]:
    seen: set[tuple[str, ...]] = set()
    for at, group in enumerate(wording.grouped_problems(report)):
        package = group[0][1]
        if not at:
            yield "# These fail today. Remove each, or uncomment its entry and give the reason.\n"
        if package.remedy:
            yield printable(f"# No evidence here for {wording.some_labels(group)}. {wording.advice(package)}") + "\n"
        elif (lines := tuple(snippet(group))) not in seen:
            seen.add(lines)
            yield "".join(f"# {line}\n" for line in lines)
