"""The report as one self-contained page."""

from collections import Counter
from collections.abc import Iterable, Sequence

from licencegate.licences import spdx
from licencegate.licences.expression import is_choice, parse, required_parts, terms
from licencegate.model import PROBLEMS, SCOPES, Component, Package, Report
from licencegate.reports import wording
from licencegate.reports.page import link, page, text

_MOST_BARS = 10
_ORDER = (*PROBLEMS, "excepted", "allowed", "skipped")


def render(report: Report) -> str:
    rows = sorted(report, key=lambda row: _ORDER.index(row[1].verdict))
    present = [verdict for verdict in _ORDER if report.summary[verdict]]
    meanings = _folded("What the verdicts mean", [f"{verdict}: {wording.MEANINGS[verdict]}" for verdict in present])
    warnings = _folded(wording.count(len(report.warnings), "warning"), report.warnings, "careful")
    body = f"""<p class="faint">Dependency licences</p>
<h1 class="{"good" if report.passed else "bad"}">{wording.headline(report)}</h1>
<p>{text(wording.totals(report))}</p>
{meanings}{warnings}
<h2>Licences of the packages that were judged</h2>
<div class="charts">{"".join(map(_chart, report.components))}</div>
<h2>Packages</h2>
<form>
<input type="search" name="search" placeholder="Search names, licences and evidence" aria-label="Search">
{_select("verdict", present)}
{_select("component", map(wording.component_label, report.components))}
{_select("scope", SCOPES)}
<output name="shown" class="faint"></output>
</form>
<table>
<thead><tr><th>Verdict<th>Package<th>Licence<th>Component<th>Why</thead>
<tbody>
{"".join(_row(component, package) for component, package in rows)}</tbody>
</table>"""
    return page(f"Dependency licences: {wording.headline(report)}", body)


def _tone(package: Package) -> str:
    if package.fails:
        return "bad"
    return {"allowed": "good", "skipped": "faint"}.get(package.verdict, "careful")


def _list(items: Iterable[str]) -> str:
    return "<ul>" + "".join(f"<li>{text(wording.short_source(item))}</li>\n" for item in items) + "</ul>"


def _folded(summary: str, items: Sequence[str], tone: str = "") -> str:
    return f'<details><summary class="{tone}">{text(summary)}</summary> {_list(items)}</details>' if items else ""


def _bar_label(package: Package) -> str:
    """For a problem, only the part that is at fault."""
    licence = (
        " AND ".join({_known_as(name, package) for name in package.offending})
        or package.elected
        or package.licence
        or package.verdict
    )
    return licence if " OR " in licence else " AND ".join(sorted(licence.split(" AND ")))


def _known_as(offending: str, package: Package) -> str:
    """Code under "the AGPL or a commercial licence" is AGPL code to whoever has not bought one."""
    for licence in filter(None, (package.licence, *(one.licence for one in package.bundled if one.effect == "judged"))):
        for choice in required_parts(parse(licence)):
            names = [str(term) for term in terms(choice)]
            others = [name for name in names if not spdx.is_closed(name)]
            if is_choice(choice) and offending in names and spdx.is_closed(offending) and others:
                return others[0]
    return offending


def _select(name: str, values: Iterable[str]) -> str:
    options = "".join(f'<option value="{text(value)}">{text(value)}</option>' for value in values)
    return f'<select name="{name}" aria-label="{name}"><option value="">Every {name}</option>{options}</select>'


def _chart(component: Component) -> str:
    """Every licence that is not simply allowed, and then the commonest."""
    judged = [package for package in component.packages if package.verdict != "skipped"]
    counts = Counter((_bar_label(package), _tone(package)) for package in judged)
    ranked = counts.most_common()
    shown = [found for at, found in enumerate(ranked) if at < _MOST_BARS or found[0][1] != "good"]
    shown.sort(key=lambda found: found[0][1] == "good")
    if rest := counts.total() - sum(number for _, number in shown):
        shown.append(((wording.count(len(ranked) - len(shown), "other licence"), "good"), rest))
    longest = max((number for _, number in shown), default=1)
    bars = "".join(
        f'<div class="bar {tone}"><span title="{text(label)}">{text(label)}</span>'
        f'<svg aria-hidden="true"><rect height="100%" width="{max(100 * number / longest, 1.5):.1f}%"/></svg>'
        f"<span>{number:,}</span></div>\n"
        for (label, tone), number in shown
    )
    title = text(wording.component_label(component))
    return f"<section><h3>{title}</h3>\n{bars or '<p class=faint>None judged.</p>'}</section>\n"


def _row(component: Component, package: Package) -> str:
    name = text(wording.component_label(component))
    details = [wording.advice(package)] if package.is_problem else []
    details += [f"needed because: {package.why}"] if package.why else []
    details += package.attribution.copyrights
    details += [wording.chain(package), *wording.evidence_lines(package)]
    return (
        f'<tr data-verdict="{package.verdict}" data-component="{name}" data-scope="{package.scope}">'
        f'<td class="{_tone(package)}">{package.verdict} <td>{link(package.label, package.url)} '
        f"<td>{text(package.licence or '')} <div class=faint>{package.category if package.licence else ''}</div> "
        f"<td>{text(component.name)} <span class=faint>{package.scope}</span> "
        f"<td>{_folded(wording.cause(package), details)}</tr>\n"
    )
