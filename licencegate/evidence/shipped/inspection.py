"""The further licences in a package: what its files show, joined with what its licence files and manifests say."""

import posixpath
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from licencegate.evidence import file_names
from licencegate.evidence.listing import PackageFiles
from licencegate.evidence.shipped import bounds
from licencegate.evidence.shipped.findings import Findings
from licencegate.evidence.shipped.manifests import is_of_a_jar
from licencegate.evidence.shipped.repeats import can_fail, is_owed
from licencegate.licences.declarations import ReadingOf
from licencegate.licences.dossier import Inspection
from licencegate.licences.expression import Expression, parse
from licencegate.model import Bundled


def inspect(
    files: PackageFiles,
    stated: Sequence[Bundled],
    known: Collection[str],
    own: Expression | None,
    reading_of: ReadingOf,
) -> Inspection:
    """`stated` is the further licences that the package's evidence names, and `known` the sources of that evidence."""
    prefix = f"{files.place.name}/" if files.place.name else ""
    inside = [replace(e, source=e.source.removeprefix(prefix)) for e in stated if e.source.startswith(prefix)]
    found = _Inspector(own, reading_of).inspect(files, inside, {source.removeprefix(prefix) for source in known})
    placed = found.under(prefix)
    return placed._replace(bundled=(*placed.bundled, *(e for e in stated if not e.source.startswith(prefix))))


class _Inspector:
    """Of one package, and of the archives inside it."""

    def __init__(self, own: Expression | None, reading_of: ReadingOf) -> None:
        self._own = own
        self._reading_of = reading_of
        self._allowance = bounds.Allowance()

    def inspect(
        self, files: PackageFiles, stated: Sequence[Bundled] = (), known: Collection[str] | None = None
    ) -> Inspection:
        """For an archive, nothing is `known`."""
        findings = Findings(files, self._own, self._allowance, self.inspect)
        paperwork = [path for path in _paperwork(files) if known is None or "/" in path]
        poms = filter(is_of_a_jar, files.paths) if known is None else ()
        unread = [path for path in (*paperwork, *poms) if path not in (known or ())]
        inner_terms = [path for path in paperwork if files.forms[path] == "licence" and "-info/" not in path]
        is_found = findings.entries or findings.inner or findings.set_aside or findings.unidentified
        if not (stated or unread or inner_terms or is_found):
            return Inspection()
        from licencegate.evidence.shipped.placing import Placing

        placing = Placing(files, findings, self._reading_of, is_archive=known is None)
        stated = [*stated, *(entry for path in unread for entry in placing.stated_by(path))]
        unexplained = tuple(placing.unexplained(inner_terms))
        inner_terms = sorted(set(inner_terms).difference(entry.source for entry in stated))
        stated = [
            entry for entry in stated if not (can_fail(entry.licence) and is_owed(parse(entry.licence), self._own))
        ]
        bundled = {*placing.of_findings(), *placing.of_statements(stated), *placing.of_unknown_terms(inner_terms)}
        inner = Inspection.of_all(found.under(f"{path}!/") for path, found in findings.inner.items())
        return Inspection(
            tuple(sorted(bundled, key=lambda entry: (entry.source, entry.licence, entry.components, entry.kind))),
            (*placing.unidentified(stated), *inner.unidentified),
            (*findings.set_aside, *inner.set_aside),
            unexplained,
        )


def _paperwork(files: PackageFiles) -> Iterator[str]:
    """Manifests and licence files. In a folder of licences, a file of any name is one."""
    for path, form in files.forms.items():
        if form in ("licence", "manifest") or (
            form in ("odd", "bare")
            and file_names.is_licence_folder(posixpath.basename(posixpath.dirname(path)))
            and file_names.role_in_licence_folder(posixpath.basename(path))
        ):
            yield path
