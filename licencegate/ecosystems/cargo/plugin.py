"""Cargo, as the registry knows it."""

import shlex
from collections.abc import Collection, Iterator, Sequence

from licencegate.ecosystems.ecosystem import Ecosystem, FetcherClass
from licencegate.ecosystems.interface import Loose, Site, Survey
from licencegate.files.tree import Listing
from licencegate.model import Package

# Cargo leaves one of these in its `target` folder and in its home folder, whatever their names.
_TRACES = (".rustc_info.json", ".package-cache")


class Cargo(Ecosystem):
    name, title, purl_type = "cargo", "Cargo", "cargo"
    markers = (("lockfile", r"cargo\.lock"), ("manifest", r"cargo\.toml"))
    links_statically = goes_first = True

    def survey(self, site: Site) -> Survey:
        from licencegate.ecosystems.cargo.survey import CargoSurvey

        return CargoSurvey(site)

    def survey_built(self, site: Site, loose: Loose) -> Iterator[tuple[str, Survey]]:
        for program in loose.programs:
            from licencegate.ecosystems.cargo.program import ProgramSurvey, is_built_by_rust, recorded_crates

            if (record := recorded_crates(program)) or is_built_by_rust(program):
                yield program.path, ProgramSurvey(site, program, record)

    def fetcher(self) -> FetcherClass:
        from licencegate.ecosystems.cargo.fetch import CargoFetcher

        return CargoFetcher

    def installed_in(self, listing: Listing) -> Collection[str]:
        return listing.folders if any(name in listing.files for name in _TRACES) else ()

    def is_vendored(self, listing: Listing) -> bool:
        return ".cargo-checksum.json" in listing.files and "Cargo.toml" in listing.files

    def gap_in_base(self, path: str, absent: Sequence[Package]) -> str | None:
        command = " && ".join(shlex.join(["cargo", "info", f"{found.name}@{found.version}"]) for found in absent)
        return f"what the old crates of {path} needed only to build is not known here; to compare it, run: {command}"
