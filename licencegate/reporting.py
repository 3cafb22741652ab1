"""From packages and their evidence to the report: conclude, judge, and write it down."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from licencegate.components import Inventory
from licencegate.dossier import Dossier
from licencegate.ecosystems.walk import Item
from licencegate.files.parsing import text_of
from licencegate.files.tree import Tree
from licencegate.licences.conclusion import conclude
from licencegate.licences.declarations import ReadingOf
from licencegate.model import PROBLEMS, Component, Location, Package, Report
from licencegate.naming import purl
from licencegate.policy.judging import Judge, policy_warnings
from licencegate.policy.rules import Subject

_MOST_LINES_FOUND = 200
"""For each file. More annotations than this are of no use to anybody."""


def build_report(
    inventories: Sequence[Inventory],
    evidence: Sequence[Sequence[Sequence[Dossier]]],
    reading_of: ReadingOf,
    *,
    complete: bool,
) -> Report:
    """`complete` says that no component was left out."""
    judges: dict[int, Judge] = {}
    components = []
    warnings: list[str] = []
    for one, dossiers in zip(inventories, evidence, strict=True):
        if id(one.rules) not in judges:
            judges[id(one.rules)] = Judge(one.rules, one.survey.site.host.today)
        judge = judges[id(one.rules)]
        purls = {(item.name, item.version): _purl(one, item) for item in one.items}
        packages = [
            _package(one, i, copies, purls, judge, reading_of) for i, copies in zip(one.items, dossiers, strict=True)
        ]
        warnings += _bundle_warnings(one, packages, judge)
        packages = _with_lines(packages, one.survey.site.tree)
        places = tuple(dict.fromkeys(one.survey.places))
        components.append(Component(one.name, one.path, one.ecosystem, tuple(packages), places, one.rules.scopes))
    warnings += policy_warnings(judges.values(), complete=complete)
    return Report(tuple(components), tuple(dict.fromkeys(warnings)))


def _purl(one: Inventory, item: Item) -> str:
    return purl(one.ecosystem, item.name, item.version, "conda" if item.first.kind == "conda" else None)


def _subject(one: Inventory, package: Item | Package) -> Subject:
    return Subject(package.name, package.version, one.ecosystem, one.name, one.path)


def _package(
    one: Inventory,
    item: Item,
    copies: Sequence[Dossier],
    purls: dict[tuple[str, str | None], str],
    judge: Judge,
    reading_of: ReadingOf,
) -> Package:
    subject = _subject(one, item)
    conclusion = judge.clarify(subject, conclude(copies, reading_of) if copies else None)
    judgement = judge.judge(subject, item.scope, item.here, conclusion)
    remedy = None
    if judgement.verdict == "missing":
        is_elsewhere = item.here not in one.rules.scopes and item.version is not None
        remedy = "licencegate fetch" if is_elsewhere else item.first.remedy or one.survey.remedy(item)
    return Package(
        name=item.name,
        version=item.version,
        purl=purls[item.name, item.version],
        scope=item.scope,
        direct=item.direct,
        licence=str(conclusion.licence) if conclusion and conclusion.licence else None,
        elected=judgement.elected,
        verdict=judgement.verdict,
        reason=f"{judgement.reason}; run: {remedy}" if remedy else judgement.reason,
        via=item.via,
        evidence=conclusion.evidence if conclusion else (),
        bundled=conclusion.bundled if conclusion else (),
        fails=judgement.verdict in PROBLEMS and judgement.verdict not in one.rules.warn,
        conflict=bool(conclusion and conclusion.conflict),
        offending=judgement.offending,
        rule=judgement.rule,
        remedy=remedy,
        why=judge.why(subject),
        required_by=tuple(sorted(purls[parent] for parent in item.parents if parent in purls)),
        stray=item.stray,
        location=Location(item.required_in or item.first.file),
        documents=copies[0].documents if copies else (),
    )


def _bundle_warnings(one: Inventory, packages: list[Package], judge: Judge) -> Iterator[str]:
    """One for each package that passes. One that fails is already being looked at."""
    for package in packages:
        if package.bundled and package.verdict in ("allowed", "excepted"):
            found = judge.alarming(_subject(one, package), package.bundled)
            named = dict.fromkeys(f"{b.licence} ({b.component})" if b.component else b.licence for b in found)
            if found:
                yield f"{package.label} in {one.name} bundles {', '.join(named)}; see {found[0].source}"


def _with_lines(packages: list[Package], tree: Tree) -> list[Package]:
    texts: dict[str, str] = {}
    counts: dict[str, int] = {}
    for at, package in enumerate(packages):
        if package.verdict in PROBLEMS and package.location:
            file = package.location.file
            counts[file] = counts.get(file, 0) + 1
            if counts[file] <= _MOST_LINES_FOUND:
                if file not in texts:
                    texts[file] = "" if package.stray else text_of(tree.head(file, 1 << 23)).lower()
                packages[at] = replace(package, location=Location(file, _line(texts[file], package)))
    return packages


def _line(text: str, package: Package) -> int | None:
    """The first line that has the name near the version, else the first that has the name."""
    name = re.sub(r"[-_.]|\\[-.]", "[-_.]", re.escape(package.name.lower()))
    first = None
    for match in re.finditer(rf"{name}(?![\w.-])", text):
        start = text.rfind("\n", max(match.start() - 300, 0), match.start()) + 1
        before = text[start : match.start()]
        is_whole = not re.search(r"[\w.@-]$|(?<!node_modules)(?<=\w)/$", before)
        if is_whole and not before.lstrip().startswith(("#", "//", "{ name", "description", "keywords")):
            first = match.start() if first is None else first
            nearby = "".join(text[match.end() : match.end() + 200].split("\n")[:2])
            if re.search(rf"(?<![\w.^~]){re.escape((package.version or '').lower())}(?![\w.])", nearby):
                first = match.start()
                break
    return None if first is None else text.count("\n", 0, first) + 1
