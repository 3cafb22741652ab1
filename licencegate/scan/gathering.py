"""What is known of each package before any policy judges it. A second policy is handed what the first one gathered."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from licencegate import limits
from licencegate.ecosystems.interface import Survey
from licencegate.ecosystems.walk import Item
from licencegate.files.tree import too_large
from licencegate.licences.conclusion import Conclusion, conclude, texts_of
from licencegate.licences.dossier import Dossier
from licencegate.model import Inspection
from licencegate.scan.components import Inventory
from licencegate.scan.inspections import Inspections
from licencegate.scan.readings import Readings


@dataclass(slots=True)
class Facts:
    copies: list[Dossier]
    """One for each copy of the package; none if there is no evidence here."""
    reviewed: tuple[str, ...] | None = None
    """The policy's `reviewed` that `conclusion` rests on."""
    conclusion: Conclusion | None = None
    inspected: Sequence[Inspection] | None = None
    """None until a policy judges the package's scope."""


class Gatherer:
    """It keeps the facts of one survey at a time, so that a scan holds the texts of only one."""

    def __init__(self, readings: Readings, inspections: Inspections) -> None:
        self._readings = readings
        self._inspections = inspections
        self._survey: Survey | None = None
        self._known: dict[Hashable, Facts] = {}
        self._bytes_held = 0

    def facts(self, one: Inventory) -> list[Facts]:
        """For each of its items."""
        if one.survey is not self._survey:
            self._survey, self._known, self._bytes_held = one.survey, {}, 0
            self._readings.forget_texts()
        found = [self._of(one, item) for item in one.items]
        due = [facts for facts in found if facts.copies and facts.reviewed != one.rules.reviewed]
        self._readings.prepare(text for facts in due for copy in facts.copies for text in texts_of(copy))
        for facts in due:
            conclusion = conclude(facts.copies, self._readings, one.rules.reviewed)
            inspected = facts.inspected if conclusion == facts.conclusion else None
            facts.reviewed, facts.conclusion, facts.inspected = one.rules.reviewed, conclusion, inspected
        judged = (facts for item, facts in zip(one.items, found, strict=True) if item.scope in one.rules.scopes)
        self._inspect([facts for facts in judged if facts.inspected is None])
        return found

    def _of(self, one: Inventory, item: Item) -> Facts:
        # Which of a package's files count can depend on the entries that a component reaches.
        key = item.here, *item.scopes.items()
        if key not in self._known:
            self._known[key] = Facts(copies := one.survey.evidence(item))
            self._bytes_held += sum(len(document.content) for copy in copies for document in copy.documents)
            if self._bytes_held > limits.COMPONENT_LICENCE_BYTES:
                raise too_large(f"the licence text in the component {one.name}", limits.COMPONENT_LICENCE_BYTES)
        return self._known[key]

    def _inspect(self, due: list[Facts]) -> None:
        found = self._inspections.of_packages([one.copies for one in due], [one.conclusion for one in due])
        for facts, inspected in zip(due, found, strict=True):
            facts.inspected = inspected
