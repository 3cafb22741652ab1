"""Which of a distribution's files are in use: its public modules, its scripts, and what those import."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from licencegate.evidence import file_names
from licencegate.evidence.file_names import Spare
from licencegate.evidence.listing import PackageFiles, Start
from licencegate.files.tree import Place, join

_INSTALLED_AS = re.compile(r"[^/]*\.data/[^/]*/")
"""A wheel keeps its commands in `NAME.data/scripts`, and may keep its modules in `NAME.data/purelib`."""
_MAY_BE_NO_TEST = re.compile(r"(?:.*/)?(?!test)\w+_tests?\.py")
_SIGN_OF_A_TEST = re.compile(rb"(?i)def test|(?:unit|py|doc|absl)test|testcase|\.testing\b")
_ENTRY_POINT = re.compile(rb"=\s*([\w.]+)")


class DistributionFiles(PackageFiles):
    usual_use = "it is a public module, a script or a library of the package"

    def __init__(self, place: Place, paths: Sequence[str], name: str, info: str) -> None:
        super().__init__(place, paths)
        self._name = name
        self._entry_points = join(info, "entry_points.txt")

    def spare(self, path: str) -> Spare | None:
        top, _, rest = (installed := _INSTALLED_AS.sub("", path, count=1)).partition("/")
        if top in self._tops and not rest:
            return None
        inner, form = rest if top in self._tops else installed, self.form(path)
        found = file_names.spare(inner, form)
        if found and form == "py" and (plain := self._as_a_module(path, inner, found)):
            return file_names.spare(plain, form)
        return found

    def _as_a_module(self, path: str, inner: str, found: Spare | None) -> str | None:
        """For a public module whose name misleads, a path that does not."""
        folders = inner.split("/")[:-1]
        if found == "tool" and f"{path.rpartition('/')[0]}/__init__.py" in self.forms:
            return "/".join([*(name for name in folders if name.lower() not in file_names.folders("tool")), "a.py"])
        # A statistical test has such a name, and defines things without testing any.
        plain = "/".join([*folders, "a.py"])
        text = self.text(path) if _MAY_BE_NO_TEST.fullmatch(inner) and not file_names.spare(plain, "py") else b""
        return plain if re.search(rb"(?m)^(?:def|class) ", text) and not _SIGN_OF_A_TEST.search(text) else None

    @cached_property
    def _tops(self) -> set[str]:
        """The top-level modules that are the product, whatever they are called. Some wheels ship `tests` beside it."""
        modules = [path for path in self.of_form("py", "binary") if not path.startswith("../")]
        tops = {path.partition("/")[0] for path in modules}
        if any(not file_names.spare(path, self.forms[path]) for path in modules):
            return {top for top in tops if top.lower().partition(".")[0] == self._name.replace("-", "_")}
        return tops

    def starts(self) -> Iterator[Start]:
        from licencegate.evidence.use.modules import Modules

        modules = Modules(self)
        for name in _ENTRY_POINT.findall(self.text(self._entry_points)):
            yield from (Start(path, "entry_points.txt") for path in modules.of(os.fsdecode(name).split(".")))
        # Python runs the imports in such a file whenever it starts.
        yield from (Start(path, "") for path in self.of_form("odd") if path.endswith(".pth") and "/" not in path)
        tops = (path for path in self.by_name.get("__init__.py", ()) if path.count("/") == 1)
        yield from (Start(path, "") for path in tops if not self.spare(path))
