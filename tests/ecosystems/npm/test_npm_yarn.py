"""Both generations of `yarn.lock`, and the zip cache."""

import json
import zipfile

import pytest

from tests.ecosystems.npm.builders import GPL, berry_entry, berry_lock, classic_entry, installed, manifest, yaml
from tests.ecosystems.outcomes import scopes, verdicts
from tests.support.repository import write

HASH = "0123456789"


def test_classic_headers_hold_several_patterns_and_aliases(tmp_path):
    lock = classic_entry('"@s/a@^1", "@s/a@>= 1 < 2"', "1.0.0", "dependencies:", '  alias "npm:real@^2"')
    lock += classic_entry('"alias@npm:real@^2"', "2.0.0")
    write(tmp_path, {"package.json": manifest(dev={"@s/a": ">= 1 < 2"}), "yarn.lock": lock.replace("\n", "\r\n")})
    assert scopes(tmp_path) == {"@s/a 1.0.0": "dev", "real 2.0.0": "dev"}


def test_classic_takes_an_optional_package_for_another_platforms_only_after_an_install(tmp_path):
    files = {"package.json": manifest(optionalDependencies={"a": "^1"}), "yarn.lock": classic_entry("a@^1")}
    assert verdicts(write(tmp_path, files | {"node_modules/.cache/x": ""})) == {"a 1.0.0": "missing"}
    assert verdicts(write(tmp_path, installed("b")))["a 1.0.0"] == "skipped"


def test_berry_reports_a_patched_package_once(tmp_path):
    patch = "a@patch:a@npm%3A1.0.0#optional!builtin<compat/a>"
    entries = berry_entry(patch, f"{patch}::version=1.0.0&hash=00") | berry_entry("a@npm:1.0.0")
    write(tmp_path, {"package.json": manifest(dev={"a": "1.0.0"}), "yarn.lock": berry_lock({"a": "1.0.0"}, entries)})
    assert scopes(tmp_path) == {"a 1.0.0": "dev"}


def test_berry_tells_a_member_from_a_registry_package_of_its_name(tmp_path):
    lock = berry_lock({"app": "npm:1.0.0"}, berry_entry("app@npm:1.0.0"))
    assert list(verdicts(write(tmp_path, {"package.json": manifest(), "yarn.lock": lock}))) == ["app 1.0.0"]


TWO_VERSIONS = berry_entry("b@npm:1.0.0") | berry_entry("b@npm:2.0.0", version="2.0.0")


@pytest.mark.parametrize("selector", ["a/b", "a@1.0.0/b", "a/b@npm:1.0.0"])
def test_berry_follows_a_resolution_that_no_edge_shows(tmp_path, selector):
    root = manifest(needs={"a": "1.0.0"}, dev={"b": "2.0.0", "tool": "1.0.0"}, resolutions={selector: "2.0.0"})
    parents = [berry_entry(f"{name}@npm:1.0.0", dependencies={"b": "npm:1.0.0"}) for name in ("a", "tool")]
    lock = berry_lock({"a": "npm:1.0.0", "b": "npm:2.0.0", "tool": "npm:1.0.0"}, *parents, TWO_VERSIONS)
    found = scopes(write(tmp_path, {"package.json": root, "yarn.lock": lock}))
    assert (found["b 1.0.0"], found["b 2.0.0"]) == ("dev", "runtime")


def test_berry_follows_a_package_extension_that_no_edge_shows(tmp_path):
    lock = berry_lock({"a": "npm:1.0.0", "b": "npm:1.0.0"}, berry_entry("a@npm:1.0.0"), berry_entry("b@npm:1.0.0"))
    files = {"package.json": manifest(needs={"a": "1.0.0"}, dev={"b": "1.0.0"}), "yarn.lock": lock}
    write(tmp_path, files | {".yarnrc.yml": yaml({"packageExtensions": {"a@*": {"dependencies": {"b": "1.0.0"}}}})})
    assert scopes(tmp_path)["b 1.0.0"] == "runtime"


def test_berry_follows_a_catalog_to_one_version(tmp_path):
    tool = berry_entry("tool@npm:1.0.0", dependencies={"b": "npm:1.0.0"})
    files = {"yarn.lock": berry_lock({"b": "catalog:new", "tool": "npm:1.0.0"}, tool, TWO_VERSIONS)}
    files |= {"package.json": manifest(needs={"b": "catalog:new"}, dev={"tool": "1.0.0"})}
    write(tmp_path, files | {".yarnrc.yml": yaml({"catalogs": {"new": {"b": "2.0.0"}}})})
    assert scopes(tmp_path) == {"b 1.0.0": "dev", "b 2.0.0": "runtime", "tool 1.0.0": "dev"}


def cache(path, version="1.0.0", **more):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (installed("@s/a", version, licence=GPL, bundleDependencies=["b"]) | more).items():
            archive.writestr(name, json.dumps(content))


def plug_and_play(root, reference="npm:1.0.0"):
    return write(root, {"yarn.lock": berry_lock({"@s/a": reference}, berry_entry(f"@s/a@{reference}"))})


@pytest.mark.parametrize(
    ("variable", "folder"),
    [
        ("UNUSED", "app/.yarn/cache"),
        ("YARN_CACHE_FOLDER", "named"),
        ("YARN_GLOBAL_FOLDER", "named/cache"),
        ("XDG_DATA_HOME", "named/yarn/berry/cache"),
        ("HOME", "named/.yarn/berry/cache"),
    ],
)
def test_a_zip_is_found_in_every_cache(tmp_path, monkeypatch, variable, folder):
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    monkeypatch.delenv("YARN_GLOBAL_FOLDER", raising=False)
    monkeypatch.setenv(variable, str(tmp_path / "named"))
    cache(tmp_path / folder / f"@s-a-npm-1.0.0-{HASH}-10c0.zip")
    assert verdicts(plug_and_play(tmp_path / "app")) == {"@s/a 1.0.0": "denied"}


@pytest.mark.parametrize(
    ("reference", "stem", "version", "verdict"),
    [
        ("npm:1.0.0", "patch", "1.0.0", "denied"),
        ("npm:1.0.0", "patch", "2.0.0", "missing"),
        ("git+ssh://git@git.example.test/a.git#commit=00", "git+ssh", "1.0.0", "denied"),
        ("git+ssh://git@git.example.test/a.git#commit=00", "npm-1.0.0", "1.0.0", "missing"),
    ],
)
def test_a_zip_is_evidence_only_for_its_own_version_and_source(tmp_path, reference, stem, version, verdict):
    cache(tmp_path / f".yarn/cache/@s-a-{stem}-{HASH}-{HASH}.zip", version)
    assert verdicts(plug_and_play(tmp_path, reference)) == {"@s/a 1.0.0": verdict}


def test_what_a_zip_bundles_is_judged(tmp_path):
    inner = installed("b", at="node_modules/@s/a/node_modules/b")
    cache(tmp_path / f".yarn/cache/@s-a-npm-1.0.0-{HASH}-{HASH}.zip", **inner)
    assert verdicts(plug_and_play(tmp_path)) == {"@s/a 1.0.0": "denied", "b 1.0.0": "allowed"}


@pytest.mark.parametrize(("code", "unknown"), [({}, {}), ({"node_modules/a/index.js": ""}, {"a": "unknown"})])
def test_the_stub_for_another_platform_is_no_package(tmp_path, code, unknown):
    lock = berry_lock({"a": "npm:1.0.0"}, berry_entry("a@npm:1.0.0", conditions="os=haiku"))
    stub = {"node_modules/a/package.json": {"name": "a", "mocked": True}, **code}
    write(tmp_path, {"package.json": manifest(optionalDependencies={"a": "1.0.0"}), "yarn.lock": lock, **stub})
    assert verdicts(tmp_path) == {"a 1.0.0": "skipped", **unknown}
