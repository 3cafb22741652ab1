"""Conda's own records: `conda-meta/*.json` and `environment.yml`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from licencegate.dossier import Declaration, Dossier
from licencegate.files.parsing import array, load_json, load_yaml, shape_of, string
from licencegate.files.tree import DiskTree, join
from licencegate.naming import python_name

_DISTRIBUTION = re.compile(r"(?:lib/python[^/]+/|Lib/|)site-packages/([^/]+\.(?:dist|egg)-info)(?:/.*)?")


class CondaPackage(NamedTuple):
    name: str
    version: str
    source: str
    dossier: Dossier
    depends: tuple[str, ...]
    distributions: frozenset[str]
    """The metadata folders of the Python distributions that it installed."""


def conda_name(specification: str) -> str:
    return python_name(re.split(r"[\s=<>!~\[]", specification.strip().rpartition("::")[2])[0])


def conda_packages(root: str, label: str) -> Iterator[CondaPackage]:
    tree = DiskTree(root)
    for name in tree.listing("conda-meta").files:
        if name.endswith(".json"):
            source = join(label, f"conda-meta/{name}")
            record = load_json(tree.read(f"conda-meta/{name}") or b"", source)
            with shape_of(source):
                licence = record.get("license")
                files = (path for path in array(record.get("files")) if "-info" in path)
                package = CondaPackage(
                    python_name(record["name"]),
                    string(record["version"]),
                    source,
                    Dossier((Declaration("field", string(licence), source),) if licence else ()),
                    tuple(conda_name(found) for found in array(record.get("depends")) if not found.startswith("__")),
                    frozenset(match[1] for path in files if (match := _DISTRIBUTION.fullmatch(path))),
                )
            yield package


def read_environment_file(content: bytes, file: str) -> tuple[list[str], list[str]]:
    """The conda packages that it names, and the lines of its `pip` list."""
    names: list[str] = []
    lines: list[str] = []
    with shape_of(file):
        for document in load_yaml(content, file):
            for item in array(document.get("dependencies") or None):
                if isinstance(item, dict):
                    lines += map(string, array(item.get("pip") or None))
                else:
                    names.append(conda_name(item))
    return names, lines
