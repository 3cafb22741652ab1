"""The further licences in a package: what its files show, joined with what its paperwork says."""

from collections.abc import Sequence
from dataclasses import replace

from licencegate.evidence.shipped.files import Findings
from licencegate.evidence.shipped.paperwork import Paperwork
from licencegate.evidence.shipped.repeats import is_owed
from licencegate.evidence.shipped.wordings import can_fail
from licencegate.files.contents import Contents
from licencegate.licences.declarations import ReadingOf
from licencegate.licences.expression import Expression, parse
from licencegate.model import Bundled, Inspection


def inspect(
    contents: Contents, paperwork: Sequence[Bundled], own: Expression | None, reading_of: ReadingOf
) -> Inspection:
    """`paperwork` is the further licences that licence files and metadata name, and `own` the package's licence."""
    findings = Findings(contents, own)
    prefix = f"{contents.place.name}/" if contents.place.name else ""
    inside = [replace(e, source=e.source.removeprefix(prefix)) for e in paperwork if e.source.startswith(prefix)]
    inside = [entry for entry in inside if not (can_fail(entry.licence) and is_owed(parse(entry.licence), own))]
    papers = Paperwork(contents, findings, reading_of)
    entries = [*findings.entries, *papers.placed(inside)]
    bundled = {replace(entry, source=prefix + entry.source, path=entry.source) for entry in entries}
    bundled.update(entry for entry in paperwork if not entry.source.startswith(prefix))
    return Inspection(
        tuple(sorted(bundled, key=lambda entry: (entry.source, entry.licence, entry.components, entry.kind))),
        tuple(prefix + path for path in papers.unidentified(inside)),
        tuple(prefix + path for path in findings.unread),
    )
