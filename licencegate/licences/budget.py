"""The bound on the work of reading one text."""

from licencegate.licences.dossier import TooIrregular


class Budget:
    """It counts steps and not seconds, so the outcome is the same on every machine."""

    STEPS = 6_000_000

    def __init__(self) -> None:
        self.spent = 0

    def spend(self, steps: int) -> None:
        self.spent += steps
        if self.spent > self.STEPS:
            raise TooIrregular("this licence text is too long and too irregular to read")
