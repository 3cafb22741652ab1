"""The repository's files, as inspection and the search for references see them."""

import posixpath
import re
import zlib
from collections.abc import Collection, Iterator, Sequence

from licencegate.evidence import file_names
from licencegate.evidence.file_names import Form, Spare
from licencegate.evidence.listing import PackageFiles
from licencegate.files.tree import Place, Tree, join

_SETTINGS, _TESTS = file_names.pattern("own-settings"), file_names.pattern("own-test")
_HOME = re.compile(r"^(?:srv|opt|home|usr/src|var/www)/[^/]+/")
_FOLDERS_IN_A_BATCH = 64
_LARGEST_BATCH = 2000


class RepositoryFiles(PackageFiles):
    usual_use = "it is committed to the repository"

    def spare(self, path: str) -> Spare | None:
        found = super().spare(path)
        # A repository may keep all that it vendors in `contrib`, where a package would keep its extras.
        if found == "tool" and self.form(path) == "c" and file_names.vendored_part(path) is None:
            found = file_names.spare(posixpath.basename(path), "c")
        return found or ("build" if _SETTINGS.search(path) else "test" if _TESTS.search(path) else None)


class VendoredFiles(PackageFiles):
    """One folder's, whose scripts and tools are presumed unused as they are where a package vendors it."""

    def spare(self, path: str) -> Spare | None:
        return file_names.spare(f"vendor/{path}", self.form(path))


class ProductFiles(PackageFiles):
    """A built product runs programs from `build` and from hidden folders, and its programs have no extension."""

    usual_use = "it is in the image"

    def __init__(self, place: Place, paths: Sequence[str], programs: Collection[str], homes: Collection[str]) -> None:
        super().__init__(place, paths)
        self._programs = programs
        self._homes = sorted((f"{home}/" for home in homes), key=len, reverse=True)

    def form(self, path: str) -> Form:
        return "binary" if join(self.place.path, path) in self._programs else super().form(path)

    def spare(self, path: str) -> Spare | None:
        """An application or a user may be called `demo`, so only the names below its folder count."""
        home = next(filter(path.startswith, self._homes), "")
        found = file_names.spare(min(path.removeprefix(home), _HOME.sub("", path), key=len), self.form(path))
        return found if found in ("test", "example", "docs") or self.form(path) != "binary" else None


class Batch(PackageFiles):
    """Files that are inspected and cached together. Only the whole repository shows which of them are in use."""

    usual_use = ""
    is_one_work = False

    def spare(self, path: str) -> None:
        return None


def batches(tree: Tree, paths: Sequence[str]) -> Iterator[Batch]:
    """Where one ends depends on a folder's name, so that a new file changes only its own batch."""
    batch: list[str] = []
    last = None
    for path in paths:
        folder = path[: path.rfind("/") + 1]
        is_end = folder != last and zlib.crc32(folder.encode("utf-8", "replace")) % _FOLDERS_IN_A_BATCH == 0
        if batch and (is_end or len(batch) >= _LARGEST_BATCH):
            yield Batch(tree.quickest_for(batch).at(""), batch)
            batch = []
        batch.append(path)
        last = folder
    if batch:
        yield Batch(tree.quickest_for(batch).at(""), batch)


def upwards(folder: str) -> Iterator[str]:
    while folder:
        yield folder
        folder = posixpath.dirname(folder)
