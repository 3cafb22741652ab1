"""One row for each conformance fixture: what its format can say, and how to damage it."""

from types import ModuleType
from typing import NamedTuple

from tests.support.conformance import go, npm, python
from tests.support.conformance.scenario import ANOTHER_PLATFORM, TWO_VERSIONS, WORKSPACE_MEMBER, Expected


class Format(NamedTuple):
    name: str  # its folder in tests/fixtures/conformance
    ecosystem: ModuleType
    lockfile: str
    version: str | None  # a pattern whose group is the format's version number
    edge: str | None  # a pattern for an edge to NAME; None where the format has no edges to rely on
    flags_dev: bool = False  # each entry says whether it is dev-only
    flags_platform: bool = True
    cannot_express: tuple[str, ...] = ()

    @property
    def expected(self) -> list[Expected]:
        return [package for package in self.ecosystem.EXPECTED if package.scenario not in self.cannot_express]

    @property
    def tells_dev(self) -> bool:
        return self.flags_dev or self.edge is not None


JSON_VERSION = r'"lockfileVersion": (\d+)'
JSON_EDGE = r'"NAME": "\^1\.0\.0",\s*'
PNPM_VERSION = r"lockfileVersion: '?(\d+)"
PNPM_EDGE = r" +NAME: 1\.0\.0\n"
LOCK_VERSION = r'lock[-_]version = "(\d+)'
POETRY_EDGE = r'NAME = ">=1\.0"\n'

NPM = [
    # npm 6 has no workspaces, and does not record `os`.
    Format(
        "npm-v1",
        npm,
        "package-lock.json",
        JSON_VERSION,
        JSON_EDGE,
        flags_dev=True,
        flags_platform=False,
        cannot_express=(WORKSPACE_MEMBER,),
    ),
    Format("npm-v2", npm, "package-lock.json", JSON_VERSION, JSON_EDGE, flags_dev=True),
    Format("npm-v3", npm, "package-lock.json", JSON_VERSION, JSON_EDGE, flags_dev=True),
    Format("pnpm-v5", npm, "pnpm-lock.yaml", PNPM_VERSION, PNPM_EDGE, flags_dev=True),
    Format("pnpm-v6", npm, "pnpm-lock.yaml", PNPM_VERSION, PNPM_EDGE, flags_dev=True),
    Format("pnpm-v9", npm, "pnpm-lock.yaml", PNPM_VERSION, PNPM_EDGE),
    Format("yarn-classic", npm, "yarn.lock", r"# yarn lockfile v(\d+)", r' +NAME "\^1\.0\.0"\n', flags_platform=False),
    Format("yarn-berry", npm, "yarn.lock", r"__metadata:\n  version: (\d+)", r' +NAME: "npm:\^1\.0\.0"\n'),
    Format("bun", npm, "bun.lock", JSON_VERSION, JSON_EDGE),
]

PYTHON = [
    Format("uv", python, "uv.lock", r"\Aversion = (\d+)", r' +\{ name = "NAME" \},\n'),
    Format("poetry-v2.0", python, "poetry.lock", LOCK_VERSION, POETRY_EDGE),
    Format("poetry-v2.1", python, "poetry.lock", LOCK_VERSION, POETRY_EDGE, flags_dev=True),
    Format("pdm", python, "pdm.lock", LOCK_VERSION, r' +"NAME>=1\.0",\n', flags_dev=True),
    # Pipenv locks for one interpreter on one platform, and has no workspaces.
    Format(
        "pipenv",
        python,
        "Pipfile.lock",
        r'"pipfile-spec": (\d+)',
        None,
        flags_dev=True,
        cannot_express=(TWO_VERSIONS, ANOTHER_PLATFORM, WORKSPACE_MEMBER),
    ),
    Format("pylock-uv", python, "pylock.toml", LOCK_VERSION, None),
    Format("pylock-pdm", python, "pylock.toml", LOCK_VERSION, None, flags_dev=True),
    Format("requirements", python, "requirements.txt", None, None, flags_dev=True),
]

# Go's edges are its imports. The `go` line is no format version, and every platform's modules are judged.
GO = [
    Format(name, go, "go.mod", None, r'import _ "NAME"\n', flags_platform=False)
    for name in ("go-mod", "go-vendor", "go-work")
]

FORMATS = [*NPM, *PYTHON, *GO]
