"""Go, as the registry knows it."""

import os
import re
import shlex
from collections.abc import Collection, Iterator, Sequence

from licencegate.ecosystems.ecosystem import Ecosystem, FetcherClass, Mark, Runtime
from licencegate.ecosystems.interface import Loose, Site, Survey
from licencegate.errors import GateError
from licencegate.evidence.about import web_address
from licencegate.files.parsing import text_of
from licencegate.files.tree import Listing, Tree, join
from licencegate.host import Host
from licencegate.model import Package

_FORGES = ("github.com", "bitbucket.org", "codeberg.org")
"""Hosts with no page at the path of a module that is below the top of its repository."""


class Go(Ecosystem):
    name, title, purl_type = "go", "Go", "golang"
    markers = (("lockfile", r"go\.work"), ("manifest", r"go\.mod"), ("unsupported", r"gopkg\.lock|glide\.lock"))
    install_folders = ("vendor", "testdata")
    links_statically = goes_first = True
    file_kind = "a Go program that records its modules"

    def survey(self, site: Site) -> Survey:
        from licencegate.ecosystems.go.survey import GoSurvey

        return GoSurvey(site)

    def survey_file(self, site: Site, path: str) -> Survey:
        from licencegate.ecosystems.go.binary import BinarySurvey

        survey = BinarySurvey(site, site.disk.at(path, os.path.basename(path)))
        if not survey.is_component:
            raise GateError(f"{path} is neither a folder nor {self.file_kind}")
        return survey

    def survey_built(self, site: Site, loose: Loose) -> Iterator[tuple[str, Survey]]:
        for program in loose.programs:
            from licencegate.ecosystems.go.binary import BinarySurvey

            if (survey := BinarySurvey(site, program, is_product=False)).is_component:
                yield program.path, survey

    def copied_into(self, tree: Tree, vendor: str, beside: Listing) -> Collection[str]:
        listed = tree.read(f"{vendor}/modules.txt") if beside.file("go.mod") or beside.file("go.work") else None
        return [join(vendor, module) for module in re.findall(r"(?m)^# (\S+)", text_of(listed or b""))]

    def fetcher(self) -> FetcherClass:
        from licencegate.ecosystems.go.fetch import GoFetcher

        return GoFetcher

    def is_its_file(self, start: bytes) -> bool:
        is_zip_or_script = start.startswith((b"PK", b"#!"))
        return (b"\0" in start or b"\xff Go buildinf:" in start) and not is_zip_or_script

    def further_mark(self, tree: Tree, folder: str, listing: Listing) -> Mark | None:
        is_locked = "go.sum" in listing.files or "vendor" in listing.folders
        return "lockfile" if is_locked and listing.file("go.mod") else None

    def settle(self, tree: Tree, found: dict[str, bool]) -> dict[str, bool]:
        """A workspace's member has its own go.sum, which does not make it a separate component."""
        works = tuple(f"{folder}/".lstrip("/") for folder in found if tree.listing(folder).file("go.work"))
        return {folder: is_alone and not folder.startswith(works) for folder, is_alone in found.items()}

    def address(self, name: str) -> str | None:
        parts = name.split("/")
        return web_address("https://" + "/".join(parts[:3] if parts[0] in _FORGES else parts))

    def runtime(self, host: Host) -> Runtime:
        from licencegate.ecosystems.go.standard_library import standard_library

        return standard_library(host)

    def gap_in_base(self, path: str, absent: Sequence[Package]) -> str | None:
        command = shlex.join(["go", "mod", "download", *(f"{found.name}@{found.version}" for found in absent)])
        return f"what the old Go modules of {path} imported is not known here; to compare it, run: {command}"
