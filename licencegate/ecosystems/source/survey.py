"""The vendored folders and pasted files of a repository, each a package that is named by its path."""

import posixpath
from collections.abc import Iterator
from functools import cached_property

from licencegate.ecosystems.graph import Entry
from licencegate.ecosystems.interface import Site, Survey
from licencegate.ecosystems.source.files import ProductFiles, RepositoryFiles, VendoredFiles, batches, upwards
from licencegate.ecosystems.source.ownership import FolderTerms, Ownership, is_vendored
from licencegate.ecosystems.walk import Item
from licencegate.evidence import file_names
from licencegate.evidence.collector import Collector, licence_files
from licencegate.evidence.listing import PackageFiles
from licencegate.evidence.shipped.repeats import repeats
from licencegate.evidence.shipped.sections import is_executable
from licencegate.evidence.use import Use
from licencegate.licences import categories, spdx
from licencegate.licences.dossier import Declaration, Dossier
from licencegate.licences.expression import Term, parse, terms
from licencegate.model import UNREAD, Bundled

_NO_CODE = ("licence", "manifest", "font", "data")


class SourceSurvey(Survey):
    def __init__(self, site: Site) -> None:
        super().__init__(site)
        assert site.rest
        self._rest = site.rest
        top, paths, programs = site.tree.at(""), site.rest.files(), site.rest.programs
        self._files = (
            RepositoryFiles(top, paths) if programs is None else ProductFiles(top, paths, programs, site.rest.homes)
        )
        self._use = Use(self._files)
        self._is_product = programs is not None
        self._ownership = Ownership(site, site.rest.reading_of, is_product=self._is_product)
        self._dossiers: dict[str, Dossier] = {}
        loose, spare = dict(self._files.forms), []
        # The deepest first, so that a folder inside a vendored one is a package of its own.
        for folder in sorted(self._of_others(), reverse=True):
            paths = [path for path in self._files.below(folder) if loose.pop(path, None)]
            spare += self._add_folder(folder, paths)
        # The rest of the repository may use a folder's example, which that folder's own inspection cannot see.
        self._add_files([path for path in (*loose, *spare) if self._files.forms[path] not in _NO_CODE])
        self.is_component = bool(self.graph)

    def _of_others(self) -> Iterator[str]:
        """The folders whose licence is not the repository's."""
        for folder in sorted(self._claiming - {""}):
            owners = list(filter(self._is_project, upwards(folder)))
            if folder in owners or not any(map(self._is_code_in_use, self._files.below(folder))):
                continue
            claim = self._ownership.claim(folder)
            if claim.in_files:
                is_of_others = not self._ownership.repeats_the_repository(folder, owners)
            elif is_vendored(folder):
                is_of_others = bool(claim.in_manifests) or claim.has_unknown_terms
            else:
                is_of_others = self._is_product and self._is_a_clone(claim)
            if is_of_others:
                yield folder

    def _is_a_clone(self, claim: FolderTerms) -> bool:
        """In a built product a manifest is no sign of the company's own, if only it has a denied licence."""
        denied = filter(self._is_denied, claim.in_manifests)
        return not all(repeats(term, self._ownership.licence_of([])) for term in denied)

    def _is_denied(self, term: Term) -> bool:
        return self._rest.denies(term) and not spdx.is_closed(term.licence)

    @cached_property
    def _claiming(self) -> set[str]:
        """The folders with a licence file. If vendored, a folder of licences will do, and in a product a manifest."""
        found = set()
        for path in self._files.of_form("licence", "manifest", "odd"):
            folder = posixpath.dirname(path)
            above, _, last = folder.rpartition("/")
            form = self._files.forms[path]
            if file_names.is_licence_folder(last):
                found.update([above] * is_vendored(above))
            elif form != "odd" and (
                is_vendored(folder) or (self._is_for_its_folder(path) if form == "licence" else self._is_product)
            ):
                found.add(folder)
        return {folder for folder in found if file_names.folders("template").isdisjoint(folder.split("/"))}

    def _is_for_its_folder(self, path: str) -> bool:
        """The other words in a licence file's name, if any, are the folder's name or that of code beside it."""
        folder, name = posixpath.split(path)
        subject = file_names.subject_of(name)
        beside = (one for one in self._files.starting_with(f"{folder}/{subject}.") if one != path)
        return subject in ("", posixpath.basename(folder).lower()) or any(map(self._is_code_in_use, beside))

    def _is_project(self, folder: str) -> bool:
        """A vendored project or a submodule has manifests too, which do not make it one of the repository's own."""
        is_ours = folder in self._rest.projects and not is_vendored(folder)
        return is_ours and not any(".git" in names for names in self.site.disk.listing(folder)[:2])

    def _is_code_in_use(self, path: str) -> bool:
        """A folder may hold nothing but scripts, or one program."""
        form = self._files.forms[path]
        if form in (*_NO_CODE, "odd") or (form == "bare" and not self._is_program(path)):
            return False
        return self._files.spare(path) == "tool" or self._use.of(path).is_used

    def _is_program(self, path: str) -> bool:
        head = (self._files.place / path).head(1024)
        return head.startswith(b"#!") or is_executable(head)

    def _add_folder(self, folder: str, paths: list[str]) -> list[str]:
        """Gives its files that are presumed unused."""
        if not any(map(self._is_code_in_use, paths)):
            return []
        inner = [path[len(folder) + 1 :] for path in paths]
        own = self._ownership.claim(folder).dossier
        collector = Collector(self.site.tree.at(folder))
        collector.add_top(declared=bool(own.declarations))
        collector.add_bundled(licence_files(inner))
        kind = VendoredFiles if is_vendored(folder) and not self._is_product else PackageFiles
        files = kind(self.site.tree.quickest_for(paths).at(folder), inner)
        dossier = collector.dossier(own.declarations, files=files)
        self._add(folder, (dossier.documents or dossier.declarations)[0].source, dossier)
        spare = (path for path, name in zip(paths, inner, strict=True) if files.spare(name) not in (None, "odd"))
        return list(filter(self._files.spare, spare))

    def _add_files(self, paths: list[str]) -> None:
        found: dict[str, list[Bundled]] = {}
        own = self._ownership.licence_of([]) if paths else None
        for inspection in self._rest.inspect(list(batches(self.site.tree, paths)), own):
            for entry in filter(self._is_somebody_elses, inspection.bundled):
                found.setdefault(entry.source.partition("!/")[0], []).append(entry)
        for path in (path for path in found if self._use.of(path).is_used):
            known = {entry.licence: entry for entry in reversed(found[path]) if entry.licence != UNREAD}
            if known:
                folder, name = posixpath.split(path)
                declared = tuple(
                    Declaration("expression", licence, _cited(known[licence])) for licence in sorted(known)
                )
                self._add(path, path, Dossier(declared, contents=PackageFiles(self.site.tree.at(folder), [name])))
            else:
                self.unread.append((path, f"it could not be read whole: {found[path][0].note}"))

    def _is_somebody_elses(self, entry: Bundled) -> bool:
        """Closed wording in a header is the company's own. A parser that Bison wrote is the company's too."""
        if entry.kind not in ("code", "library"):
            return False
        if entry.licence == UNREAD or (entry.components and "!/" not in entry.source):
            return True
        licence = parse(entry.licence)
        # A README or a stray manifest beside a pasted file does not make it the repository's own.
        above = list(upwards(posixpath.dirname(entry.source.partition("!/")[0])))
        owners = [one for one in above if self._is_project(one) or one in self.graph]
        ours = self._ownership.licence_of(above if self._is_product else owners)
        binding = [
            term
            for term in terms(licence)
            if not term.exception or categories.binds_the_package(term, links_statically=True)
        ]
        return any(map(self._is_denied, binding)) and not repeats(licence, ours)

    def _add(self, path: str, file: str, dossier: Dossier) -> None:
        self.graph[path] = Entry(path, None, file, unpublished=True)
        self._dossiers[path] = dossier

    def evidence(self, item: Item) -> list[Dossier]:
        return [self._dossiers[item.name]]

    def is_on_disk(self, item: Item) -> bool:
        return True

    def remedy(self, item: Item) -> str:
        raise AssertionError("a committed file is never missing")


def _cited(entry: Bundled) -> str:
    return (
        f"{entry.source}:{entry.line}" if entry.line else entry.source + f" ({entry.component})" * bool(entry.component)
    )
