"""What the manifest of a vendored package declares."""

import contextlib
import re
from collections.abc import Iterator
from typing import Any

from licencegate.errors import GateError
from licencegate.evidence import file_names
from licencegate.evidence.stated import in_bundle_header
from licencegate.files.parsing import load_json, load_toml, strings_in, text_of
from licencegate.licences import spdx
from licencegate.licences.expression import Expression, all_of, any_of, terms
from licencegate.licences.names import normalise

_IN_POM = re.compile(r"<license>(?:\s*+<(?!name)\w+>[^<]*+</\w+>)*+\s*+<name>([^<]*+)<")


def is_of_a_jar(path: str) -> bool:
    """Its manifest, or a POM. Maven packs one for the jar itself, and for each library that is shaded into it."""
    return path == "META-INF/MANIFEST.MF" or (path.startswith("META-INF/maven/") and path.endswith("/pom.xml"))


def declared_in(name: str, content: bytes) -> Expression | None:
    """A package's own sub-projects are often called unlicensed, which says only that they are not published."""
    if b"icense" not in content:
        return None
    with contextlib.suppress(GateError):  # Test data and templates hold broken ones.
        if name in ("pom.xml", "MANIFEST.MF"):
            found = list(_in_a_jar(name, text_of(content)))
            # A jar's wording is too loose to show that other terms are not open source.
            return any_of(found) if any(spdx.is_gnu(term.licence) for one in found for term in terms(one)) else None
        kind = file_names.MANIFESTS[name.lower()]
        if kind == "headers":
            return _in_headers(text_of(content))
        document = (load_json if kind == "json" else load_toml)(content, name)
        for table in [document] if kind == "json" else _tables(document):
            value = table.get("license") or table.get("licenses")
            if found := _known(value if isinstance(value, list) else [value]):
                return any_of(found)
            if found := _known([one for one in strings_in(table.get("classifiers")) if "License ::" in one]):
                return all_of(found)
    return None


def _in_a_jar(name: str, text: str) -> Iterator[Expression]:
    if name == "pom.xml":
        yield from _known(_IN_POM.findall(re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", text)))
    for header in re.findall(r"(?m)^Bundle-License: (.*)", re.sub(r"\r?\n ", "", text)):
        yield from _known([one.spelt for one in in_bundle_header(header.strip())])


def _tables(document: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for keys in (["package"], ["project"], ["tool", "poetry"], ["workspace", "package"]):
        table: Any = document
        for key in keys:
            table = table.get(key) if isinstance(table, dict) else None
        yield from [table] if isinstance(table, dict) else ()


def _in_headers(text: str) -> Expression | None:
    lines = [line.partition(":") for line in text.replace("\r", "").partition("\n\n")[0].split("\n")]
    for wanted in ("license-expression", "license", "classifier"):
        values = [value for key, _, value in lines if key.lower() == wanted]
        if found := _known([value for value in values if wanted != "classifier" or "License ::" in value]):
            return all_of(found)
    return None


def _known(values: list[Any]) -> list[Expression]:
    names = (value.get("type") or value.get("text") if isinstance(value, dict) else value for value in values)
    found = (normalise(name.strip()) for name in names if isinstance(name, str))
    return [
        licence
        for licence in found
        if licence and any(spdx.is_identified(t.licence) and t.licence != spdx.PROPRIETARY for t in terms(licence))
    ]
