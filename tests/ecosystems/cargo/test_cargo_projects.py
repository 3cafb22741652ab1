"""Manifests and lockfiles that disagree, folders, and bad input."""

import pytest

import licencegate
from licencegate.ecosystems.cargo.manifest import allows
from licencegate.ecosystems.cargo.targets import may_apply
from tests.ecosystems.cargo.projects import SOURCE, app, lock, package, unpacked
from tests.ecosystems.outcomes import scopes, verdicts
from tests.licences.texts.samples import full_text
from tests.support.registries.cargo import crate_files
from tests.support.repository import gate, packages, under, write


def test_a_manifest_with_no_lockfile_is_told_to_make_one(tmp_path):
    write(tmp_path, package("app", '[dependencies]\nleaf = "1"', "engine"))
    leaf = packages(tmp_path)["leaf"]
    assert (leaf.verdict, leaf.remedy) == ("missing", "cd engine && cargo generate-lockfile && cargo fetch")


@pytest.mark.parametrize(
    ("table", "name"),
    [
        ('[dependencies]\nleaf = "2"', "leaf"),
        ('[dependencies]\nleaf = { git = "https://git.example.test/leaf" }', "leaf"),
        ('[dependencies]\nleaf = { path = "not-checked-out" }', "leaf"),
        ('[dependencies]\nleaf = { package = "other", version = "1" }', "other"),
        ('[dependencies]\nleaf = "1"\n[patch.crates-io]\nleaf = { git = "https://git.example.test/leaf" }', "leaf"),
    ],
)
def test_what_the_manifest_needs_and_the_lockfile_lacks_is_missing(tmp_path, home, table, name):
    write(home, unpacked("leaf"))
    assert verdicts(write(tmp_path, app("leaf") | package("app", table))) == {"leaf 1.0.0": "allowed", name: "missing"}


def test_a_lockfile_alone_has_only_runtime_crates(tmp_path):
    assert scopes(write(tmp_path, lock({"stem": ["leaf"], "leaf": []}))) == dict.fromkeys(
        ["leaf 1.0.0", "stem 1.0.0"], "runtime"
    )


def test_a_locked_path_dependency_that_is_not_checked_out_is_missing(tmp_path):
    files = package("app", '[dependencies]\nsub = { path = "sub" }') | lock({"app": ["sub"], "sub": []}, ("app", "sub"))
    assert verdicts(write(tmp_path, files)) == {"sub 0.1.0": "missing"}


def with_path_dependency(folder, table="dependencies"):
    manifest = package("app", f'[{table}]\nsub = {{ path = "{folder}" }}')
    locked = lock({"app": ["sub"], "sub": ["leaf"], "leaf": []}, ("app", "sub"))
    return manifest | locked | package("sub", '[dependencies]\nleaf = "1"', folder)


@pytest.mark.parametrize("table", ["dependencies", "dev-dependencies"])
def test_naming_a_folder_by_path_neither_hides_nor_narrows_what_it_needs(tmp_path, home, table):
    write(home, unpacked("leaf"))
    report = licencegate.audit(write(tmp_path, with_path_dependency("sub", table)))
    assert [(c.path, p.name, p.scope, p.verdict) for c, p in report] == [(".", "leaf", "runtime", "allowed")]


def test_a_path_dependency_with_its_own_lockfile_stays_a_component(tmp_path):
    files = with_path_dependency("sub", "dev-dependencies") | under("sub", lock({"sub": ["leaf"], "leaf": []}, ["sub"]))
    found = [(component.path, leaf.scope) for component, leaf in licencegate.audit(write(tmp_path, files))]
    assert found == [(".", "dev"), ("sub", "runtime")]


@pytest.mark.parametrize("file", ["theirs/COPYING", "theirs/crates/sub/COPYING"])
def test_a_fork_is_judged_by_its_own_licence_or_its_repositorys(tmp_path, file):
    files = with_path_dependency("theirs/crates/sub") | {file: full_text("GPL-3.0-only"), "LICENSE": full_text("MIT")}
    report = licencegate.audit(write(tmp_path, files))
    assert [(c.path, p.name, p.licence) for c, p in report] == [(".", "leaf", None), (".", "sub", "GPL-3.0-only")]


def test_an_excluded_patch_is_judged_only_as_a_dependency(tmp_path):
    files = package("app", '[dependencies]\nsub = "0.1"\n[patch.crates-io]\nsub = { path = "patch" }')
    files |= package("sub", '[dependencies]\nunused = { version = "1", optional = true }', "patch")
    files |= {"patch/COPYING": full_text("GPL-3.0-only"), "licencegate.toml": 'exclude = ["patch"]'}
    assert verdicts(write(tmp_path, files | lock({"app": ["sub"], "sub": []}, ("app", "sub")))) == {
        "sub 0.1.0": "denied"
    }


def test_a_folder_outside_is_judged_and_inherits_nothing_from_around_it(tmp_path):
    write(tmp_path, {"LICENSE": full_text("MIT"), **under("app", with_path_dependency("../sub"))})
    assert verdicts(tmp_path / "app")["sub 0.1.0"] == "unknown"


def test_a_member_with_its_own_rules_is_a_component_and_its_stale_lockfile_is_not(tmp_path, home):
    write(home, unpacked("leaf", "MPL-2.0"))
    files = with_path_dependency("sub") | under("sub", lock({"stale": []}))
    files["./Cargo.toml"] += "[workspace]\n"
    files["licencegate.toml"] = '[components.sub]\npath = "sub"\nallow = ["MIT"]\n'
    found = [(component.path, p.name, p.verdict) for component, p in licencegate.audit(write(tmp_path, files))]
    assert found == [(".", "leaf", "allowed"), ("sub", "leaf", "unlisted")]


def test_a_crate_for_another_platform_need_not_be_downloaded(tmp_path):
    manifest = package("app", '[target.\'cfg(target_os = "haiku")\'.dependencies]\nleaf = "1"')
    assert verdicts(write(tmp_path, app("leaf") | manifest)) == {"leaf 1.0.0": "skipped"}
    assert verdicts(write(tmp_path, {"licencegate.toml": 'platforms = "all"'})) == {"leaf 1.0.0": "missing"}


def test_files_from_windows_read_like_clean_ones(tmp_path, home):
    write(home, unpacked("leaf"))
    write(tmp_path, {name: "\ufeff" + text.replace("\n", "\r\n") for name, text in app("leaf").items()})
    assert verdicts(tmp_path) == {"leaf 1.0.0": "allowed"}


@pytest.mark.parametrize(
    ("file", "content", "words"),
    [
        ("Cargo.lock", "", "empty or cut short"),
        ("Cargo.lock", lock({}, version=5)["Cargo.lock"], "version 5"),
        ("Cargo.lock", lock({"app": ["leaf"]})["Cargo.lock"], "cut short"),
        ("Cargo.lock", lock({"../../leaf": []})["Cargo.lock"], "not a crate's name"),
        ("Cargo.lock", "version = 4\n<<<<<<< HEAD\n", "merge conflict"),
        ("Cargo.lock", "version = 4\npackage = [1]", "shape"),
        ("Cargo.toml", "", "neither [package] nor [workspace]"),
        ("Cargo.toml", '[package]\nname = "app"\n[dependencies]\nleaf.workspace = true', 'inherits "leaf"'),
        ("Cargo.toml", '[package]\nname = "app"\n[dependencies]\nleaf = 1', "shape"),
        ("Cargo.toml", '[workspace]\nmembers = "crates"', "shape"),
        (".cargo/config.toml", "source = 1", "shape"),
    ],
)
def test_bad_input_gets_one_line_that_names_the_file(tmp_path, file, content, words):
    done = gate(write(write(tmp_path, app("leaf")), {file: content}))
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert file in done.stderr and words in done.stderr


@pytest.mark.parametrize(
    ("requirement", "inside", "outside"),
    [
        ("1.2.3", ["1.2.3", "1.9.0+build-5"], ["1.2.2", "2.0.0"]),
        ("^0.2", ["0.2.0", "0.2.9"], ["0.3.0", "0.1.9"]),
        ("0.0.3", ["0.0.3"], ["0.0.4"]),
        ("0", ["0.9.0"], ["1.0.0"]),
        ("~1.2", ["1.2.9"], ["1.3.0"]),
        ("~1", ["1.9.0"], ["2.0.0"]),
        ("1.2.*", ["1.2.5"], ["1.3.0"]),
        ("= 1.2", ["1.2.7"], ["1.3.0"]),
        (">= 0.52, <0.62", ["0.52.0", "0.61.2"], ["0.48.0", "0.62.0"]),
        (">1.2, <=1.4", ["1.3.0", "1.4.9"], ["1.2.9", "1.5.0"]),
        (">1.0.0-alpha, <1.0.0-rc", ["1.0.0-beta"], ["1.0.1"]),
        ("*", ["0.0.1", "9.0.0"], []),
    ],
)
def test_version_requirements(requirement, inside, outside):
    assert [version for version in inside + outside if allows(requirement, version)] == inside


@pytest.mark.parametrize(
    ("target", "linux", "windows"),
    [
        ("cfg(windows)", False, True),
        ("cfg(not(windows))", True, False),
        ('cfg(all(unix, not(target_os = "macos")))', True, False),
        ('cfg(any(target_arch = "wasm32", target_family = "windows"))', False, True),
        ("cfg(any())", False, False),
        ("cfg(tokio_unstable)", True, True),
        ("cfg(not(tokio_unstable))", True, True),
        ('cfg(all(windows, target_env = "gnu"))', False, True),
        ("cfg(all(windows", True, True),
        ("x86_64-pc-windows-gnu", False, True),
        ("aarch64-unknown-linux-gnu", False, False),
        ("x86_64-unknown-linux-musl", True, False),
    ],
)
def test_a_target_is_ruled_out_only_by_what_the_machine_shows(target, linux, windows):
    assert (may_apply(target, "linux", "x86_64"), may_apply(target, "win32", "AMD64")) == (linux, windows)
    assert may_apply(target, "freebsd14", "amd64")


@pytest.mark.parametrize(
    ("asked", "locked", "is_stale"),
    [
        (', tag = "v2"', "?tag=v1", True),
        ("", "?rev=abc", True),
        (', branch = "a/b"', "?branch=a%2Fb", False),
        (', branch = "master"', "", False),
    ],
)
def test_a_git_dependency_is_held_to_its_revision(tmp_path, home, asked, locked, is_stale):
    address = "https://git.example.test/leaf"
    files = app("leaf") | package("app", f'[dependencies]\nleaf = {{ git = "{address}"{asked} }}')
    files["Cargo.lock"] = files["Cargo.lock"].replace(SOURCE, f"git+{address}{locked}#{'ab' * 20}")
    assert ("leaf" in verdicts(write(tmp_path, files))) == is_stale


@pytest.mark.parametrize("include", ['["more.toml"]', '[{ path = "absent.toml", optional = true }, "more.toml"]'])
def test_an_included_configuration_can_patch_a_crate(tmp_path, home, include):
    write(home, unpacked("leaf"))
    patch = 'include = ["config.toml"]\n[patch.crates-io]\nleaf = { git = "https://git.example.test/leaf" }'
    write(tmp_path, app("leaf") | {".cargo/config.toml": f"include = {include}", ".cargo/more.toml": patch})
    assert verdicts(tmp_path) == {"leaf": "missing", "leaf 1.0.0": "allowed"}


def test_a_paths_override_is_unread(tmp_path, home):
    write(home, unpacked("leaf"))
    report = licencegate.audit(write(tmp_path, app("leaf") | {".cargo/config.toml": 'paths = ["../leaf"]'}))
    assert [project.file for project in report.unread] == [".cargo/config.toml"]


@pytest.mark.parametrize(
    ("asked", "is_stale"),
    [
        (', features = ["fast"] }', True),
        (' }\n[features]\nquick = ["mid/fast"]', True),
        (', features = ["weak"] }', False),
        (" }", False),
    ],
)
def test_a_feature_that_the_lockfile_has_not_met_is_missing(tmp_path, home, asked, is_stale):
    more = '[dependencies]\nleaf = { version = "1", optional = true }\n[features]\n'
    write(home, unpacked("mid", more=more + 'fast = ["faster"]\nfaster = ["dep:leaf"]\nweak = ["leaf?/std"]\n'))
    write(tmp_path, app("mid") | package("app", '[dependencies]\nmid = { version = "1"' + asked))
    assert verdicts(tmp_path).get("leaf") == ("missing" if is_stale else None)


def test_a_dependency_that_moves_to_another_registry_is_missing(tmp_path, home):
    files = app("leaf") | package("app", '[dependencies]\nleaf = { version = "1", registry = "corp" }')
    files["Cargo.lock"] = files["Cargo.lock"].replace(SOURCE, "registry+https://example.test/rust-lang/any-index")
    assert verdicts(write(tmp_path, files))["leaf"] == "missing"


def with_fork(keys, files=(), needs=()):
    manifest = package("app", '[dependencies]\nfork = { path = "fork" }') | {"LICENSE": full_text("MIT")}
    locked = lock({"app": ["fork"], "fork": needs, **{name: [] for name in needs}}, own=("app", "fork"))
    return manifest | locked | package("fork", keys, "fork") | dict(files)


def test_a_fork_is_known_by_the_file_that_its_manifest_points_to(tmp_path, home):
    files = with_fork('license-file = "TERMS"', {"fork/TERMS": full_text("GPL-3.0-only")})
    assert verdicts(write(tmp_path, files)) == {"fork 0.1.0": "denied"}


def test_a_licence_that_the_repository_keeps_for_others_does_not_make_a_fork_its_own(tmp_path, home):
    texts = dict.fromkeys(["fork/COPYING", "LICENSES/GPL-3.0-only.txt"], full_text("GPL-3.0-only"))
    assert verdicts(write(tmp_path, with_fork("", texts))) == {"fork 0.1.0": "denied"}


def test_a_forks_locked_dev_dependency_is_dev(tmp_path, home):
    files = with_fork('[dev-dependencies]\nleaf = "1"', {"fork/LICENSE": full_text("ISC")}, ["leaf"])
    assert packages(write(tmp_path, files))["leaf"].scope == "dev"


@pytest.mark.parametrize(
    ("named", "is_stale"), [("", True), (', registry = "other"', True), (', registry = "corp"', False)]
)
def test_a_dependency_that_leaves_its_registry_is_missing(tmp_path, named, is_stale):
    settings = f'[registries]\ncorp.index = "{SOURCE}"\nother.index = "sparse+https://other.example.test/"'
    files = app("leaf") | package("app", f'[dependencies]\nleaf = {{ version = "1"{named} }}')
    assert ("leaf" in verdicts(write(tmp_path, files | {".cargo/config.toml": settings}))) == is_stale


def test_a_star_in_members_matches_a_hidden_folder(tmp_path):
    files = {"Cargo.toml": '[workspace]\nmembers = ["crates/*"]'} | lock({"hidden": ["leaf"], "leaf": []}, ["hidden"])
    write(tmp_path, files | package("hidden", '[dev-dependencies]\nleaf = "1"', "crates/.hidden"))
    assert scopes(tmp_path) == {"leaf 1.0.0": "dev"}


def test_a_vendored_crate_is_found_under_any_name(tmp_path):
    settings = f'[source.it]\nregistry = "{SOURCE}"\nreplace-with = "ours"\n[source.ours]\ndirectory = "vendor"'
    files = under("vendor/rust-leaf", crate_files("leaf", licence="GPL-3.0-only"))
    files |= under("vendor/.old", crate_files("leaf")) | {".cargo/config.toml": settings}
    assert verdicts(write(tmp_path, app("leaf") | files)) == {"leaf 1.0.0": "denied"}


@pytest.mark.parametrize(
    "template", ['[package]\nname = "{{name}}"\n[dependencies]\nleaf = "1"', "{% if lib %}\n[lib]\n{% endif %}"]
)
def test_a_template_is_unread_unless_it_is_the_project(tmp_path, template):
    write(tmp_path, app() | {"starter/Cargo.toml": template} | package("part", folder="starter/part"))
    report = licencegate.audit(tmp_path)
    assert report.passed and [one.file for one in report.unread] == ["starter/Cargo.toml", "starter/part/Cargo.toml"]
    assert gate(tmp_path / "starter").returncode == 2
