"""The real cargo locks, fetches and vendors one workspace, and says what is in it."""

import json
import shutil

import pytest

import licencegate
from tests.ecosystems.cargo.projects import cargo, package
from tests.ecosystems.outcomes import scopes, verdicts
from tests.licences.texts.samples import full_text
from tests.review.sample import commit
from tests.support.fetching import fetch
from tests.support.registries.cargo import CargoRegistry, crate_files, needs
from tests.support.repository import under, write

ROOT = """
[workspace]
members = ["crates/*"]
exclude = ["crates/apart"]
resolver = "2"
[workspace.dependencies]
shared = "1"
older = { package = "twice", version = "1" }
[patch.crates-io]
patched = { path = "patches/patched" }
unused = { path = "patches/unused" }
"""
APP = """
[dependencies]
shared.workspace = true
twice = "2"
patched = "1"
macros = "1"
helper = {{ path = "../../helper" }}
inner = {{ git = "{git}" }}
private = {{ version = "1", registry = "corp" }}
feature = {{ version = "1", optional = true }}
[target.'cfg(target_os = "haiku")'.dependencies]
elsewhere = "1"
[build-dependencies]
generator = "1"
[dev-dependencies]
older.workspace = true
"""
CHECKOUT = {
    "Cargo.toml": '[workspace]\nmembers = ["inner"]\n[workspace.package]\nlicense = "ISC"\n',
    "LICENSE": full_text("ISC"),
    "template/Cargo.toml": "[package]\nname = {{name}}\n",
    **package("inner", 'license.workspace = true\n[build-dependencies]\nprobe = "1"', "inner"),
}


@pytest.fixture
def workspace(crates, tmp_path):
    for name in ("compiler", "parser", "feature", "elsewhere", "probe", "patched", "leaf", "twice", "both"):
        crates.publish(name)
    crates.publish("twice", "2.0.0", "Apache-2.0")
    crates.publish("shared", dependencies=[needs("compiler", kind="build"), needs("both"), needs("both", kind="build")])
    crates.publish("macros", dependencies=[needs("parser", rename="p")], more="[lib]\nproc-macro = true")
    crates.publish("generator", licence="GPL-3.0-only", dependencies=[needs("leaf"), needs("never", kind="dev")])
    checkout = tmp_path / "checkout"
    commit(write(checkout, CHECKOUT))
    with CargoRegistry() as corp:
        corp.publish("private", licence="Zlib")
        files = {
            "Cargo.toml": ROOT,
            ".cargo/config.toml": f'[registries.corp]\nindex = "{corp.index}"\n',
            **package("app", APP.format(git=checkout.as_uri()), "crates/app"),
            **package("helper", folder="helper"),
            **package("apart", "[workspace]", "crates/apart"),
            **under("patches/patched", crate_files("patched", "1.0.1", "MPL-2.0") | {"LICENSE": full_text("MPL-2.0")}),
            **package("unused", folder="patches/unused"),
        }
        cargo(write(tmp_path / "repository", files), "fetch")
        yield tmp_path / "repository"


def by_cargo(root):
    metadata = json.loads(cargo(root, "metadata", "--format-version=1", "--all-features"))
    labels = {
        f"{p['name']} {p['version']}" for p in metadata["packages"] if p["id"] not in metadata["workspace_members"]
    }
    tree = cargo(root, "tree", "--workspace", "--all-features", "--target=all", "--edges=normal", "--prefix=none")
    shipped = {" ".join(line.split()[:2]).replace(" v", " ") for line in tree.splitlines()}
    return {label: "runtime" if label in shipped else "dev" for label in labels}


def outcome(root):
    return {p.label: (p.scope, p.licence, p.verdict, p.via) for p in licencegate.audit(root).packages}


def test_the_packages_and_scopes_are_cargos(workspace):
    expected = by_cargo(workspace)
    assert {label for label, scope in expected.items() if scope == "dev"} == {
        *("compiler 1.0.0", "generator 1.0.0", "leaf 1.0.0", "probe 1.0.0", "twice 1.0.0")
    }
    assert scopes(workspace) == expected
    found = outcome(workspace)
    assert found["compiler 1.0.0"] == ("dev", "MIT", "skipped", ("shared", "compiler"))
    assert found["inner 0.1.0"][1:3] == ("ISC", "allowed")
    assert (found["private 1.0.0"][1], found["patched 1.0.1"][1], found["twice 2.0.0"][1]) == (
        *("Zlib", "MPL-2.0", "Apache-2.0"),
    )
    report = licencegate.audit(workspace)
    assert report.passed and {component.path for component in report.components} >= {".", "crates/apart"}


def test_archives_say_what_their_unpacked_sources_do(workspace, home):
    before = outcome(workspace)
    shutil.rmtree(home / "registry/src")
    shutil.rmtree(home / "registry/index")
    assert outcome(workspace) == before
    assert not (home / "registry/src").exists()


def test_a_vendor_folder_of_any_name_needs_no_cargo_home(workspace, home):
    before = outcome(workspace)
    settings = workspace / ".cargo/config.toml"
    settings.write_text(settings.read_text() + cargo(workspace, "vendor", "--respect-source-config", "third/rust"))
    shutil.rmtree(home)
    assert outcome(workspace) == before
    assert not any(component.path.startswith("third") for component in licencegate.audit(workspace).components)


def test_what_fetch_records_gives_the_same_scopes_and_verdicts(workspace, home):
    before = outcome(workspace)
    shutil.rmtree(home / "registry")
    assert verdicts(workspace)["shared 1.0.0"] == "missing"
    assert scopes(workspace)["compiler 1.0.0"] == "runtime"
    fetch(workspace)
    assert outcome(workspace) == before
    assert not (home / "registry").exists() and "127.0.0.1" not in (workspace / "licences.lock").read_text()


def test_a_member_is_scanned_by_the_lockfile_above_it(workspace):
    assert scopes(workspace / "crates/app") == by_cargo(workspace)
    assert scopes(workspace / "helper") == {}


@pytest.mark.parametrize("version", [1, 2, 3])
def test_an_older_lockfile_that_cargo_accepts_reads_the_same(crates, tmp_path, version):
    """Cargo keeps the format that it finds, so it is given a lockfile in the old one to complete."""
    leaf = crates.publish("leaf")
    crates.publish("stem", dependencies=[needs("leaf")])
    root = write(tmp_path, package("app", '[dependencies]\nleaf = "1"\n[dev-dependencies]\nstem = "1"'))
    cargo(root, "fetch")
    text = (root / "Cargo.lock").read_text().replace("version = 4", "version = 3" if version == 3 else "")
    if version == 1:
        source = text.partition('source = "')[2].partition('"')[0]
        text = "".join(line for line in text.splitlines(True) if not line.startswith("checksum"))
        text = text.replace(' "leaf",', f' "leaf 1.0.0 ({source})",').replace(' "stem",', f' "stem 1.0.0 ({source})",')
        text += f'\n[metadata]\n"checksum leaf 1.0.0 ({source})" = "{leaf.checksum}"\n'
    write(root, {"Cargo.lock": text})
    assert scopes(root) == by_cargo(root) == {"leaf 1.0.0": "runtime", "stem 1.0.0": "dev"}
    assert verdicts(root)["leaf 1.0.0"] == "allowed"


def test_a_replaced_crate_is_judged_as_its_replacement(crates, tmp_path):
    crates.publish("leaf")
    manifest = package("app", '[dependencies]\nleaf = "1"\n[replace]\n"leaf:1.0.0" = { path = "fork" }')
    fork = under("fork", crate_files("leaf", licence="GPL-3.0-only") | {"COPYING": full_text("GPL-3.0-only")})
    cargo(write(tmp_path, manifest | fork), "fetch")
    assert [(p.label, p.licence) for p in licencegate.audit(tmp_path).packages] == [("leaf 1.0.0", "GPL-3.0-only")]


@pytest.mark.parametrize(
    ("folders", "path"),
    [
        ((".old", "crates/leaf"), None),
        (("a/deep/leaf", "b"), None),
        (("target/leaf", "z"), None),
        (("a", "z"), "z"),
        ((".kept", "a"), ".kept"),
    ],
)
def test_of_two_copies_in_a_checkout_the_one_that_cargo_builds_is_judged(folders, path, crates, tmp_path, home):
    files = package("top", f'[dependencies]\nleaf = {{ path = "{path}" }}' if path else "")
    for folder, licence in zip(folders, ("MIT", "ISC"), strict=True):
        files |= under(folder, crate_files("leaf", licence=licence))
    commit(checkout := write(tmp_path / "checkout", files))
    root = write(tmp_path / "app", package("app", f'[dependencies]\nleaf = {{ git = "{checkout.as_uri()}" }}'))
    built = json.loads(cargo(root, "metadata", "--format-version=1"))["packages"]
    # As `core.abbrev = 6` would name it.
    (copy,) = home.glob("git/checkouts/*/*")
    copy.rename(copy.with_name(copy.name[:6]))
    assert [one.licence for one in licencegate.audit(root).packages] == [p["license"] for p in built if p["source"]]
