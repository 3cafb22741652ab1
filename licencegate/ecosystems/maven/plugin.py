"""Maven, Gradle and jars, as the registry knows them."""

import os
from collections.abc import Collection

from licencegate.ecosystems.ecosystem import Ecosystem, FetcherClass, purl
from licencegate.ecosystems.interface import Site, Survey
from licencegate.ecosystems.witness import Witness
from licencegate.files.tree import Listing


class Maven(Ecosystem):
    name, title, purl_type = "maven", "Maven", "maven"
    markers = (("lockfile", r"gradle\.lockfile"), ("manifest", r"pom\.xml|(?:build|settings)\.gradle(?:\.kts)?"))
    file_kind = "a jar or war"

    def survey(self, site: Site) -> Survey:
        from licencegate.ecosystems.maven.builds import Builds

        return Builds(site)

    def survey_file(self, site: Site, path: str) -> Survey:
        from licencegate.ecosystems.maven.packed import PackedSurvey

        return PackedSurvey(site, products=[site.disk.at(path, os.path.basename(path))])

    def fetcher(self) -> FetcherClass:
        from licencegate.ecosystems.maven.fetch import MavenFetcher

        return MavenFetcher

    def witness(self, site: Site) -> Witness:
        from licencegate.ecosystems.maven.witness import MavenWitness

        return MavenWitness(site)

    def is_its_file(self, start: bytes) -> bool:
        """Spring Boot can put a shell script before a jar, so that it runs as a program."""
        return start.startswith(b"PK") or (start.startswith(b"#!") and b"Spring Boot" in start)

    def installed_in(self, listing: Listing) -> Collection[str]:
        """A build copies POMs into its output."""
        return ("target",) if "target" in listing.folders and listing.file("pom.xml") else ()

    def purl(self, name: str, version: str | None) -> str:
        return purl(self.purl_type, name.replace(":", "/"), version)
