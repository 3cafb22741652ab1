"""The files of one package."""

from collections.abc import Sequence

from licencegate.files.tree import Place


class Contents:
    def __init__(self, place: Place, paths: Sequence[str]) -> None:
        self.place = place
        self.paths = paths
        """From that folder."""
