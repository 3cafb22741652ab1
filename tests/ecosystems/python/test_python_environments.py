"""Which environment is read, and what counts as installed in it."""

import base64
import hashlib
import json

import pytest

import licencegate
from tests.ecosystems.outcomes import scopes, verdicts
from tests.ecosystems.python.builders import (
    GPL,
    installed,
    pdm_lock,
    poetry_lock,
    pyproject,
    uv_entry,
    uv_lock,
    uv_root,
)
from tests.support.repository import SITE, packages, under, write

PREFIX_SITE = "lib/python3.11/site-packages"


@pytest.fixture
def app(tmp_path):
    return write(tmp_path / "app", {"pyproject.toml": pyproject("thing")})


def environment(root, site=PREFIX_SITE):
    return write(root, installed("thing", site=site) | installed("other", licence=GPL, site=site))


@pytest.mark.parametrize(
    "site",
    [
        "lib/python3.6/site-packages",
        "lib/python3.14t/site-packages",
        "lib64/python3.12/site-packages",
        "lib/pypy3.10/site-packages",
        "lib/python3/dist-packages",
        "local/lib/python3.11/dist-packages",
        "Lib/site-packages",
    ],
)
def test_every_layout_is_read(app, site):
    environment(app / ".venv", site)
    assert verdicts(app) == {"thing 1.0": "allowed", "other 1.0": "denied"}


def test_lib64_as_a_link_adds_nothing_and_as_a_folder_adds_its_own(app):
    environment(app / ".venv")
    (app / ".venv/lib64").symlink_to("lib")
    assert len(licencegate.audit(app).packages) == 2
    (app / ".venv/lib64").unlink()
    write(app, installed("native", site=".venv/lib64/python3.11/site-packages"))
    assert set(packages(app)) == {"thing", "other", "native"}


def test_markers_are_held_to_a_windows_environment(tmp_path):
    lines = "for-windows==1; sys_platform == 'win32'\nfor-unix==1; os_name == 'posix'\n"
    write(tmp_path, {"requirements.txt": lines, ".venv/Lib/site-packages/README.txt": ""})
    assert verdicts(tmp_path) == {"for-windows 1": "missing", "for-unix 1": "skipped"}


def test_markers_are_held_to_the_environments_python_and_not_to_a_link_beside_it(tmp_path):
    lines = "new==1; python_version >= '3.12'\nold==1; python_version < '3.12'\n"
    write(tmp_path, {"requirements.txt": lines, ".venv/lib/python3.12/site-packages/README.txt": ""})
    (tmp_path / ".venv/lib/python3.1").symlink_to("python3.12")
    assert verdicts(tmp_path) == {"new 1": "missing", "old 1": "skipped"}


@pytest.mark.parametrize("named", ["", PREFIX_SITE, "bin/python"])
def test_python_names_an_environment_its_site_packages_or_its_interpreter(tmp_path, app, named):
    root = write(environment(tmp_path / "env"), {"pyvenv.cfg": "version = 3.11.2\n"})
    (root / "bin").mkdir()
    (root / "bin/python").symlink_to(write(tmp_path / "base", {"bin/python3.11": ""}) / "bin/python3.11")
    assert verdicts(app, python=root / named) == {"thing 1.0": "allowed", "other 1.0": "denied"}


def test_a_system_interpreter_sees_only_its_own_versions_packages(tmp_path, app):
    prefix = write(tmp_path / "usr", {"bin/python3.9": ""} | installed("thing", site="lib/python3/dist-packages"))
    write(prefix, installed("newer", site="local/lib/python3.12/dist-packages"))
    (prefix / "bin/python3").symlink_to("python3.9")
    assert verdicts(app, python=prefix / "bin/python3") == {"thing 1.0": "allowed"}


@pytest.mark.parametrize("named", ["absent", "pyproject.toml"])
def test_a_python_that_is_none_is_refused(app, named):
    with pytest.raises(licencegate.GateError, match=named):
        licencegate.audit(app, python=app / named)


@pytest.mark.parametrize("variable", ["UV_PROJECT_ENVIRONMENT", "VIRTUAL_ENV", "CONDA_PREFIX"])
def test_an_activated_environment_gives_evidence_and_no_packages(tmp_path, app, monkeypatch, variable):
    monkeypatch.setenv(variable, str(environment(tmp_path / "env")))
    assert verdicts(app) == {"thing 1.0": "allowed"}
    assert f"${variable}" in licencegate.audit(app).components[0].places
    write(app, installed("thing", "2.0"))
    assert verdicts(app) == {"thing 2.0": "allowed"}


def digest(function, path):
    return base64.urlsafe_b64encode(function(str(path).encode()).digest()).decode()[:8]


def test_poetrys_environment_is_found_in_its_cache(tmp_path, app, monkeypatch):
    monkeypatch.setenv("POETRY_CACHE_DIR", str(tmp_path / "cache"))
    environment(tmp_path / f"cache/virtualenvs/app-{digest(hashlib.sha256, app)}-py3.11")
    assert verdicts(write(app, {"poetry.lock": poetry_lock({"name": "thing"})})) == {"thing 1.0": "allowed"}


def test_pipenvs_environment_is_found_in_its_home(tmp_path, app, monkeypatch):
    monkeypatch.setenv("WORKON_HOME", str(tmp_path / "envs"))
    environment(tmp_path / f"envs/app-{digest(hashlib.sha256, app / 'Pipfile')}")
    assert verdicts(write(app, {"Pipfile": '[packages]\nthing = "*"\n'})) == {"thing 1.0": "allowed"}


def test_pdms_environment_is_found_in_its_data_folder_or_by_its_interpreter(tmp_path, app, monkeypatch):
    monkeypatch.setenv("PDM_VENV_LOCATION", str(tmp_path / "envs"))
    environment(tmp_path / f"envs/app-{digest(hashlib.md5, app)}-3.11")
    assert verdicts(write(app, {"pdm.lock": pdm_lock({"name": "thing"})})) == {"thing 1.0": "allowed"}
    chosen = write(tmp_path / "chosen", {"pyvenv.cfg": ""} | installed("thing", licence=GPL, site=PREFIX_SITE))
    assert verdicts(write(app, {".pdm-python": f"{chosen}/bin/python"})) == {"thing 1.0": "denied"}


@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        ("include-system-site-packages = true", {"thing 1.0": "allowed"}),
        ("", {"thing 1.0": "allowed"}),
        ("include-system-site-packages = false", {"thing": "missing"}),
    ],
)
def test_the_base_interpreters_packages_are_evidence_unless_shut_out(tmp_path, app, setting, expected):
    base = environment(tmp_path / "base")
    write(app, {".venv/pyvenv.cfg": f"home = {base}/bin\nversion = 3.11.2\n{setting}\n"})
    assert verdicts(app) == expected


def test_a_pth_file_adds_folders_and_its_code_is_not_run(tmp_path, app):
    environment(app / ".venv/more", site=".")
    write(app, {f"{SITE}/more.pth": f"import os; os.mkdir({str(tmp_path / 'ran')!r})\n../../../more\n"})
    assert verdicts(app) == {"thing 1.0": "allowed", "other 1.0": "denied"}
    assert not (tmp_path / "ran").exists()


EGG = "Name: egg\nVersion: 1.0\nLicense: GPL-3.0-only\n"


def test_an_egg_installed_into_a_folder_of_the_repository_is_not_first_party(tmp_path):
    write(tmp_path, {f"{SITE}/a.pth": f"{tmp_path}/deps\n", "deps/egg.egg-info/PKG-INFO": EGG, "deps/egg.py": ""})
    assert verdicts(tmp_path) == {"egg 1.0": "denied"}


def test_a_source_tree_behind_an_egg_link_is_first_party(tmp_path):
    source = {"setup.py": "from setuptools import setup\nsetup(name=NAME)\n", "src/egg.egg-info/PKG-INFO": EGG}
    write(tmp_path, {f"{SITE}/egg.egg-link": f"{tmp_path}/lib/src\n../\n", **under("lib", source)})
    assert verdicts(tmp_path) == {}


def from_folder(folder, **info):
    return {"direct_url.json": json.dumps({"url": f"file://{folder}", "dir_info": info})}


def test_a_file_address_does_not_make_a_package_first_party(tmp_path):
    write(tmp_path, installed("built", licence=GPL, files=from_folder("/build/machine/work")))
    assert verdicts(tmp_path) == {"built 1.0": "denied"}


def test_an_editable_clone_inside_the_environment_is_not_first_party(tmp_path):
    files = from_folder(tmp_path / ".venv/src/cloned", editable=True)
    write(tmp_path, {".venv/src/cloned/setup.py": ""} | installed("cloned", licence=GPL, files=files))
    assert verdicts(tmp_path) == {"cloned 1.0": "denied"}


def test_what_is_installed_and_not_locked_is_runtime_unless_only_tools_need_it(tmp_path):
    groups = {"dev": [{"name": "checker", "extra": ["fast"]}]}
    checker = uv_entry("checker", optional_dependencies={"fast": []})
    files = {"uv.lock": uv_lock(uv_root("thing", dev_dependencies=groups), uv_entry("thing"), checker)}
    files |= installed("thing", requires=["setuptools"]) | installed("licencegate", requires=["for-the-gate"])
    files |= installed("checker", requires=["plugin", "speedup; extra == 'fast'"])
    for name in ("stowaway", "plugin", "speedup", "pip", "setuptools", "for-the-gate"):
        files |= installed(name)
    runtime = {name for name, package in packages(write(tmp_path, files)).items() if package.scope == "runtime"}
    assert runtime == {"thing", "setuptools", "stowaway"}


def test_another_version_of_a_locked_package_is_no_evidence_and_takes_its_scope(tmp_path):
    files = {"requirements.txt": "thing==2.0\n", "requirements-dev.txt": "tool==2.0\n"}
    write(tmp_path, files | installed("thing") | installed("tool"))
    assert scopes(tmp_path) == {"thing 1.0": "runtime", "thing 2.0": "runtime", "tool 1.0": "dev", "tool 2.0": "dev"}
    assert verdicts(tmp_path)["thing 2.0"] == "missing"
