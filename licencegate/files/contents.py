"""The files of one package."""

from collections.abc import Sequence
from typing import NamedTuple

from licencegate.files.tree import Place


class Contents(NamedTuple):
    place: Place
    paths: Sequence[str]
    """From the folder."""
    compiled: bool = False
    """The paths are exactly what is built into the product, so none is a test or an example."""
