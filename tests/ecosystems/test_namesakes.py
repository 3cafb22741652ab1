"""`fetch` records the package that the real package manager takes, or refuses. It never records the namesake.

Two registries on loopback have a package of one name and version. In a set-up, `<PRIVATE>` and `<PUBLIC>` are their
addresses, `<TOP>` is the test's folder, and the project is `app` in it.
"""

import json
import os
import subprocess
import sys
from typing import NamedTuple

import pytest

from tests.reports.built_tools import built
from tests.support.fetching import fetch, recorded
from tests.support.registries.cargo import CargoRegistry, crate_files
from tests.support.registries.npm import NpmRegistry
from tests.support.registries.python import PythonIndex
from tests.support.registries.server import Registry
from tests.support.repository import packages, write
from tests.support.tools import need

LICENCES = {"PRIVATE": "GPL-3.0-only", "PUBLIC": "MIT"}
COMMANDS = {
    "npm": "install --package-lock-only --no-audit",
    "pnpm": "install --lockfile-only",
    "yarn": "install --mode=update-lockfile",
    "pip": "install --dry-run --ignore-installed --report=- --disable-pip-version-check --requirement=requirements.txt",
    "uv": "pip compile --generate-hashes --no-cache requirements.txt",
    "poetry": "lock --no-cache",
    "pdm": "lock",
    "cargo": "fetch",
}
LOCKFILES = ("package-lock.json", "pnpm-lock.yaml", "yarn.lock", "poetry.lock", "pdm.lock", "Cargo.lock")


class SetUp(NamedTuple):
    tool: str
    files: dict
    variables: dict = {}  # noqa: RUF012
    named: tuple = ()
    """What the refusal names. With nothing here, `fetch` needs no flag."""
    is_locked: bool = True
    member: str = ""
    """The folder of the workspace that is scanned alone."""


def yarn(settings):
    return {"app/.yarnrc.yml": f"unsafeHttpWhitelist: [127.0.0.1]\nenableTelemetry: false\n{settings}"}


NPM = {"app/package.json": '{"name": "app", "dependencies": {"@acme/left": "1.0.0"}}'}
MEMBER = {
    "app/package.json": '{"name": "top", "workspaces": ["web"]}',
    "app/web/package.json": NPM["app/package.json"],
    "app/pnpm-workspace.yaml": "packages: [web]",
}
USERS_NPM = {"home/.npmrc": "registry=<PUBLIC>"}
SCOPE = "npmScopes: {acme: {npmRegistryServer: '%s'}}"
PREFIXED = {"app/package.json": NPM["app/package.json"].replace('"1.0.0', '"work:1.0.0')}
LIST = {"app/requirements.txt": "left==1.0.0"}
USERS_PIP = {"config/pip/pip.conf": "[global]\nindex-url = <PUBLIC>"}
UV_INDEX = '[[index]]\nurl = "<PRIVATE>"'
UV_DEFAULT = 'index-url = "<PUBLIC>"'
PROJECT = '[project]\nname = "app"\nversion = "1"\nrequires-python = ">=3.11"\ndependencies = ["left==1.0.0"]\n'
PDM = {"app/pyproject.toml": PROJECT}
POETRY_SOURCE = '[[tool.poetry.source]]\nname = "{}"\nurl = "<{}>"\npriority = "{}"\n'.format
PDM_SOURCE = '[[tool.pdm.source]]\nname = "{}"\nurl = "<{}>"\n'.format
CRATE = {f"app/{name}": text for name, text in crate_files("app", more='[dependencies]\nleft = "1"').items()}
REPLACED = '[source.crates-io]\nreplace-with = "our-mirror"\n'

SET_UPS = {
    "npm: one registry": SetUp("npm", NPM | {"app/.npmrc": "registry=<PRIVATE>"}, is_locked=False),
    "npm: a scope": SetUp("npm", NPM | USERS_NPM | {"app/.npmrc": "@acme:registry=<PRIVATE>"}, is_locked=False),
    "npm: a variable against a file": SetUp(
        "npm",
        NPM | {"app/.npmrc": "registry=<PUBLIC>"},
        {"NPM_CONFIG_REGISTRY": "<PRIVATE>"},
        ("NPM_CONFIG_REGISTRY", "registry in .npmrc"),
        is_locked=False,
    ),
    "npm: the lockfile says which": SetUp("npm", NPM | USERS_NPM | {"app/.npmrc": "registry=<PRIVATE>"}),
    "npm: a member": SetUp("npm", MEMBER | USERS_NPM | {"app/.npmrc": "registry=<PRIVATE>"}, member="web"),
    "pnpm: a member": SetUp("pnpm", MEMBER | USERS_NPM | {"app/.npmrc": "@acme:registry=<PRIVATE>"}, member="web"),
    "pnpm: a member, by the workspace's file": SetUp(
        "pnpm", MEMBER | {"app/pnpm-workspace.yaml": "packages: [web]\nregistry: <PRIVATE>"}, member="web"
    ),
    "pnpm: its global file": SetUp("pnpm", NPM | {"config/pnpm/config.yaml": "registry: <PRIVATE>"}),
    "pnpm: its global scope": SetUp("pnpm", NPM | USERS_NPM | {"config/pnpm/auth.ini": "@acme:registry=<PRIVATE>"}),
    "pnpm: its variable": SetUp(
        "pnpm", NPM | USERS_NPM, {"pnpm_config_registry": "<PRIVATE>"}, ("pnpm_config_registry", ".npmrc")
    ),
    "pnpm: registries by scope": SetUp(
        "pnpm", NPM | USERS_NPM | {"app/pnpm-workspace.yaml": "registries: {'@acme': '<PRIVATE>'}"}
    ),
    "pnpm: registries by address": SetUp(
        "pnpm", NPM | USERS_NPM | {"app/pnpm-workspace.yaml": "registries: {'<PRIVATE>': {scopes: ['@acme']}}"}
    ),
    "pnpm: the default by address": SetUp(
        "pnpm",
        NPM | USERS_NPM | {"app/pnpm-workspace.yaml": "registries: {'<PRIVATE>': {scopes: ['@']}}"},
        named=("registries in pnpm-workspace.yaml", ".npmrc"),
    ),
    "pnpm: a named registry": SetUp(
        "pnpm", PREFIXED | USERS_NPM | {"app/pnpm-workspace.yaml": "namedRegistries: {work: '<PRIVATE>'}"}
    ),
    "pnpm: a prefix, with no lockfile": SetUp(
        "pnpm",
        PREFIXED | USERS_NPM | {"app/pnpm-workspace.yaml": "registries: {'<PRIVATE>': {prefix: work}}"},
        is_locked=False,
    ),
    "yarn: one registry": SetUp("yarn", NPM | USERS_NPM | yarn("npmRegistryServer: <PRIVATE>")),
    "yarn: an injected file": SetUp(
        "yarn",
        NPM
        | yarn("injectEnvironmentFiles: [ci.env]\nnpmRegistryServer: '${OURS:-<PUBLIC>}'")
        | {"app/ci.env": "OURS=<PRIVATE>"},
    ),
    "yarn: an injected file against the environment": SetUp(
        "yarn",
        NPM | yarn("npmRegistryServer: '${OURS}'") | {"app/.env.yarn": "OURS=<PRIVATE>"},
        {"OURS": "<PUBLIC>"},
        ("OURS has two values",),
    ),
    "yarn: a reset of the scopes": SetUp(
        "yarn",
        NPM
        | yarn("npmRegistryServer: <PRIVATE>\nnpmScopes: {onConflict: reset}")
        | {".yarnrc.yml": SCOPE % "<PUBLIC>"},
        named=("in .yarnrc.yml", "in ../.yarnrc.yml"),
    ),
    "yarn: a reset of everything": SetUp(
        "yarn",
        NPM | yarn("onConflict: reset\nnpmRegistryServer: <PRIVATE>") | {".yarnrc.yml": SCOPE % "<PUBLIC>"},
        named=("in .yarnrc.yml", "in ../.yarnrc.yml"),
    ),
    "yarn: a variable in lower case": SetUp(
        "yarn",
        NPM | yarn("npmRegistryServer: <PUBLIC>"),
        {"yarn_npm_registry_server": "<PRIVATE>"},
        ("yarn_npm_registry_server", ".yarnrc.yml"),
    ),
    "pip: the install section": SetUp("pip", LIST | {"config/pip/pip.conf": "[install]\nindex-url = <PRIVATE>"}),
    "pip: install against global": SetUp(
        "pip",
        LIST | {"config/pip/pip.conf": "[global]\nindex-url = <PUBLIC>\n[install]\nindex_url = <PRIVATE>"},
        named=("[global] index-url", "[install] index_url"),
    ),
    "pip: a relative file": SetUp(
        "pip", LIST | {"app/ci.conf": "[global]\nindex-url = <PRIVATE>"}, {"PIP_CONFIG_FILE": "ci.conf"}
    ),
    "pip: an environment's file": SetUp(
        "pip",
        LIST | USERS_PIP | {"app/env/pip.conf": "[global]\nindex-url = <PRIVATE>"},
        named=("env/pip.conf", "pip/pip.conf"),
    ),
    "pip: beside the user's uv.toml": SetUp(
        "pip",
        LIST | {"config/uv/uv.toml": UV_DEFAULT},
        {"PIP_INDEX_URL": "<PRIVATE>"},
        ("PIP_INDEX_URL", "uv.toml"),
    ),
    "pip: a list's own index": SetUp("pip", USERS_PIP | {"app/requirements.txt": "-i <PRIVATE>\nleft==1.0.0"}),
    "uv: the system's file": SetUp("uv", LIST | {"system/uv/uv.toml": UV_INDEX}),
    "uv: the system's file beside pip's": SetUp(
        "uv", LIST | USERS_PIP | {"system/uv/uv.toml": UV_INDEX}, named=("system/uv/uv.toml", "pip.conf")
    ),
    "uv: a named file": SetUp(
        "uv",
        LIST | {"app/uv.toml": UV_DEFAULT, "ci.toml": 'index-url = "<PRIVATE>"'},
        {"UV_CONFIG_FILE": "<TOP>/ci.toml"},
        ("ci.toml", "in uv.toml"),
    ),
    "uv: a named file that leaves out the project's index": SetUp(
        "uv",
        LIST | {"app/uv.toml": '[[index]]\nurl = "<PUBLIC>"', "ci.toml": 'index-url = "<PRIVATE>"'},
        {"UV_CONFIG_FILE": "<TOP>/ci.toml"},
        ("ci.toml", "in uv.toml"),
    ),
    "uv: an index before the default": SetUp("uv", LIST | {"app/uv.toml": f"{UV_DEFAULT}\n{UV_INDEX}"}),
    "uv: a variable against a list": SetUp(
        "uv",
        {"app/requirements.txt": "-i <PUBLIC>\nleft==1.0.0"},
        {"UV_INDEX": "<PRIVATE>"},
        ("UV_INDEX", "--index-url in requirements.txt"),
    ),
    "uv: a file against a list": SetUp(
        "uv",
        {"app/requirements.txt": "-i <PUBLIC>\nleft==1.0.0", "app/uv.toml": UV_INDEX},
        named=("index in uv.toml", "--index-url in requirements.txt"),
    ),
    "poetry: a supplemental source": SetUp(
        "poetry",
        {
            "app/pyproject.toml": PROJECT
            + POETRY_SOURCE("more", "PUBLIC", "supplemental")
            + POETRY_SOURCE("ours", "PRIVATE", "primary")
        },
        is_locked=False,
    ),
    "pdm: the user's file": SetUp("pdm", PDM | USERS_PIP | {"config/pdm/config.toml": 'pypi.url = "<PRIVATE>"'}),
    "pdm: the user's file, with no lockfile": SetUp(
        "pdm",
        PDM | USERS_PIP | {"config/pdm/config.toml": 'pypi.url = "<PRIVATE>"'},
        named=("pdm/config.toml", "pip.conf"),
        is_locked=False,
    ),
    "pdm: the project's file": SetUp(
        "pdm", PDM | USERS_PIP | {"app/pdm.toml": 'pypi.url = "<PRIVATE>"'}, is_locked=False
    ),
    "pdm: its variable": SetUp(
        "pdm",
        PDM | {"app/pdm.toml": 'pypi.url = "<PUBLIC>"'},
        {"PDM_PYPI_URL": "<PRIVATE>"},
        ("PDM_PYPI_URL", "pdm.toml"),
        is_locked=False,
    ),
    "pdm: include_packages": SetUp(
        "pdm",
        {
            "app/pyproject.toml": PROJECT
            + PDM_SOURCE("pypi", "PUBLIC")
            + PDM_SOURCE("ours", "PRIVATE")
            + 'include_packages = ["le*"]'
        },
        is_locked=False,
    ),
    "cargo: a variable behind replace-with": SetUp(
        "cargo", CRATE | {"app/.cargo/config.toml": REPLACED}, {"CARGO_REGISTRIES_OUR_MIRROR_INDEX": "<PRIVATE>"}
    ),
    "cargo: a variable against a file": SetUp(
        "cargo",
        CRATE | {"app/.cargo/config.toml": REPLACED + '[registries.our-mirror]\nindex = "<PUBLIC>"'},
        {"CARGO_REGISTRIES_OUR_MIRROR_INDEX": "<PRIVATE>"},
        ("CARGO_REGISTRIES_OUR_MIRROR_INDEX", "config.toml"),
    ),
}


def serve(tool):
    return NpmRegistry() if tool in ("npm", "pnpm", "yarn") else CargoRegistry() if tool == "cargo" else PythonIndex()


def publish(server, licence):
    """Its address as settings write it, and what was published."""
    if isinstance(server, NpmRegistry):
        return f"{server.url}/", server.publish("@acme/left", "1.0.0", license=licence)
    if isinstance(server, CargoRegistry):
        return server.index, server.publish("left", licence=licence)
    return server.index_url, server.publish("left", "1.0.0", [f"License-Expression: {licence}"])


@pytest.fixture
def top(tmp_path, monkeypatch):
    """A machine with no settings. A tool that turns to a real registry meets a proxy that serves nothing."""
    for name in ("npm_config_registry", "PIP_NO_INDEX", "PIP_CONFIG_FILE", "UV_OFFLINE", "CARGO_NET_OFFLINE"):
        monkeypatch.delenv(name)
    folders = {"HOME": "home", "XDG_CONFIG_HOME": "config", "XDG_CONFIG_DIRS": "system", "CARGO_HOME": "cargo"}
    for name, folder in {**folders, "XDG_CACHE_HOME": "cache", "XDG_DATA_HOME": "data"}.items():
        monkeypatch.setenv(name, str(tmp_path / folder))
    monkeypatch.setenv("npm_config_globalconfig", str(tmp_path / "no-npmrc"))
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    with Registry() as proxy:
        for name in ("https_proxy", "HTTPS_PROXY", "YARN_HTTPS_PROXY"):
            monkeypatch.setenv(name, proxy.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield tmp_path


def run_the_tool(set_up, app):
    """What it printed and locked."""
    tool = set_up.tool
    program = [need(tool)] if tool in ("npm", "cargo", "pip") else [built(f"{tool}/.ready").with_name("bin") / tool]
    if (app / "env").exists():
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", app / "env"], check=True)
        program.append(f"--python={app / 'env'}")
    quiet = {"PDM_CHECK_UPDATE": "0", "PDM_USE_VENV": "0", "POETRY_VIRTUALENVS_CREATE": "0", "CI": ""}
    quiet |= {
        "POETRY_KEYRING_ENABLED": "0",
        "YARN_ENABLE_IMMUTABLE_INSTALLS": "0",
        "pnpm_config_update_notifier": "false",
    }
    done = subprocess.run(
        [*program, *COMMANDS[tool].split()],
        cwd=app,
        env=os.environ | quiet,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + "".join((app / name).read_text() for name in LOCKFILES if (app / name).exists())


@pytest.mark.parametrize("name", SET_UPS)
def test_fetch_takes_what_the_package_manager_takes_or_refuses(name, top, monkeypatch):
    set_up, app = SET_UPS[name], top / "app"
    with serve(set_up.tool) as private, serve(set_up.tool) as public:
        servers = {"PRIVATE": private, "PUBLIC": public}
        published = {key: publish(server, LICENCES[key]) for key, server in servers.items()}
        text = json.dumps([set_up.files, set_up.variables]).replace("<TOP>", str(top))
        for key, (address, _) in published.items():
            text = text.replace(f"<{key}>", address)
        files, variables = json.loads(text)
        write(top, files)
        for variable, value in variables.items():
            monkeypatch.setenv(variable, value)

        shown = run_the_tool(set_up, app)
        releases = {key: release for key, (_, release) in published.items()}
        locked = [key for key, one in releases.items() if one.checksum.removeprefix("sha256:") in shown]
        assert (locked or [key for key, one in releases.items() if servers[key].times_asked(one.path)]) == ["PRIVATE"]

        for lockfile in () if set_up.is_locked else LOCKFILES:
            (app / lockfile).unlink(missing_ok=True)
        # Nothing that the tool downloaded may serve as evidence.
        for variable in ("CARGO_HOME", "YARN_GLOBAL_FOLDER"):
            monkeypatch.setenv(variable, str(top / "empty"))
        scanned = app / set_up.member
        if set_up.named:
            said = fetch(scanned, status=2)
            assert [word for word in (*set_up.named, "--registry") if word not in said] == [], said
            assert recorded(scanned) == []
        public.requests.clear()
        fetch(scanned, *([f"--registry={published['PRIVATE'][0]}"] if set_up.named else []))
        assert [found.licence for found in packages(scanned).values()] == [LICENCES["PRIVATE"]]
        assert public.requests == []
