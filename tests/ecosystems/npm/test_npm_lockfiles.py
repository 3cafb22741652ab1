"""What is particular to npm's, pnpm's and Bun's lockfiles. tests/ecosystems/test_conformance.py has the rest."""

import pytest

import licencegate
from tests.ecosystems.npm.builders import GPL, bun_lock, installed, manifest, package_lock, pnpm_lock, yaml
from tests.ecosystems.outcomes import scopes, verdicts
from tests.support.repository import packages, write

ONE = "1.0.0"
GIT = "git+ssh://git@git.example.test/repo.git#00"


def test_a_shrinkwrap_and_every_other_lockfile_beside_it_are_read(tmp_path):
    files = package_lock(manifest(), {"a": {}}, version=4) | {"bun.lock": bun_lock({}, {"c": ["c@1.0.0", "", {}, ""]})}
    write(tmp_path, files | {"npm-shrinkwrap.json": {"dependencies": {"b": {"version": ONE}}}})
    assert list(verdicts(tmp_path)) == ["a 1.0.0", "b 1.0.0", "c 1.0.0"]


@pytest.mark.parametrize("flag", ["devOptional", "optional", "peer", "extraneous", "inBundle"])
def test_only_the_dev_flag_means_dev(tmp_path, flag):
    write(tmp_path, package_lock(manifest(dev={"a": ONE}), {"a": {flag: True}}))
    assert scopes(tmp_path) == {"a 1.0.0": "runtime"}


@pytest.mark.parametrize(
    ("conditions", "verdict"),
    [
        *(({key: ["other"]}, "skipped") for key in ("os", "cpu", "libc")),
        ({"os": "other"}, "skipped"),
        ({"os": ["!other"], "cpu": ["any"]}, "missing"),
        ({"os": ["other"], "license": GPL}, "denied"),
    ],
)
def test_conditions_skip_a_package_only_where_there_is_no_evidence(tmp_path, conditions, verdict):
    write(tmp_path, package_lock(manifest(optionalDependencies={"a": ONE}), {"a": {"optional": True, **conditions}}))
    assert verdicts(tmp_path) == {"a 1.0.0": verdict}


def test_the_lockfiles_licence_counts_until_a_copy_says_otherwise(tmp_path):
    write(tmp_path, package_lock(manifest(), {"a": {"license": "MIT"}, "b": {"license": "SEE LICENSE IN terms"}}))
    assert verdicts(tmp_path) == {"a 1.0.0": "allowed", "b 1.0.0": "missing"}
    assert verdicts(write(tmp_path, installed("a", licence=GPL)))["a 1.0.0"] == "denied"


def test_a_deleted_member_is_no_package(tmp_path):
    write(tmp_path, package_lock(manifest(), {"parts/gone": {"name": "gone", "extraneous": True}}))
    assert verdicts(tmp_path) == {}


def test_version_1_has_aliases_and_folders_in_the_version(tmp_path):
    entries = {"alias": {"version": "npm:@s/real@1.2.3"}, "lib": {"version": "file:lib", "requires": {"alias": "*"}}}
    write(tmp_path, {"package-lock.json": {"lockfileVersion": 1, "dependencies": entries}})
    assert list(verdicts(tmp_path)) == ["@s/real 1.2.3"]


@pytest.mark.parametrize(
    "files",
    [
        {"package-lock.json": {"lockfileVersion": 1, "dependencies": {"label": {"version": GIT}}}},
        {"yarn.lock": f'"label@{GIT}":\n  version "1.0.0"\n  resolved "{GIT}"\n'},
        {"yarn.lock": f'"label@{GIT}":\n  version "1.0.0"\n  resolved "https://git.example.test/tar.gz/00"\n'},
        {"bun.lock": bun_lock(manifest(needs={"label": GIT}), {"label": [f"real@{GIT}", {}, "00"]})},
    ],
    ids=["npm 6", "yarn", "yarn archive", "bun"],
)
def test_a_git_dependency_has_the_name_and_version_that_were_installed(tmp_path, files):
    write(
        tmp_path, {"package.json": manifest(needs={"label": GIT})} | files | installed("real", at="node_modules/label")
    )
    assert verdicts(tmp_path) == {"real 1.0.0": "allowed"}


@pytest.mark.parametrize(
    ("version", "key", "reference"),
    [
        (5.4, "/@s/a_b/1.0.0_peer@2.0.0", "1.0.0_peer@2.0.0"),
        (5.4, "/@s/a_b/1.0.0_biqbaboplfbrettd7655fr4n2y", "/@s/a_b/1.0.0_biqbaboplfbrettd7655fr4n2y"),
        ("6.0", "/@s/a_b@1.0.0(peer@2.0.0)", "/@s/a_b@1.0.0(peer@2.0.0)"),
        ("9.0", "@s/a_b@1.0.0(patch_hash=00)(peer@2.0.0(x@1.0.0))", "1.0.0(patch_hash=00)(peer@2.0.0(x@1.0.0))"),
    ],
)
def test_pnpm_cuts_peers_and_patches_from_the_version_alone(tmp_path, version, key, reference):
    lock = {"lockfileVersion": version, "devDependencies": {"@s/a_b": reference}, "packages": {key: {}}}
    if version == "9.0":
        lock |= {"packages": {"@s/a_b@1.0.0": {}}, "snapshots": {key: {}}}
    assert scopes(write(tmp_path, {"pnpm-lock.yaml": yaml(lock)})) == {"@s/a_b 1.0.0": "dev"}


def test_pnpms_own_word_for_runtime_counts_where_only_a_dev_edge_is_seen(tmp_path):
    lock = {"lockfileVersion": "6.0", "devDependencies": {"a": ONE}, "packages": {"/a@1.0.0": {"dev": False}}}
    assert scopes(write(tmp_path, {"pnpm-lock.yaml": yaml(lock)})) == {"a 1.0.0": "runtime"}


def test_pnpm_reads_both_documents(tmp_path):
    first = pnpm_lock({"packageManagerDependencies": {"pnpm": ONE}}, {"pnpm@1.0.0": {}})
    second = pnpm_lock({"dependencies": {"node": "runtime:26.0.0"}}, {"node@runtime:26.0.0": {}})
    write(tmp_path, {"pnpm-lock.yaml": f"---\n{first}\n---\n{second}"})
    assert scopes(tmp_path) == {"pnpm 1.0.0": "dev", "node 26.0.0": "runtime"}


def test_pnpm_13_is_json_with_trailing_commas(tmp_path):
    text = """{
\t"lockfileVersion": "13.0",
\t"projects": {".": {"dependencies": {"alias": "npm:a@1.0.0",}, "devDependencies": {"b": {"version": "1.0.0"},},},},
\t"packages": {"a@1.0.0": {"peerDependencies": {"c": {"version": "1.0.0"}}}, "b@1.0.0": {}, "c@1.0.0": {},},
}"""
    found = packages(write(tmp_path, {"pnpm-lock.yaml": text}))
    assert (found["b"].scope, found["c"].via) == ("dev", ("a", "c"))


SUPPLIED = manifest(needs={"a": ONE}, dev={"peer": ONE})


@pytest.mark.parametrize(
    "files",
    [
        {
            "pnpm-lock.yaml": pnpm_lock(
                {"dependencies": {"a": "1.0.0(peer@1.0.0)"}, "devDependencies": {"peer": ONE}},
                {"a@1.0.0(peer@1.0.0)": {"optionalDependencies": {"peer": ONE}}, "peer@1.0.0": {}},
            )
        },
        {
            "bun.lock": bun_lock(
                SUPPLIED,
                {
                    "a": ["a@1.0.0", "", {"peerDependencies": {"peer": "*", "unmet": "*"}, "optionalPeers": ["peer"]}],
                    "peer": ["peer@1.0.0", "", {}],
                },
            )
        },
    ],
    ids=["pnpm", "bun"],
)
def test_an_optional_peer_that_the_lockfile_wires_to_a_runtime_package_is_runtime(tmp_path, files):
    assert scopes(write(tmp_path, {"package.json": SUPPLIED} | files)) == {
        "a 1.0.0": "runtime",
        "peer 1.0.0": "runtime",
    }


def test_bun_resolves_an_edge_at_the_deepest_prefix_and_under_a_members_name(tmp_path):
    rows = {
        "@s/lib": ["@s/lib@workspace:lib"],
        "@s/lib/@s/a": ["@s/a@2.0.0", "https://registry.example.test//a", {"dependencies": {"b": "*"}}, ""],
        "@s/lib/@s/a/b": ["b@2.0.0", "", {}, ""],
        "@s/a": ["@s/a@1.0.0", "", {"dependencies": {"b": "*"}}, ""],
        "b": ["b@1.0.0", "", {}, ""],
    }
    lock = bun_lock(manifest(dev={"@s/a": ONE}), rows, {"lib": manifest("@s/lib", needs={"@s/a": "^2"})})
    found = scopes(write(tmp_path, {"bun.lock": lock}))
    assert found == {"@s/a 1.0.0": "dev", "@s/a 2.0.0": "runtime", "b 1.0.0": "dev", "b 2.0.0": "runtime"}


def test_buns_bundled_entry_gives_way_to_the_version_in_the_tarball(tmp_path):
    rows = {"a": ["a@1.0.0", "", {"dependencies": {"b": "*"}}], "a/b": ["b@2.0.0", "", {"bundled": True}]}
    files = {"bun.lock": bun_lock(manifest(needs={"a": ONE}), rows)} | installed("a", bundleDependencies=["b"])
    write(tmp_path, files | installed("b", at="node_modules/a/node_modules/b", licence=GPL))
    assert verdicts(tmp_path) == {"a 1.0.0": "allowed", "b 1.0.0": "denied", "b 2.0.0": "skipped"}


def test_buns_binary_lockfile_is_refused_with_the_command_that_converts_it(tmp_path):
    with pytest.raises(licencegate.GateError, match=r"bun\.lockb.*--save-text-lockfile"):
        licencegate.audit(write(tmp_path, {"bun.lockb": b"\0"}))


@pytest.mark.parametrize(("wanted", "unlocked"), [("work:^1.0.0", {}), ("work:2.0.0", {"a 2.0.0": "missing"})])
def test_pnpms_name_for_a_registry_is_no_part_of_a_version(tmp_path, wanted, unlocked):
    lock = pnpm_lock({"dependencies": {"a": "work:1.0.0"}}, {"a@work:1.0.0": {}})
    write(tmp_path, {"package.json": manifest(needs={"a": wanted}), "pnpm-lock.yaml": lock})
    assert verdicts(tmp_path) == {"a 1.0.0": "missing", **unlocked}
