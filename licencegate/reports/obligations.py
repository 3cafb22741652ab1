"""What the licences of the packages that ship ask, grouped by duty, in each of its three formats."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from licencegate.ecosystems.registry import ecosystem_of
from licencegate.licences import duties
from licencegate.licences.duties import Duty
from licencegate.model import SCHEMA, Package, Unread
from licencegate.reports import wording
from licencegate.reports.check.json import dump
from licencegate.reports.escaping import markdown as escape
from licencegate.reports.shipping import Applying, applying
from licencegate.reports.terminal import Terminal, paragraphs

_CAVEAT = "This is a summary, and no legal advice: the licences themselves decide."
_OPENINGS = {
    "distributed": "What the licences ask of you when you distribute the {}.",
    "hosted": "What the licences ask of you when the {} only run on your servers. "
    "Code that is sent to a browser or a device is distributed.",
}
_NOT_COVERED = Duty("not-covered", "Not covered", "The gate knows no duties for these terms. Read them.")
_NAMED = Duty(
    "only-named",
    "Named, and not found",
    "These packages' paperwork names a licence that asks for source, and no file under it was found. "
    "If such code is in them, its duties apply.",
)


class Citation(NamedTuple):
    licence: str
    clause: str


Users = dict[str, dict[str, None]]
"""By purl, what to call the package: once for its own licence, and once for each part that it ships."""


class Obligations:
    def __init__(self, packages: Sequence[Package], unread: Sequence[Unread], use: str) -> None:
        self.use = use
        self.unread = unread
        self.source_packages = {one.purl: one.source_package for one in packages if one.source_package}
        noun = "package" if any(one.scope == "system" for one in packages) else "runtime package"
        self.opening = _OPENINGS[use].format(wording.count(len(packages), noun))
        self._groups: dict[str, dict[Citation, Users]] = {}
        for package in packages:
            if not package.licence:
                self._add(_NOT_COVERED.name, Citation("licence not known", ""), package, _label(package))
            for one in applying(package):
                part = f" (for {', '.join(one.inside.components) or 'files that it ships'})" if one.inside else ""
                for name, clause in self._duties(package, one).items():
                    self._add(name, Citation(str(one.term), clause), package, _label(package) + part)

    def _duties(self, package: Package, use: Applying) -> dict[str, str]:
        found = duties.clauses(use.term, hosted=self.use == "hosted")
        if use.inside and use.inside.kind == "paper":
            return {_NAMED.name: ""} if found != {} and duties.asks_for_source(use.term) else {}
        # Source that is not compiled is not in the program.
        is_unused = use.inside and use.inside.kind == "aside" and use.inside.note
        if is_unused and ecosystem_of(package.ecosystem).links_statically:
            return {}
        if found is None:
            return {_NOT_COVERED.name: ""}
        if package.attribution.has_notice is False:
            found.pop(duties.PASS_ON_NOTICE, None)
        return found

    def _add(self, duty: str, citation: Citation, package: Package, label: str) -> None:
        labels = self._groups.setdefault(duty, {}).setdefault(citation, {}).setdefault(package.purl, {})
        if _label(package) not in labels:
            labels[label] = None

    def __iter__(self) -> Iterator[tuple[Duty, list[tuple[Citation, Users]]]]:
        """The heaviest duty first."""
        for duty in (*reversed(duties.every_duty()), _NAMED, _NOT_COVERED):
            if duty.name in self._groups:
                yield duty, sorted(self._groups[duty.name].items())

    @property
    def closing(self) -> list[str]:
        lines = [] if self._groups else ["They ask nothing."]
        return [*lines, *([wording.not_read(self.unread)] if self.unread else []), _CAVEAT]


def _label(package: Package) -> str:
    """Where a licence asks for source, it is that of the source package."""
    return package.label + f" (source: {package.source_package})" * bool(package.source_package)


def _title(duty: Duty, citations: list[tuple[Citation, Users]]) -> str:
    return f"{duty.title} ({wording.count(len({purl for _, users in citations for purl in users}), 'package')})"


def _labels(users: Users) -> str:
    return ", ".join(label for labels in users.values() for label in labels)


def render_text(found: Obligations, terminal: Terminal) -> str:
    blocks = [terminal.wrap(found.opening)]
    for duty, citations in found:
        lines = [terminal.wrap(duty.meaning, 2)]
        for citation, users in citations:
            lines += [terminal.wrap(", ".join(filter(None, citation)), 4), terminal.wrap(_labels(users), 6)]
        blocks.append(terminal.titled(_title(duty, citations), lines))
    return paragraphs([*blocks, *map(terminal.wrap, found.closing)])


def render_markdown(found: Obligations) -> str:
    blocks = ["# Obligations", found.opening]
    for duty, citations in found:
        items = (f"- **{escape(', '.join(filter(None, g)))}**: {escape(_labels(users))}" for g, users in citations)
        blocks += [f"## {_title(duty, citations)}", duty.meaning, "\n".join(items)]
    return paragraphs([*blocks, *map(escape, found.closing)])


def render_json(found: Obligations) -> str:
    listed = [
        {
            "duty": duty.name,
            "title": duty.title,
            "meaning": duty.meaning,
            "licences": [{**citation._asdict(), "packages": list(users)} for citation, users in citations],
        }
        for duty, citations in found
    ]
    sources = {"source_packages": found.source_packages} if found.source_packages else {}
    unread = [vars(project) for project in found.unread]
    return dump({"schema": SCHEMA, "use": found.use, "duties": listed, **sources, "unread": unread, "note": _CAVEAT})
