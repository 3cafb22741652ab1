"""Conda environments and `environment.yml`."""

import pytest

from tests.ecosystems.outcomes import scopes, verdicts
from tests.ecosystems.python.builders import installed, pyproject
from tests.support.repository import distribution, packages, write

SITE = "lib/python3.12/site-packages"


def record(name, version, licence, *depends, python=False):
    files = [f"{SITE}/{name}-{version}.dist-info/METADATA"] if python else []
    fields = {"name": name, "version": version, "license": licence, "depends": depends, "files": files}
    return {f"conda-meta/{name}-{version}-0.json": fields}


@pytest.fixture
def conda(tmp_path):
    files = record("python", "3.12.1", "Python-2.0", "line_editor >=8", "pip", "__glibc >=2")
    files |= record("line_editor", "8.2", "GPL-3.0-only") | record("libparse", "0.2.5", "MIT")
    files |= record("parser", "6.0", "MIT", "python >=3.12", "libparse", python=True)
    files |= record("pip", "25.0", "MIT", "python", python=True) | installed("pip", "25.0", site=SITE)
    return write(tmp_path / "conda", files | distribution("parser", "6.0", site=SITE))


def test_a_named_conda_environment_is_judged_whole_and_its_pip_is_dev(tmp_path, conda):
    app = write(tmp_path / "app", {"pyproject.toml": pyproject("parser")})
    assert verdicts(app, python=conda) == {
        "python 3.12.1": "allowed",
        "line_editor 8.2": "denied",
        "libparse 0.2.5": "allowed",
        "parser 6.0": "allowed",
        "pip 25.0": "skipped",
    }
    assert packages(app, python=conda)["line_editor"].purl == "pkg:conda/line_editor@8.2"


def test_a_shared_conda_environment_gives_only_what_the_requirements_need(tmp_path, conda, monkeypatch):
    monkeypatch.setenv("CONDA_PREFIX", str(conda))
    app = write(tmp_path / "app", {"pyproject.toml": pyproject("parser")})
    assert scopes(app) == {"parser 6.0": "runtime", "libparse 0.2.5": "runtime"}


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        *((line, {"libparse 0.2.5": "allowed"}) for line in ("forge::libparse", "libparse=0.2", "libparse 0.2.*")),
        *((line, {"libparse 0.2.5": "allowed"}) for line in ("libparse=0.2.5=h1_0", "libparse>=0.1")),
        *((line, {"libparse": "missing"}) for line in ("libparse=0.3", "libparse==0.2.50")),
        ("pip: [from-index==1.0]", {"from-index 1.0": "missing"}),
    ],
)
def test_an_environment_file_is_held_to_its_pins(tmp_path, conda, monkeypatch, line, expected):
    monkeypatch.setenv("CONDA_PREFIX", str(conda))
    assert verdicts(write(tmp_path / "app", {"environment.yml": f"dependencies:\n  - {line}\n"})) == expected
