"""npm packages: through the user's own npm, and with bundled dependencies."""

import json
import os
from urllib.parse import quote

import pytest

from tests.licences.texts.samples import full_text
from tests.support.fetching import entries, fetch, npm_project, recorded
from tests.support.registries.npm import NpmRegistry
from tests.support.registries.server import Fault
from tests.support.repository import packages, write

SECRET = "invented-secret"


def test_with_no_address_the_registry_is_npms(tmp_path, registry):
    fetch(npm_project(tmp_path, {"@acme/a": registry.publish("@acme/a", "1.0.0", license="ISC")}, addresses=False))
    assert packages(tmp_path)["@acme/a"].licence == "ISC"


@pytest.mark.parametrize(("token", "status"), [(SECRET, 0), (f"wrong-{SECRET}", 2)])
def test_a_private_registry_works_through_npmrc_and_runs_no_script(token, status, tmp_path, registry):
    scripts = dict.fromkeys(["prepack", "prepare", "install"], f"touch {tmp_path}/ran")
    with NpmRegistry(token=SECRET) as private:
        release = private.publish("@acme/a", "1.0.0", license="ISC", scripts=scripts)
        settings = f"@acme:registry={private.url}\n{private.url.removeprefix('http:')}/:_authToken={token}\n"
        write(tmp_path, {".npmrc": settings})
        said = fetch(npm_project(tmp_path, {"@acme/a": release}, addresses=False), status=status)
    assert recorded(tmp_path) == ([] if status else ["@acme/a"])
    assert ("401" in said) is bool(status)
    assert SECRET not in said + str(entries(tmp_path))
    assert not (tmp_path / "ran").exists() and not registry.requests


def test_what_npm_brings_is_held_to_the_checksum(tmp_path, registry):
    release = registry.publish("left", "1.0.0", license="MIT")
    registry.fail_next(release.path, Fault.NOT_FOUND)
    other = registry.publish("other", "1.0.0")
    said = fetch(npm_project(tmp_path, {"left": release._replace(checksum=other.checksum)}), status=2)
    assert "does not have the lockfile's checksum" in said


def test_yarns_own_registry_is_used_and_not_npms(tmp_path, registry):
    registry.publish("@acme/a", "1.0.0", license="MIT")
    lockfile = """\
__metadata:
  version: 8
"@acme/a@npm:1.0.0":
  version: 1.0.0
  resolution: "@acme/a@npm:1.0.0"
  checksum: 10c0/abc
"app@workspace:.":
  version: 0.0.0-use.local
  resolution: "app@workspace:."
  dependencies:
    "@acme/a": "npm:1.0.0"
"""
    with NpmRegistry() as private:
        release = private.publish("@acme/a", "1.0.0", license="GPL-3.0-only")
        private.fail_next(release.path, Fault.NOT_FOUND)
        settings = f"npmScopes:\n  acme:\n    npmRegistryServer: {private.url}\n"
        manifest = {"name": "app", "dependencies": {"@acme/a": "1.0.0"}}
        fetch(write(tmp_path, {"package.json": manifest, "yarn.lock": lockfile, ".yarnrc.yml": settings}))
    assert (packages(tmp_path)["@acme/a"].licence, registry.requests) == ("GPL-3.0-only", [])


def bundle(registry, name):
    inner = {"node_modules/inner/package.json": json.dumps({"name": "inner", "version": "2.0.0", "license": "GPL-3.0"})}
    fields = {"license": "MIT", "dependencies": {"inner": "2.0.0"}, "bundleDependencies": ["inner"]}
    return {name: registry.publish(name, "1.0.0", inner, **fields)}


@pytest.mark.parametrize("is_locked", [False, True])
def test_a_bundled_dependency_is_the_copy_in_the_tarball(is_locked, tmp_path, registry):
    namesake = registry.publish("inner", "2.0.0", license="MIT")
    for name in ("first", "second"):
        inner = {f"node_modules/{name}/node_modules/inner": {"version": "2.0.0", "inBundle": True}}
        fetch(npm_project(tmp_path, bundle(registry, name), more=inner if is_locked else {}))
        assert recorded(tmp_path) == sorted(["inner", name])
        assert (packages(tmp_path)["inner"].verdict, registry.times_asked(namesake.path)) == ("denied", 0)


def test_a_pointer_is_followed_in_the_tarball(tmp_path, registry):
    files = {"legal/terms.txt": full_text("ISC")}
    release = registry.publish("left", "1.0.0", files, license="SEE LICENSE IN legal/terms.txt")
    fetch(npm_project(tmp_path, {"left": release}))
    assert packages(tmp_path)["left"].licence == "ISC"


def test_a_git_dependency_is_named_and_not_taken_from_the_registry(tmp_path, registry):
    release = registry.publish("left", "1.0.0", license="MIT")
    said = fetch(npm_project(tmp_path, {"left": release._replace(url="git+ssh://git@example.test/left.git#abc")}))
    assert "left cannot be fetched" in said
    assert (recorded(tmp_path), registry.requests) == ([], [])


def berry_project(root, reference="npm:1.0.0"):
    locked = f'"@acme/a@npm:1.0.0":\n  version: 1.0.0\n  resolution: "@acme/a@{reference}"\n  checksum: 10c0/abc\n'
    manifest = {"name": "app", "dependencies": {"@acme/a": "1.0.0"}}
    return write(root, {"package.json": manifest, "yarn.lock": f"__metadata:\n  version: 8\n{locked}"})


@pytest.mark.parametrize("case", ["above", "merged", "variable", "fallback", "unset", "archive"])
def test_yarns_settings_are_read_as_yarn_reads_them(case, tmp_path, registry, monkeypatch):
    registry.publish("@acme/a", "1.0.0", license="MIT")
    with NpmRegistry() as private:
        release = private.publish("@acme/a", "1.0.0", license="GPL-3.0-only")
        monkeypatch.setenv("OURS", private.url)
        named = {"variable": "${OURS}", "fallback": f"${{UNSET:-{private.url}}}", "unset": "${UNSET}"}
        scopes = "npmScopes:\n  {}:\n    npmRegistryServer: '{}'\n".format
        app = berry_project(tmp_path / "app")
        if case == "archive":
            berry_project(app, "npm:1.0.0::__archiveUrl=" + quote(release.url, safe=""))
        else:
            write(tmp_path, {".yarnrc.yml": scopes("acme", named.get(case, private.url))})
        if case == "merged":
            write(app, {".yarnrc.yml": f"npmRegistryServer: {registry.url}\n" + scopes("other", registry.url)})
        fetch(app, status=2 if case == "unset" else 0)
    assert (packages(app)["@acme/a"].licence, registry.requests) == (None if case == "unset" else "GPL-3.0-only", [])


@pytest.mark.parametrize("path", ["/left/-/left-1.0.0.tgz", "/group/project/-/archive/main.tgz"])
def test_the_users_registry_never_stands_in_for_another_address(path, tmp_path, registry):
    twin = registry.publish("left", "1.0.0", license="MIT")
    with NpmRegistry() as private:
        fetch(npm_project(tmp_path, {"left": twin._replace(url=private.url + path, checksum="")}), status=2)
    assert (recorded(tmp_path), registry.requests) == ([], [])


def test_the_mirror_comes_first_where_npm_would_use_it(tmp_path, registry):
    release = registry.publish("left", "1.0.0", license="MIT")
    with NpmRegistry() as locked:
        write(tmp_path, {".npmrc": "replace-registry-host=always\n"})
        fetch(npm_project(tmp_path, {"left": release._replace(url=locked.url + release.path)}))
    assert (recorded(tmp_path), locked.requests) == (["left"], [])


@pytest.mark.parametrize(
    ("file", "text"),
    [
        (".yarnrc", '"@acme:registry" "{}"'),
        ("bunfig.toml", '[install.scopes]\nacme = {{ url = "{}" }}'),
        (".npmrc", "\ufeff@acme:registry = {}/\r\n"),
    ],
)
def test_with_no_lockfile_any_tools_scope_counts(file, text, tmp_path, registry, monkeypatch):
    monkeypatch.setenv("NPM_CONFIG_USERCONFIG", os.devnull)
    registry.publish("@acme/a", "1.0.0", license="MIT")
    with NpmRegistry() as private:
        private.publish("@acme/a", "1.0.0", license="GPL-3.0-only")
        write(tmp_path, {"package.json": {"dependencies": {"@acme/a": "1.0.0"}}, file: text.format(private.url)})
        fetch(tmp_path, f"--registry={registry.url}")
    assert (packages(tmp_path)["@acme/a"].licence, registry.requests) == ("GPL-3.0-only", [])


def test_a_refusal_shows_no_secret_of_the_settings_that_it_names(tmp_path, registry):
    with NpmRegistry(token=SECRET) as private:
        release = private.publish("left", "1.0.0", license="ISC")
        write(tmp_path, {".npmrc": "registry=" + private.url.replace("//", f"//user:{SECRET}@")})
        said = fetch(npm_project(tmp_path, {"left": release}, addresses=False), status=2)
        assert "registry in .npmrc" in said and SECRET not in said
        fetch(tmp_path, f"--registry={private.url}")
        fetch(tmp_path, "--verify", f"--registry={private.url}")
    assert (recorded(tmp_path), registry.requests) == (["left"], [])
