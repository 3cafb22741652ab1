"""apk's database: a paragraph for each package, and a letter for each field."""

import os
from collections.abc import Iterator

from licencegate.ecosystems.system.packages import SystemPackage
from licencegate.errors import GateError
from licencegate.evidence.collector import licence_files
from licencegate.files.tree import Tree, join


def read(tree: Tree, file: str) -> Iterator[SystemPackage]:
    text = os.fsdecode(tree.read(file) or b"").replace("\r\n", "\n")
    for paragraph in filter(str.strip, text.split("\n\n")):
        fields: dict[str, str] = {}
        files = []
        for letter, _, value in (line.partition(":") for line in paragraph.splitlines()):
            fields[letter] = value
            if letter == "R":
                files.append(join(fields.get("F", ""), value))
        name, version = fields.get("P"), fields.get("V")
        if not (name and version):
            raise GateError("one of its entries has no name or no version")
        texts = [path for path in files if path.startswith("usr/share/licenses/")]
        yield SystemPackage(
            *("apk", name, version, file, files, fields.get("L", "")),
            texts=texts or [path for path, _ in licence_files(files) if path.startswith("usr/share/doc/")],
            machine=fields.get("A", ""),
            source=f"{fields.get('o') or name} {version}",
            url=fields.get("U"),
            supplier=fields.get("m", "").partition("<")[0].strip() or None,
        )
