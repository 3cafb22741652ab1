"""Scopes and features are those that `cargo tree` shows, from installed crates and from records."""

import os
import random
import re
import shutil
from pathlib import Path

import pytest

from licencegate.ecosystems.cargo.survey import CargoSurvey
from licencegate.ecosystems.interface import Site
from licencegate.ecosystems.walk import inventory
from licencegate.evidence.records import load_records
from licencegate.files.disk import DiskTree
from licencegate.host import Host
from tests.ecosystems.cargo.projects import app, cargo, lock, package, unpacked
from tests.ecosystems.outcomes import scopes, verdicts
from tests.support.fetching import entries, fetch
from tests.support.registries.cargo import crate_files, needs
from tests.support.repository import under, write

SEEDS = int(os.environ.get("LICENCEGATE_SEEDS", "9"))
FEATURES = ("default", "one", "two", "three")
MACRO = "[lib]\nproc-macro = true"


def random_crate(chance, others):
    """Its dependencies, on some of the others, and its features."""
    dependencies = []
    for name in chance.sample(others, min(len(others), chance.randint(2, 4))):
        rename = chance.choice([None, None, f"my-{name}"])
        for kind in chance.sample(["normal", "build", "dev"], chance.choice([1, 1, 2])):
            kind = "normal" if chance.random() < 0.5 and not any(d["package"] == name for d in dependencies) else kind
            if not any((d["package"], d["kind"]) == (name, kind) for d in dependencies):
                target = chance.choice([None, None, None, 'cfg(not(target_os = "none"))'])
                optional = kind != "dev" and chance.random() < 0.6
                asked = chance.sample(FEATURES[1:], chance.choice([0, 0, 1]))
                dependencies.append(needs(name, "1", kind, target, optional, rename, asked, chance.random() < 0.5))
    items = []
    for key in sorted({one["name"] for one in dependencies}):
        items.append(f"{key}/{chance.choice(FEATURES)}")
        if any(one["optional"] for one in dependencies if one["name"] == key):
            items += [f"{key}?/{chance.choice(FEATURES)}"] * 2 + [chance.choice([key, f"dep:{key}"])]
    features = {}
    for at, name in enumerate(FEATURES):
        choices = [*items, *FEATURES[at + 1 :]]
        features[name] = sorted(set(chance.sample(choices, min(len(choices), chance.randint(0, 2)))))
    return dependencies, features


def random_workspace(seed, crates, root):
    chance = random.Random(seed)
    names = []
    for number in range(14):
        dependencies, features = random_crate(chance, names)
        more = MACRO if chance.random() < 0.2 else ""
        crates.publish(f"crate{number}", dependencies=dependencies, more=more, features=features)
        names.append(f"crate{number}")
    resolver = ["", 'resolver = "2"', 'resolver = "3"'][seed % 3]
    write(root, {"Cargo.toml": f'[workspace]\nmembers = ["first", "second"]\n{resolver}'})
    for member, others in (("first", names[6:]), ("second", [*names[9:], "first"])):
        dependencies, features = random_crate(chance, others)
        dependencies = [one | {"path": "../first"} if one["package"] == "first" else one for one in dependencies]
        more = MACRO if chance.random() < 0.2 else ""
        write(root, under(member, crate_files(member, "1.0.0", None, dependencies, more, features)))
    cargo(root, "fetch")


def by_cargo(root, *options):
    """The features of each crate that is built into the product."""
    # With `--target=all`, Cargo draws one branch for a crate that has the same features in a macro and in the product.
    options = ("--target=aarch64-unknown-linux-musl", *options)
    tree = cargo(root, "tree", "--edges=normal", "--prefix=none", "--format={p} [{f}]", *options)
    found = {}
    for name, features in re.findall(r"^(crate\d+) .*\[(.*)\]", tree, re.MULTILINE):
        found.setdefault(name, set()).update(filter(None, features.split(",")))
    return found


def by_gate(root, **options):
    disk = DiskTree(str(root))
    survey = CargoSurvey(Site(disk, disk, "", Host.current(), load_records(disk, ["cargo"]), **options))
    items = inventory(survey.graph)[None]
    assert all(item.version for item in items)
    return {item.name: item.first.features for item in items if item.scope == "runtime"}


@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_random_workspace_is_resolved_as_cargo_resolves_it(seed, crates, tmp_path, home):
    random_workspace(seed, crates, tmp_path)
    expected = by_cargo(tmp_path, "--workspace", "--all-features")
    assert by_gate(tmp_path) == expected
    assert by_gate(tmp_path / "second") == by_cargo(tmp_path / "second", "--all-features")
    assert by_gate(tmp_path, features=("default",)) == by_cargo(tmp_path, "--workspace")
    if seed < 3 or seed % 10 == 0:
        shutil.rmtree(home / "registry")
        fetch(tmp_path)
        assert by_gate(tmp_path) == expected


def with_a_weak_feature(crates, root):
    crates.publish("store", licence="LGPL-3.0-only", features={"fast": []})
    crates.publish("tool", licence="GPL-3.0-only")
    dependencies = [needs("store", optional=True), needs("tool", kind="build")]
    crates.publish("jobs", dependencies=dependencies, features={"fast": ["store?/fast"]})
    cargo(
        write(root, package("app", '[dependencies]\njobs = { version = "1", features = ["fast"] }')),
        "generate-lockfile",
    )


def test_an_entry_with_no_manifest_counts_every_feature_until_it_is_renewed(crates, tmp_path):
    with_a_weak_feature(crates, tmp_path)
    fetch(tmp_path)
    file = tmp_path / "licences.lock"
    renewed = file.read_text()
    # Release 0.1.0 wrote this file. Another zlib packs the crates differently, so it is given today's checksums.
    checksums = iter(re.findall(r"sha256:\w+", renewed))
    old = Path(__file__).with_name("version-2.licences.lock").read_text()
    file.write_text(re.sub(r"sha256:\w+", lambda _: next(checksums), old))
    assert scopes(tmp_path) == {"jobs 1.0.0": "runtime", "store 1.0.0": "runtime", "tool 1.0.0": "dev"}
    fetch(tmp_path, "--verify")
    fetch(tmp_path)
    assert (file.read_text(), scopes(tmp_path)["store 1.0.0"]) == (renewed, "dev")


@pytest.mark.parametrize(
    ("pattern", "edited"), [('kind = "build"', 'kind = "build", optional = true'), (r"(?s)manifest = \[.*?\n\]\n", "")]
)
def test_verify_notices_an_edit_to_an_entrys_manifest(pattern, edited, crates, tmp_path):
    with_a_weak_feature(crates, tmp_path)
    fetch(tmp_path)
    file = tmp_path / "licences.lock"
    file.write_text(re.sub(pattern, edited, file.read_text()))
    assert "`manifest` differs" in fetch(tmp_path, "--verify", status=1)


def test_a_crate_that_is_not_here_may_turn_on_any_feature(tmp_path, home):
    write(home, unpacked("jobs", dependencies=[needs("store", optional=True), needs("unlocked", optional=True)]))
    write(tmp_path, app("absent") | lock({"app": ["absent"], "absent": ["jobs"], "jobs": ["store"], "store": []}))
    assert scopes(tmp_path) == dict.fromkeys(["absent 1.0.0", "jobs 1.0.0", "store 1.0.0"], "runtime")


@pytest.mark.parametrize(
    ("name", "files", "scope"),
    [
        ("codec-src", {"src/codec.c": "", "build.rs": ""}, "runtime"),
        ("codec-upstream", {"upstream/lib/codec.c": ""}, "runtime"),
        ("codec-packed", {"codec-1.0.tar.gz": ""}, "runtime"),
        ("empty-src", {}, "dev"),
        ("compiler", {"src/probe.c": "", "test-data/one.lib": ""}, "dev"),
        ("unpacker", {"zlib/inflate.c": "", "build.rs": ""}, "dev"),
    ],
)
@pytest.mark.parametrize("through", ["directly", "through a helper"])
def test_a_build_dependency_ships_if_it_carries_a_library(name, files, scope, through, crates, tmp_path, home):
    crates.publish("maker")
    crates.publish(name, dependencies=[needs("maker")], files=files)
    crates.publish("helper", dependencies=[needs(name)])
    crates.publish("codec-sys", dependencies=[needs(name if through == "directly" else "helper", kind="build")])
    cargo(write(tmp_path, package("app", '[dependencies]\ncodec-sys = "1"')), "fetch")
    installed = scopes(tmp_path)
    assert (installed[f"{name} 1.0.0"], installed["maker 1.0.0"]) == (scope, "dev")
    if through == "directly":
        shutil.rmtree(home / "registry")
        fetch(tmp_path)
        assert entries(tmp_path) and scopes(tmp_path) == installed


def test_what_a_member_turns_on_at_any_depth_must_be_locked(tmp_path, home):
    codec = crate_files("codec", dependencies=[needs("inner")], features={"default": ["inner/engine"]})
    write(home, unpacked("codec", files=codec) | unpacked("inner", dependencies=[needs("engine", optional=True)]))
    shared = '[workspace.dependencies]\ncodec = { version = "1", default-features = false }'
    write(tmp_path, lock({"app": ["codec"], "codec": ["inner"], "inner": []}))
    for written, verdict in (("", None), (", default-features = true", "missing")):
        write(tmp_path, package("app", f"[dependencies]\ncodec = {{ workspace = true{written} }}\n{shared}"))
        assert verdicts(tmp_path).get("engine") == verdict


def test_a_path_crates_optional_dependency_need_not_be_locked(tmp_path):
    files = package("app", '[dependencies]\nsub = { path = "sub" }') | lock({"app": ["sub"], "sub": []}, ("app", "sub"))
    write(tmp_path, files | package("sub", '[dependencies]\nleaf = { version = "1", optional = true }', "sub"))
    assert verdicts(tmp_path) == {"leaf": "skipped"}
