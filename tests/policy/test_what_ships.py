"""The keys that say what ships: `extras`, `features`, `runtime`, and `exclude` for a file."""

import re

import pytest

from licencegate import audit
from tests.ecosystems.cargo.projects import lock, package
from tests.ecosystems.outcomes import scopes, verdicts
from tests.support.repository import distribution, gate, npm_app, under, write

GPL = "GPL-3.0-only"
MIT = "License-Expression: MIT"
PROJECT = '[project]\nname = "app"\nversion = "1"\ndependencies = ["lib"]\n'
EXTRAS = '[project.optional-dependencies]\ncpu = ["small"]\ngpu = ["large", "lib"]\ndocs = ["theme"]\n'
INSTALLED = {".venv/pyvenv.cfg": "version = 3.11.7\n", **distribution("lib", "1.0", MIT)}


def runtime(root, policy):
    write(root, {"licencegate.toml": policy})
    return sorted(label.split()[0] for label, scope in scopes(root).items() if scope == "runtime")


@pytest.mark.parametrize(
    ("policy", "shipped"),
    [
        ("", ["large", "lib", "small"]),
        ('extras = ["CPU"]', ["lib", "small"]),
        ("extras = []", ["lib"]),
        ('extras = ["*", "docs"]', ["large", "lib", "small", "theme"]),
        ('extras = ["gpu"]\n[components.app]\npath = "."\nextends = "strict"', ["large", "lib"]),
    ],
)
def test_extras(tmp_path, policy, shipped):
    assert runtime(write(tmp_path, {"pyproject.toml": PROJECT + EXTRAS, **INSTALLED}), policy) == shipped


@pytest.mark.parametrize(
    ("policy", "shipped"),
    [("", ["fast", "slow"]), ('features = ["default"]', ["fast"]), ('features = ["app/slow"]', ["slow"])],
)
def test_features(tmp_path, policy, shipped):
    optional = "".join(f'{name} = {{ version = "1", optional = true }}\n' for name in ("fast", "slow"))
    manifest = package("app", f'[features]\ndefault = ["fast"]\n[dependencies]\n{optional}')
    write(tmp_path, manifest | lock({"app": ["fast", "slow"], "fast": [], "slow": []}))
    assert runtime(tmp_path, policy) == shipped


def test_runtime_brings_what_the_package_needs(tmp_path):
    files = npm_app({"widget": "MIT", "inner": GPL, "linter": GPL}, dev=["widget", "inner", "linter"])
    files["package-lock.json"]["packages"]["node_modules/widget"]["dependencies"] = {"inner": "1.0.0"}
    assert runtime(write(tmp_path, files), 'runtime = ["wid*"]') == ["inner", "widget"]


def test_a_floor_keeps_its_own_view_of_what_ships(tmp_path):
    files = {"pyproject.toml": PROJECT + EXTRAS, "requirements-old.txt": "old==1", **INSTALLED}
    write(tmp_path, under("app", files | {"licencegate.toml": 'extras = []\nexclude = ["requirements-old.txt"]'}))
    write(tmp_path, {"floor.toml": 'extends = "default"'})
    assert audit(tmp_path / "app").passed
    failures = audit(tmp_path / "app", floor=tmp_path / "floor.toml").failures
    assert sorted(one.name for one in failures) == ["large", "old", "small"]


@pytest.mark.parametrize(
    ("file", "pattern"),
    [
        ("requirements-old.txt", "requirements-old.txt"),
        ("requirements/old.txt", "**/old.*"),
        ("requirements/old/pins.txt", "requirements/old/**"),
        ("poetry.lock", "poetry.lock"),
        ("tools/requirements.txt", "tools/requirements.txt"),
        ("Gemfile", "Gemfile"),
    ],
)
def test_exclude_covers_a_file(tmp_path, file, pattern):
    write(tmp_path, {"requirements.txt": "lib==1.0", file: "lib==0.1", "licencegate.toml": f'exclude = ["{pattern}"]'})
    report = audit(write(tmp_path, INSTALLED))
    assert ([one.label for one in report.packages], report.warnings, report.unread) == (["lib 1.0"], (), ())


def test_an_excluded_file_still_counts_where_another_includes_it(tmp_path):
    files = {"requirements.txt": "-r requirements-old.txt", "requirements-old.txt": "old==1"}
    assert runtime(write(tmp_path, files), 'exclude = ["requirements-old.txt"]') == ["old"]


def test_an_excluded_lockfile_is_not_read_beside_another(tmp_path):
    write(
        tmp_path, npm_app({"left": "MIT"}) | {"yarn.lock": "cut short", "licencegate.toml": 'exclude = ["yarn.lock"]'}
    )
    assert verdicts(tmp_path) == {"left 1.0.0": "allowed"}


@pytest.mark.parametrize("key", ["extras", "features", "runtime", "exclude"])
def test_a_name_that_matches_nothing_is_a_warning(tmp_path, key):
    write(tmp_path, {"pyproject.toml": PROJECT + EXTRAS, "licencegate.toml": f'{key} = ["cpuu"]', **INSTALLED})
    (warning,) = audit(tmp_path).warnings
    assert f'"cpuu" in {key} matches nothing' in warning
    assert audit(tmp_path, components=["root"]).warnings == ()


def test_an_exclude_is_not_idle_for_a_folder_that_is_never_searched(tmp_path):
    policy = 'exclude = ["vendor/zlib/**", ".ci/*.txt", "node_modules"]'
    files = {"vendor/zlib/README": "", ".ci/pins.txt": "", "licencegate.toml": policy}
    assert audit(write(tmp_path, npm_app({"left": "MIT"}) | files)).warnings == ()


@pytest.mark.parametrize(
    "pins",
    [
        {"requirements-dev.txt": "lib==0.9\ninner==0.9"},
        {"pyproject.toml": PROJECT + '[dependency-groups]\noldest = ["lib==0.9", "inner==0.9"]'},
    ],
)
def test_a_version_that_only_dev_pins_is_dev(tmp_path, pins):
    installed = INSTALLED | distribution("lib", "1.0", MIT, "Requires-Dist: inner") | distribution("inner", "1.0", MIT)
    found = scopes(write(tmp_path, {"pyproject.toml": PROJECT, **installed, **pins}))
    assert found == {"lib 1.0": "runtime", "inner 1.0": "runtime", "lib 0.9": "dev", "inner 0.9": "dev"}


def test_a_dev_pin_stands_for_the_products_version_if_no_other_is_known(tmp_path):
    write(tmp_path, {"pyproject.toml": PROJECT, "requirements-dev.txt": "lib==0.9"})
    assert scopes(tmp_path) == {"lib 0.9": "runtime"}


def cluttered(root):
    files = {"pyproject.toml": PROJECT + EXTRAS, "requirements-oldest.txt": "lib==0.1", **INSTALLED}
    return write(root, files | distribution("small", "1.0", MIT) | {"examples/web/requirements.txt": "server==1"})


def test_a_failure_offers_the_key_that_mends_it(tmp_path):
    said = gate(cluttered(tmp_path)).stdout
    for line in ('extras = ["cpu"]', 'exclude = ["requirements-oldest.txt"]', 'exclude = ["examples/**"]'):
        assert line in said


def test_no_key_is_offered_for_what_the_project_needs_in_any_case(tmp_path):
    files = {
        "pyproject.toml": PROJECT + '[project.optional-dependencies]\ngpu = ["lib"]',
        "requirements.txt": "other==1",
    }
    done = gate(write(tmp_path, files))
    assert done.returncode == 1 and "extras" not in done.stdout and "exclude" not in done.stdout


def test_the_keys_that_init_offers_make_the_project_pass(tmp_path):
    gate("init", cluttered(tmp_path))
    assert not audit(tmp_path).passed
    policy = tmp_path / "licencegate.toml"
    policy.write_text(re.sub(r"^# (?=extras =|exclude =)", "", policy.read_text(), flags=re.MULTILINE))
    report = audit(tmp_path)
    assert (report.passed, report.warnings) == (True, ())
