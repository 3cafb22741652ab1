"""An SBOM, as the registry knows it."""

from collections.abc import Sequence

from licencegate.ecosystems.ecosystem import Ecosystem
from licencegate.ecosystems.interface import Site, Survey
from licencegate.files.parsing import text_of


class Sbom(Ecosystem):
    name, title = "sbom", "SBOM"
    configured_by = "sbom"
    file_kind = "a CycloneDX or SPDX document in JSON"

    def __init__(self, others: Sequence[Ecosystem]) -> None:
        self._others = others

    def survey(self, site: Site) -> Survey:
        from licencegate.ecosystems.sbom.survey import SbomSurvey

        return SbomSurvey(site, self._others)

    def survey_file(self, site: Site, path: str) -> Survey:
        from licencegate.ecosystems.sbom.survey import SbomSurvey

        return SbomSurvey(site, self._others, path)

    def is_its_file(self, start: bytes) -> bool:
        """The key that names the format can be anywhere in the file."""
        return text_of(start).lstrip().startswith("{")
