"""Conda's own records: `conda-meta/*.json` and `environment.yml`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from licencegate.ecosystems.python.requirement import named
from licencegate.files.parsing import array, load_json, load_yaml, shape_of, string
from licencegate.files.tree import Place, join
from licencegate.licences.dossier import Declaration, Dossier

_DISTRIBUTION = re.compile(r"(?:lib/python[^/]+/|Lib/|)site-packages/([^/]+\.(?:dist|egg)-info)(?:/.*)?")


class CondaPackage(NamedTuple):
    name: str
    version: str
    source: str
    dossier: Dossier
    depends: tuple[str, ...]
    distributions: frozenset[str]
    """The metadata folders of the Python distributions that it installed."""

    def fits(self, pin: str) -> bool:
        """Conda's `=1.2` admits 1.2.3, and `=1.2.0` admits 1.2."""
        return not pin or f"{self.version}.0.0.".startswith(f"{pin}.")


def _specification(text: str) -> tuple[str, str]:
    """The normalised name, and the version or start of a version that it is pinned to, if any."""
    name, *rest = re.split(r"(?=[\s=<>!~\[])", string(text).strip().rpartition("::")[2], maxsplit=1)
    pin = re.fullmatch(r"[\s=]+(\d[\w.]*?)\.?\*?(?:[\s=].*)?", "".join(rest))
    return named(name), pin[1] if pin else ""


def _records(root: Place) -> list[Place]:
    return [root / f"conda-meta/{name}" for name in (root / "conda-meta").listing().files if name.endswith(".json")]


def conda_packages(root: Place) -> Iterator[CondaPackage]:
    for file in _records(root):
        source = file.name
        record = load_json(file.read() or b"", source)
        with shape_of(source):
            licence = record.get("license")
            files = (path for path in array(record.get("files")) if "-info" in path)
            package = CondaPackage(
                string(record["name"]) or source,
                string(record["version"]),
                source,
                Dossier((Declaration("field", string(licence), source),) if licence else ()),
                tuple(_specification(found)[0] for found in array(record.get("depends")) if not found.startswith("__")),
                frozenset(match[1] for path in files if (match := _DISTRIBUTION.fullmatch(path))),
            )
        yield package


def conda_files(root: Place) -> Iterator[str]:
    """All that its packages installed, from the top of its tree."""
    for file in _records(root):
        with shape_of(file.name):
            listed = array(load_json(file.read() or b"", file.name).get("files"))
            yield from (join(root.path, string(path)) for path in listed)


def read_environment_file(content: bytes, file: str) -> tuple[dict[str, str], list[str]]:
    """The conda packages that it names, each with its pin, and the lines of its `pip` list."""
    pins: dict[str, str] = {}
    lines: list[str] = []
    with shape_of(file):
        for document in load_yaml(content, file):
            for item in array(document.get("dependencies") or None):
                if isinstance(item, dict):
                    lines += map(string, array(item.get("pip") or None))
                else:
                    pins.update([_specification(item)])
    return pins, lines
