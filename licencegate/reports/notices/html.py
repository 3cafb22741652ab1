"""The attribution file as one self-contained page."""

import html

from licencegate.reports.escaping import printable_lines
from licencegate.reports.notices.content import GAPS, OPENING, STANDARD, TITLE, Credit, Notices, Text
from licencegate.reports.page import link, page, text


def render(notices: Notices) -> str:
    gaps = "".join(f"<li>{text(label)}: {text(gap)}</li>\n" for label, gap in notices.gaps)
    body = f"""<h1>{TITLE}</h1>
<p>{OPENING}</p>
{gaps and f'<h2 class="careful">{GAPS}</h2><ul>{gaps}</ul>'}
<h2>Packages</h2>
<table class="notices">
<thead><tr><th>Package<th>Licence and copyright<th>Text</thead>
<tbody>
{"".join(map(_row, notices.credits))}</tbody>
</table>
<h2>Texts</h2>
{"".join(map(_section, notices.texts))}"""
    return page(TITLE, body)


def _row(credit: Credit) -> str:
    references = ", ".join(f'<a href="#text-{found.number}">{found.reference}</a>' for found in credit.texts)
    facts = "<br>".join(map(text, credit.facts))
    return f"<tr><td>{link(credit.label, credit.url)} <td>{facts} <td>{references or 'none here'}</tr>\n"


def _section(found: Text) -> str:
    note = f'<p class="faint">{STANDARD}</p>' if found.standard else ""
    body = html.escape(printable_lines(found.body), quote=False)
    return f'<section id="text-{found.number}"><h3>{text(found.heading)}</h3>{note}<pre>{body}</pre></section>\n'
