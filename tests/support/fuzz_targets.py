"""What the fuzzer feeds: one file of a small repository, which is then scanned whole."""

import contextlib
import shutil
from pathlib import Path

from licencegate import GateError
from licencegate.evidence.readme import licence_section
from licencegate.files.parsing import text_of
from licencegate.host import Host
from licencegate.licences.conclusion import conclude
from licencegate.licences.dossier import Declaration, Dossier
from licencegate.licences.expression import parse
from licencegate.reports.check import json as json_report
from licencegate.reports.check import text
from licencegate.scan import scan
from licencegate.scan.options import Options
from licencegate.scan.readings import Readings
from tests.licences.texts.samples import BSD_3, MIT
from tests.support.repository import SITE, write

FIXTURES = Path(__file__).parent.parent / "fixtures"
FINDS = FIXTURES / "fuzz"

# Target: the conformance fixture, the file in it, and that file's content where the fixture has none.
FILES = {
    "yarn-classic": ("yarn-classic", "yarn.lock", None),
    "yarn-berry": ("yarn-berry", "yarn.lock", None),
    "pnpm": ("pnpm-v9", "pnpm-lock.yaml", None),
    "bun": ("bun", "bun.lock", None),
    "requirements": ("requirements", "requirements.txt", None),
    "poetry": ("poetry-v2.1", "poetry.lock", None),
    "pylock": ("pylock-pdm", "pylock.toml", None),
    "go-mod": ("go-vendor", "go.mod", None),
    "go-vendor": ("go-vendor", "vendor/modules.txt", None),
    "go-source": ("go-vendor", "main.go", None),
    "gitignore": ("npm-v3", ".gitignore", "/packages/**\n!m[a-z]*/\n"),
    "policy": ("npm-v3", "licencegate.toml", 'allow = ["MIT WITH LLVM-exception"]\n[components.a]\npath = "."\n'),
    "metadata": (
        "requirements",
        f"{SITE}/a-1.dist-info/METADATA",
        "Name: a\nVersion: 1\nLicense: BSD\nLicense-File: x\nRequires-Dist: b[c] (>=1); extra == 'd'\n\n# License\nMIT",
    ),
}
TEXTS = {
    "declaration": ["(MIT OR GPL-2.0+ WITH Classpath-exception-2.0) AND BSD (3 clause), Apache 2/ISC or later"],
    "text": [MIT, BSD_3 + "Not for sale.", "## License\n[![a](b)](c) Either the GPL, version 2 or later, or the MPL."],
}
TARGETS = [*FILES, *TEXTS]


def seeds(target):
    if target in TEXTS:
        return [seed.encode() for seed in TEXTS[target]]
    fixture, name, content = FILES[target]
    return [content.encode() if content else (FIXTURES / "conformance" / fixture / name).read_bytes()]


def run(target, data, scratch):
    """Gives the licences that were concluded, each checked to be an expression; None if the input was refused."""
    with contextlib.suppress(GateError):
        found = _scan(target, data, scratch / "repository") if target in FILES else _read(target, data)
        return [parse(licence) for licence in found if licence]
    return None


def _read(target, data):
    if target == "text":
        return [Readings(None)(content).licence for content in (data, (licence_section(text_of(data)) or "").encode())]
    licence = conclude([Dossier((Declaration("field", text_of(data), "manifest"),))], Readings(None)).licence
    return [licence and str(licence)]


def _scan(target, data, root):
    fixture, name, _ = FILES[target]
    if not root.exists():
        shutil.copytree(FIXTURES / "conformance" / fixture, root)
        write(root, {".venv/pyvenv.cfg": ""} if fixture.startswith(("req", "po", "py")) else {})
    report = scan(Options(str(write(root, {name: data})), cache=False), Host.current())
    assert text.render(report) and json_report.render(report)
    return [package.licence for package in report.packages]
