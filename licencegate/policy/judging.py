"""One package's verdict, with the reason and the rule that decided."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property
from typing import NamedTuple

from licencegate.ecosystems.registry import ecosystem_of
from licencegate.errors import suggestion
from licencegate.licences import categories, spdx
from licencegate.licences.conclusion import Conclusion
from licencegate.licences.expression import Expression, parse, required_parts, terms
from licencegate.model import CATEGORIES, PROBLEMS, UNREAD, Bundled, Evidence, Ground, Scope, Verdict
from licencegate.policy.entries import Listed, Override, Preset, Subject, names_package
from licencegate.policy.evaluation import Lists, Outcome, Ruling, covers, together
from licencegate.policy.keys import Rules
from licencegate.policy.shipped import Scales, covers_file

NOTICE_DAYS = 30
ELSEWHERE = "it is only for another platform or Python version, and there is no evidence here"


class Judgement(NamedTuple):
    verdict: Verdict
    reason: str
    rule: str | None = None
    elected: str | None = None
    offending: tuple[str, ...] = ()
    bundled: tuple[Bundled, ...] | None = None
    """The package's further licences with their effects, if they were weighed."""
    ground: Ground = "licence"
    file: str = ""
    """The shipped file that decided."""


class RulesUsed(NamedTuple):
    """A component's exceptions, clarifications and reasons, and which of them met a package."""

    overrides: tuple[Override, ...]
    reasons: tuple[str, ...]
    matched: set[Override]
    reasons_used: set[str]


class Judge:
    """Holds packages to one set of rules."""

    def __init__(self, rules: Rules, today: date) -> None:
        self.rules = rules
        self._today = today
        self._lists = Lists(rules.allow, rules.deny)
        self._reason_keys: dict[str, dict[str, str]] = {}
        """For each ecosystem, the keys of `[reasons]` by their normalised names."""
        self._reason_globs = [name for name in rules.reasons if "*" in name]
        self.warnings = list(self._idle_allowances())
        self._plain: dict[Expression, Judgement] = {}
        self.usage = RulesUsed((*rules.exceptions, *rules.clarifications), tuple(rules.reasons), set(), set())

    def clarify(self, subject: Subject, conclusion: Conclusion | None) -> Conclusion | None:
        """A clarification replaces the package's own licence, and leaves what it bundles."""
        found = [entry for entry in self._clarifications(subject) if not entry.files]
        if not found:
            return conclusion
        entry = max(reversed(found), key=lambda c: (c.version is not None, "*" not in c.package))
        conclusion = conclusion or Conclusion(None)
        return Conclusion(entry.licence, (_stated(entry), *conclusion.evidence), conclusion.bundled)

    def clarify_files(
        self, subject: Subject, conclusion: Conclusion, paths_of: Callable[[], Sequence[str]]
    ) -> Conclusion:
        """What it bundles, as the clarifications with `files` correct it. `paths_of` gives its files, if any."""
        entries = [entry for entry in reversed(self._clarifications(subject)) if entry.files]
        if not entries:
            return conclusion
        bundled, idle = [], dict.fromkeys(entries)
        for found in conclusion.bundled:
            matching = [entry for entry in entries if covers_file(entry.files or "", found.path)]
            bundled.append(replace(found, licence=str(matching[0].licence)) if matching else found)
            idle = {entry: None for entry in idle if entry not in matching}
        paths = paths_of() if idle else ()
        for entry in idle if paths else ():
            if not any(covers_file(entry.files or "", path) for path in paths):
                self.warnings.append(f"{entry.files} matches no file of {subject.name} ({entry.origin})")
        # Where nothing was found in its files, the clarification is all that is known of them.
        bundled += (
            Bundled(str(entry.licence), entry.files or "", kind="code", path=entry.files or "") for entry in idle
        )
        return conclusion._replace(evidence=(*conclusion.evidence, *map(_stated, entries)), bundled=tuple(bundled))

    def is_clarified(self, subject: Subject, path: str) -> bool:
        """Whether a clarification states the licence of one of the package's files."""
        return any(entry.files and covers_file(entry.files, path) for entry in self._clarifications(subject))

    def _clarifications(self, subject: Subject) -> list[Override]:
        return [entry for entry in self._matching(self.rules.clarifications, subject) if entry.is_live(self._today)]

    def why(self, subject: Subject) -> str | None:
        """The package's entry in `[reasons]`."""
        if subject.ecosystem not in self._reason_keys:
            normalise = ecosystem_of(subject.ecosystem).normalise
            self._reason_keys[subject.ecosystem] = {normalise(name): name for name in self.rules.reasons}
        key = self._reason_keys[subject.ecosystem].get(subject.name)
        if key is None:
            key = next((k for k in self._reason_globs if names_package(k, subject.name, subject.ecosystem)), None)
        if key is None:
            return None
        self.usage.reasons_used.add(key)
        return self.rules.reasons[key]

    def judge(self, subject: Subject, scope: Scope, here: Scope | None, conclusion: Conclusion | None) -> Judgement:
        """`here` is the widest scope in which this platform needs the package. No conclusion means no evidence."""
        rules = self.rules
        exceptions = self._matching(rules.exceptions, subject)
        if scope == "system":
            return self._of_the_system(conclusion or Conclusion(None), exceptions)
        if scope not in rules.scopes:
            return Judgement("skipped", f"the scope {scope} is not judged", f"scopes in {rules.origins['scopes']}")
        if conclusion is None:
            if rules.platforms == "current" and here not in rules.scopes:
                return Judgement("skipped", ELSEWHERE, f"platforms in {rules.origins['platforms']}")
            return Judgement("missing", "there is no evidence of its licence here")
        licence = conclusion.licence
        is_unread = bool(conclusion.unexplained) and rules.unexplained == "fail"
        if licence and not (exceptions or conclusion.bundled or is_unread):
            if licence not in self._plain:
                self._plain[licence] = self._explain(conclusion, self._lists.evaluate(licence), ())
            return self._plain[licence]
        live = [entry for entry in exceptions if entry.is_live(self._today)]
        scales = Scales(rules.bundled, self._lists, ecosystem_of(subject.ecosystem).links_statically)
        bundled, outcomes = scales.weigh(conclusion.bundled, live)
        conclusion = conclusion._replace(bundled=bundled)
        own = [self._lists.evaluate(licence, [entry for entry in live if not entry.files])] if licence else []
        outcome = together([*own, *outcomes]) if own or outcomes else None
        if outcome and (licence or outcome.verdict == "denied"):
            judgement = self._explain(conclusion, outcome, exceptions)
        else:
            faults = [evidence.value for evidence in conclusion.evidence if evidence.kind == "fault"]
            judgement = Judgement("unknown", faults[0] if faults else "it declares no licence, and its files name none")
        if is_unread and licence and (judgement.verdict not in PROBLEMS or judgement.verdict in rules.warn):
            first = conclusion.unexplained[0]
            reason = f"nothing explains the passage at {first.source}:{first.lines[0]}"
            judgement = Judgement(
                "unknown", reason, f"unexplained in {rules.origins['unexplained']}", ground="unexplained"
            )
        return judgement._replace(bundled=conclusion.bundled)

    def _of_the_system(self, conclusion: Conclusion, exceptions: list[Override]) -> Judgement:
        if conclusion.licence is None:
            return Judgement("unknown", "it declares no licence, and its files name none")
        live = [entry for entry in exceptions if entry.is_live(self._today) and not entry.files]
        # An exception lifts a denial. It is not needed for anything else.
        outcome = self._system_lists.evaluate(conclusion.licence)
        outcome = self._system_lists.evaluate(conclusion.licence, live) if outcome.verdict == "denied" else outcome
        rule = f"system-deny in {self.rules.origins.get('system_deny', 'the policy')}"
        if outcome.verdict in ("allowed", "unlisted"):
            return Judgement("allowed", "it is of the system, and system-deny admits it", rule, str(outcome.elected))
        judgement = self._explain(conclusion, outcome, exceptions)
        if outcome.verdict == "denied":
            denial = judgement.reason.replace(" is denied by ", " is denied in system packages by ", 1)
            return judgement._replace(reason=denial, rule=f"system-{judgement.rule}")
        return judgement._replace(rule=rule) if outcome.verdict == "unknown" else judgement

    @cached_property
    def _system_lists(self) -> Lists:
        """`allow` only says which way through a choice is elected."""
        any_other = (Listed(category, frozenset(), "") for category in CATEGORIES if category != "unknown")
        return Lists([*self.rules.allow, *any_other], self.rules.system_deny)

    def _matching(self, entries: tuple[Override, ...], subject: Subject) -> list[Override]:
        found = [entry for entry in entries if entry.matches(subject)]
        self.usage.matched.update(found)
        return found

    def _explain(self, conclusion: Conclusion, outcome: Outcome, exceptions: Iterable[Override]) -> Judgement:
        verdict = outcome.verdict
        deciding = [ruling for ruling in outcome.way if ruling.verdict == verdict]
        judged = [found for found in conclusion.bundled if found.effect == "judged"]
        first = _gravest(deciding, conclusion.licence, judged) if verdict == "denied" else deciding[0]
        names = " and ".join(dict.fromkeys(str(ruling.term) for ruling in deciding))
        be = "are" if " and " in names else "is"
        rule = f"allow in {first.rule.origin if first.rule else self.rules.origins['allow']}"
        if isinstance(first.rule, Override):
            until = f" until {first.rule.expires}" if first.rule.expires else ""
            reason, rule = f"{names} {be} excepted{until}: {first.rule.reason}", first.rule.origin
        elif first.rule and verdict == "denied":
            reason, rule = f"{first.rule.name} is denied by {first.rule.origin}", f"deny in {first.rule.origin}"
        elif first.rule:
            reason = f"{names} {be} allowed by {first.rule.origin}"
        elif verdict == "unknown":
            reason = f"{names} cannot be identified as a known licence"
        elif spdx.family_members(first.term.licence):
            family = first.term.licence.removeprefix(spdx.REF)
            reason = f"it does not say which {family}, and not every one is allowed by {self.rules.origins['allow']}"
        else:
            reason = f"{names} {be} not allowed by {self.rules.origins['allow']}"
        if verdict not in PROBLEMS:
            return Judgement(verdict, reason, rule, str(outcome.elected))
        file = ""
        if not conclusion.licence or first.term not in terms(conclusion.licence):
            having = (found for found in judged if first.term in terms(parse(found.licence)))
            found = max(having, key=lambda found: first.term in required_parts(parse(found.licence)))
            reason, file = f"{reason}, and it {found}", found.path
            if found.licence == UNREAD:
                reason = f"{found.source} is in use, and could not be read whole: {found.note}"
                return Judgement(
                    verdict, reason, f"bundled in {self.rules.origins['bundled']}", ground="unread", file=file
                )
        for entry in exceptions:
            if not entry.is_live(self._today) and covers(entry, first.term):
                reason += f"; its exception ended on {entry.expires}"
        offending = dict.fromkeys(str(ruling.term) for ruling in outcome.way if ruling.verdict in PROBLEMS)
        return Judgement(verdict, reason, rule, None, tuple(offending), file=file)

    def _idle_allowances(self) -> Iterator[str]:
        for entry in self.rules.allow:
            # A preset's list is not the user's to tidy.
            if not isinstance(entry.origin, Preset) and (denial := self._lists.overruled(entry)):
                yield f"allowing {entry.name} in {entry.origin} has no effect: {denial.origin} denies {denial.name}"


def _gravest(denials: list[Ruling], own: Expression | None, judged: list[Bundled]) -> Ruling:
    """The most demanding that no choice leads round: of the package's own licence, else of what it ships."""
    for licences in ([own] if own else [], [parse(found.licence) for found in judged]):
        required = {part for licence in licences for part in required_parts(licence)}
        if certain := [ruling for ruling in denials if ruling.term in required]:
            return max(certain, key=lambda one: CATEGORIES.index(categories.of_expression(one.term)))
    return denials[0]


def _stated(entry: Override) -> Evidence:
    files = f" for {entry.files}" if entry.files else ""
    return Evidence("clarification", entry.origin, f"{entry.licence}{files}: {entry.reason}")


def policy_warnings(usages: Sequence[RulesUsed], today: date, names: Sequence[str] | None) -> Iterator[str]:
    """What in the policy is idle or about to end.

    `names` are those of every package. With None, some components were left out, and no entry is called idle.
    """
    matched = {entry for usage in usages for entry in usage.matched}
    for entry in dict.fromkeys(entry for usage in usages for entry in usage.overrides):
        about = f"the {entry.kind} for {entry.package}"
        if entry not in matched:
            if names is not None:
                yield f"{about} matches no package ({entry.origin}){_nearest(entry.package, names)}"
        elif entry.expires and (entry.expires - today).days <= NOTICE_DAYS:
            yield f"{about} {'ends' if entry.is_live(today) else 'ended'} on {entry.expires} ({entry.origin})"
    used = {name for usage in usages for name in usage.reasons_used}
    for name in dict.fromkeys(name for usage in usages for name in usage.reasons if name not in used):
        if names is not None:
            yield f"the reason for {name} matches no package{_nearest(name, names)}"


def _nearest(written: str, names: Sequence[str]) -> str:
    return "" if written in names else suggestion(written, names, cutoff=0.85)
