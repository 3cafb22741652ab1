"""What the readers of package databases give."""

from collections.abc import Sequence
from typing import NamedTuple


class SystemPackage(NamedTuple):
    kind: str
    """Its purl's type."""
    name: str
    version: str | None
    record: str
    """The file that says that it is installed."""
    files: Sequence[str] = ()
    """As the database spells them, which may be through links."""
    licence: str = ""
    texts: Sequence[str] = ()
    """Where its licence files may be."""
    machine: str = ""
    source: str | None = None
    """The name and version of the source package that it was built from."""
    url: str | None = None
    supplier: str | None = None
