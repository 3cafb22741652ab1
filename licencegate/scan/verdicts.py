"""From packages and their evidence to the report: conclude, judge, and write it down."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

from licencegate.ecosystems.graph import Release
from licencegate.ecosystems.registry import ecosystem_of
from licencegate.ecosystems.walk import Item
from licencegate.evidence import file_names
from licencegate.evidence.records import CITED
from licencegate.files.parsing import text_of
from licencegate.files.tree import Tree, join
from licencegate.licences import categories
from licencegate.licences.conclusion import Conclusion, distinct_passages
from licencegate.licences.dossier import Inspection
from licencegate.licences.expression import parse
from licencegate.model import (
    PROBLEMS,
    UNREAD,
    Category,
    Component,
    Location,
    Offer,
    Package,
    Report,
    Unclarified,
)
from licencegate.policy.entries import Subject
from licencegate.policy.judging import Judge, Judgement, RulesUsed, policy_warnings
from licencegate.policy.keys import Rules
from licencegate.policy.shipped import grouped
from licencegate.scan.gathering import Facts
from licencegate.scan.inventories import Found, Inventory
from licencegate.scan.options import Options
from licencegate.scan.readings import Readings

_UNINSPECTED = 'its files were not inspected, and the policy has uninspected = "fail"'
_SPARE_FOLDERS = file_names.folders("example", "test", "docs")
_NEAR = 200
_MOST_MENTIONS = 500
_MOST_LINES_FOUND = 200
"""For each file. More annotations than this are of no use to anybody."""


class Judged(NamedTuple):
    component: Component
    warnings: list[str]
    usage: RulesUsed
    environment: str | None


def judge_component(one: Inventory, facts: Sequence[Facts], readings: Readings, options: Options) -> Judged:
    judge = Judge(one.rules, one.survey.site.host.today)
    purls = {item.first.release: _purl(one, item) for item in one.items}
    packages = [_package(one, *row, purls, judge, options.arguments) for row in zip(one.items, facts, strict=True)]
    packages = _with_lines(packages, one.survey.site.tree, one.rules.require_reasons)
    places = tuple(dict.fromkeys(one.survey.places))
    scopes, needs_reasons = one.rules.scopes, one.rules.require_reasons
    component = Component(one.name, one.path, one.ecosystem, tuple(packages), places, scopes, needs_reasons)
    if options.attribution:
        from licencegate.scan.attribution import with_attribution

        component = with_attribution(component, one, readings, options.texts)
    return Judged(component, [*one.survey.warnings, *judge.warnings], judge.usage, one.survey.environment)


def assemble(found: Found[Judged], today: date, *, complete: bool) -> Report:
    """`complete` says that no component was left out."""
    results = found.results
    required = {(one.environment, p.purl) for one in results for p in one.component.packages if not p.stray}
    components = tuple(_without_false_strays(one, required) for one in results)
    warnings = [*found.warnings, *(warning for one in results for warning in one.warnings)]
    names = sorted({package.name for component in components for package in component.packages}) if complete else None
    warnings += policy_warnings([one.usage for one in results], today, names)
    return Report(components, tuple(dict.fromkeys(warnings)), unread=tuple(found.unread))


def _without_false_strays(one: Judged, required: set[tuple[str | None, str]]) -> Component:
    """Components can share an environment. What one of them requires is not a stray in the others."""
    component, environment = one.component, one.environment
    gone = {p.purl for p in component.packages if p.stray and environment and (environment, p.purl) in required}
    kept = (package for package in component.packages if package.purl not in gone)
    packages = (replace(p, required_by=tuple(x for x in p.required_by if x not in gone)) for p in kept)
    return replace(component, packages=tuple(packages)) if gone else component


def _purl(one: Inventory, item: Item) -> str:
    return one.survey.purl(item) or ecosystem_of(one.ecosystem).purl(item.name, item.version)


def _package(
    one: Inventory, item: Item, facts: Facts, purls: dict[Release, str], judge: Judge, scanned_as: tuple[str, ...]
) -> Package:
    ecosystem = item.first.ecosystem or one.ecosystem
    subject = Subject(item.name, item.version, ecosystem, one.plain_name, one.path, one.ecosystem)
    conclusion = facts.conclusion
    inspected: Sequence[Inspection] = ()
    if conclusion and item.scope in one.rules.scopes:
        inspected = facts.inspected or ()
        conclusion = judge.clarify_files(
            subject,
            _as_inspected(conclusion, inspected, one.survey.features(item), one.rules.reviewed),
            partial(_paths, one, item),
        )
    own, conclusion = conclusion, judge.clarify(subject, conclusion)
    judgement = judge.judge(subject, item.scope, item.here, conclusion)
    unclarified = None if conclusion is own else _unclarified(judge, subject, item, own)
    if own and conclusion is own and not inspected and _needs_inspection(one, item, judgement):
        judgement = judge.judge(subject, item.scope, item.here, None)._replace(ground="uninspected")
    judgement, remedy = _with_lack(one, item, judgement) if judgement.verdict == "missing" else (judgement, None)
    conclusion = conclusion or Conclusion(None)
    bundled = judgement.bundled or grouped(conclusion.bundled)
    licence = str(conclusion.licence) if conclusion.licence else None
    return Package(
        name=item.name,
        version=item.version,
        purl=purls[item.first.release],
        scope=item.scope,
        direct=item.direct,
        licence=licence,
        elected=judgement.elected,
        verdict=judgement.verdict,
        reason=f"{judgement.reason}; run: {remedy}" if remedy else judgement.reason,
        via=item.via,
        evidence=conclusion.evidence,
        bundled=tuple(entry for entry in bundled if entry.licence != UNREAD),
        fails=_fails(judgement, one.rules, item),
        layer=item.first.layer,
        source_package=item.first.source_package,
        conflict=conclusion.conflict,
        offending=judgement.offending,
        rule=judgement.rule,
        ground=judgement.ground,
        deciding_file=judgement.file,
        recorded=facts.recorded,
        outdated=facts.outdated,
        remedy=remedy,
        why=judge.why(subject),
        required_by=tuple(sorted(purls[parent] for parent in item.parents if parent in purls)),
        stray=item.stray,
        imported_by=next(filter(None, (entry.imported_by for entry in item.entries.values())), None),
        offers=_offers(one, item) if judgement.verdict in PROBLEMS else (),
        location=Location(item.required_in or item.first.file),
        ecosystem=ecosystem,
        category=category_of(judgement.elected or licence),
        url=facts.url or ecosystem_of(ecosystem).address(item.name),
        unexplained=conclusion.unexplained,
        inspected=bool(inspected),
        unclarified=unclarified,
        locked=any(entry.locked for entry in item.entries.values()),
        unpublished=any(entry.unpublished for entry in item.entries.values()),
        scanned_as=scanned_as if judgement.verdict in PROBLEMS else (),
        unidentified=tuple(_unidentified(facts, judge, subject) if inspected else ()),
        unread_files=tuple(path for entry in bundled if entry.licence == UNREAD for path in entry.paths),
    )


def _paths(one: Inventory, item: Item) -> Sequence[str]:
    files = one.survey.evidence(item)[0].contents
    return files.paths if files else ()


def _unidentified(facts: Facts, judge: Judge, subject: Subject) -> Iterator[str]:
    for source in (source for found in facts.inspected or () for source in found.unidentified):
        if not any(judge.is_clarified(subject, source.removeprefix(top)) for top in facts.tops):
            yield source


def _offers(one: Inventory, item: Item) -> tuple[Offer, ...]:
    """A component among the examples, tests or docs can be left out whole."""
    if item.first.layer:
        return ()
    names = one.path.split("/")
    spare = next((at for at, name in enumerate(names) if name.lower() in _SPARE_FOLDERS), None)
    offers = one.survey.offers(item) if spare is None else [Offer("exclude", "/".join([*names[: spare + 1], "**"]))]
    paths = (offer._replace(name=join(one.prefix, offer.name)) if offer.key == "exclude" else offer for offer in offers)
    return tuple(dict.fromkeys(paths))


def _fails(judgement: Judgement, rules: Rules, item: Item) -> bool:
    if item.scope == "system":
        return judgement.verdict == "denied"
    return judgement.verdict in PROBLEMS and judgement.verdict not in rules.warn


def _needs_inspection(one: Inventory, item: Item, judgement: Judgement) -> bool:
    """One that fails on somebody's word keeps that verdict, which says more."""
    return (
        one.rules.uninspected == "fail" and not _fails(judgement, one.rules, item) and not one.survey.is_on_disk(item)
    )


def _unclarified(judge: Judge, subject: Subject, item: Item, own: Conclusion | None) -> Unclarified | None:
    """A clarification that names this very version was written with its licence in view."""
    for entry in judge.rules.clarifications:
        if entry.version and not entry.files and not set(entry.version) & set("*?[") and entry.matches(subject):
            return None
    judgement = judge.judge(subject, item.scope, item.here, own)
    licence = str(own.licence) if own and own.licence else None
    return Unclarified(licence, judgement.verdict, _fails(judgement, judge.rules, item))


def _with_lack(one: Inventory, item: Item, judgement: Judgement) -> tuple[Judgement, str | None]:
    """Why a package is missing, and the command that mends it."""
    is_elsewhere = item.here not in one.rules.scopes and item.version is not None
    remedy = "licencegate fetch" if is_elsewhere else item.first.remedy or one.survey.remedy(item)
    if judgement.ground == "uninspected":
        return judgement._replace(reason=_UNINSPECTED), None if ecosystem_of(one.ecosystem).configured_by else remedy
    reason = one.survey.why_missing(item)
    return judgement._replace(reason=reason) if reason else judgement._replace(ground="absent"), remedy


def _as_inspected(
    conclusion: Conclusion, inspected: Sequence[Inspection], features: Collection[str] | None, reviewed: Collection[str]
) -> Conclusion:
    """`features` are those that are on, if that is known."""
    if not inspected:
        return conclusion._replace(
            bundled=tuple(replace(e, path=e.source.removeprefix(CITED)) for e in conclusion.bundled)
        )
    bundled = []
    found = Inspection.of_all(inspected)
    for entry in found.bundled:
        if features is None or not entry.needs or any(set(way).issubset(features) for way in entry.needs):
            bundled.append(entry)
        elif entry.licence != UNREAD:
            ways = " or ".join(" and ".join(way) for way in entry.needs)
            bundled.append(
                replace(entry, kind="aside", linking=None, note=f"it is built only with {ways}, which is off")
            )
    passages = (*conclusion.unexplained, *(passage for passage in found.unexplained if passage.digest not in reviewed))
    return conclusion._replace(
        evidence=conclusion.evidence + found.set_aside, bundled=tuple(bundled), unexplained=distinct_passages(passages)
    )


@cache
def category_of(licence: str | None) -> Category:
    return categories.of_expression(parse(licence)) if licence else "unknown"


def _with_lines(packages: list[Package], tree: Tree, wants_reasons: bool) -> list[Package]:
    """Only what may get an annotation is looked for."""
    texts: dict[str, str] = {}
    counts: dict[str, int] = {}
    for at, package in enumerate(packages):
        if (
            package.location
            and not package.layer
            and (package.verdict in PROBLEMS or (wants_reasons and package.direct and not package.why))
        ):
            file = package.location.file
            counts[file] = counts.get(file, 0) + 1
            if counts[file] <= _MOST_LINES_FOUND:
                if file not in texts:
                    texts[file] = "" if package.stray else text_of(tree.head(file, 1 << 23)).lower()
                packages[at] = replace(package, location=Location(file, _line(texts[file], package)))
    return packages


def _line(text: str, package: Package) -> int | None:
    """The first line that has the name near the version, else the first that has the name."""
    whole = package.name.lower()
    # A POM writes the group apart from the artifact.
    name = re.sub(r"[-_.]|\\[-.]", "[-_.]", re.escape(whole if whole in text else whole.rpartition(":")[2]))
    first = None
    for match in islice(re.finditer(rf"{name}(?![\w.-])", text), _MOST_MENTIONS):
        before = text[max(match.start() - _NEAR, 0) : match.start()].rpartition("\n")[2]
        is_whole = not re.search(r"[\w.@-]$|(?<!node_modules)(?<=\w)/$", before)
        if is_whole and not before.lstrip().startswith(("#", "//", "{ name", "description", "keywords")):
            first = match.start() if first is None else first
            nearby = "".join(text[match.end() : match.end() + _NEAR].split("\n")[:2])
            if re.search(rf"(?<![\w.^~]){re.escape((package.version or '').lower())}(?![\w.])", nearby):
                first = match.start()
                break
    return None if first is None else text.count("\n", 0, first) + 1
