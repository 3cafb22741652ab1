"""Bounds on the inspection of one package. They count bytes, not seconds, so that every machine gets one result."""

from licencegate.limits import MEBIBYTE

SOURCE_BYTES = 192 * MEBIBYTE
"""What is read of one source file or bundle."""

BINARY_BYTES = 2048 * MEBIBYTE
"""What is searched of one library, program or wasm file, once it is unpacked."""

PACKAGE_BYTES = 8192 * MEBIBYTE
"""What is read of all the files of one package."""

FILE_COMMENTS = 50_000
"""Places in one file that are read closely. A long comment counts as several."""

PACKAGE_COMMENTS = 500_000

PIECE_BYTES = MEBIBYTE
"""How much of a binary is in memory at a time."""


class Exhausted(Exception):
    """A bound stopped the reading of a file."""


class Allowance:
    """What is left for a package, and for the file in hand."""

    def __init__(self) -> None:
        self._bytes = self.comments = 0
        self.next_file()

    def next_file(self) -> None:
        self._most_bytes = min(self._bytes + BINARY_BYTES, PACKAGE_BYTES)
        self._most_comments = min(self.comments + FILE_COMMENTS, PACKAGE_COMMENTS)

    def spend(self, size: int = 0, comments: int = 0) -> None:
        self._bytes += size
        self.comments += comments
        if self._bytes > self._most_bytes or (comments and self.comments > self._most_comments):
            raise Exhausted

    def spend_on_package(self, size: int) -> None:
        """For unpacking an archive, whose files each have an allowance of their own."""
        self._bytes += size
        self.next_file()
        self.spend()
