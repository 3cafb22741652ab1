"""What `identify` prints."""

from collections.abc import Sequence

from licencegate.licences.dossier import Finding, Reading
from licencegate.reports.check.json import dump
from licencegate.reports.terminal import Terminal
from licencegate.reports.wording import line_range


def render_json(files: Sequence[tuple[str, Reading]]) -> str:
    return dump(
        [
            {
                "file": file,
                "licence": reading.licence,
                "offers_choice": reading.offers_choice,
                "findings": [finding._asdict() for finding in reading.findings],
                "unexplained": [
                    {"lines": found[:2], "digest": found.digest, "text": found.text} for found in reading.unexplained
                ],
            }
            for file, reading in files
        ]
    )


def render_text(files: Sequence[tuple[str, Reading]], terminal: Terminal) -> str:
    lines = []
    for file, reading in files:
        nothing = "a choice between the files beside it" if reading.offers_choice else "no licence"
        lines.append(terminal.paint(terminal.wrap(f"{file}: {reading.licence or nothing}"), "bold"))
        rows = [
            (line_range(finding.first_line, finding.last_line), finding.licence, _remarks(finding))
            for finding in reading.findings
        ]
        lines += terminal.table(rows, ["dim"] * len(rows))
        for found in reading.unexplained:
            about = f"{line_range(found.first_line, found.last_line)}  unexplained, digest {found.digest}"
            lines += [terminal.wrap(about, 2), terminal.wrap(" ".join(found.text.split()), 4)]
    return "\n".join(lines) + "\n"


def _remarks(finding: Finding) -> str:
    bundled = f"bundled: {finding.component}" if finding.component else "bundled"
    return ", ".join([finding.kind, *["reworded"] * (not finding.exact), *[bundled] * finding.third_party])
