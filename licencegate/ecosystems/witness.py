"""What an ecosystem that the gate reads can add to an SBOM's word."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence

from licencegate.ecosystems.graph import Entry
from licencegate.licences.dossier import Declaration, Dossier


class Witness(ABC):
    lists_are_choices = False
    """Several licences of one package are a choice."""

    @abstractmethod
    def project(self) -> tuple[Collection[str], Sequence[Entry]]:
        """The folders of the project that the SBOM stands in for, and what that names to ship with it."""

    @abstractmethod
    def evidence(self, name: str, version: str | None, purl: str, stated: Sequence[Declaration]) -> list[Dossier]:
        """From the package's own files, held against what the SBOM states. None if they are not here."""
