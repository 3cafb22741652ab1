"""The repository's own files, as the registry knows them."""

from licencegate.ecosystems.ecosystem import Ecosystem, purl
from licencegate.ecosystems.interface import Site, Survey


class Source(Ecosystem):
    name, title = "source", "vendored source"
    takes_the_rest = True

    def survey(self, site: Site) -> Survey:
        from licencegate.ecosystems.source.survey import SourceSurvey

        return SourceSurvey(site)

    def purl(self, name: str, version: str | None) -> str:
        return purl("generic", name, version)
