"""Where a crate's licence comes from, and the commands that show it."""

import json

import pytest

from tests.ecosystems.cargo.projects import REGISTRY, SOURCE, app, cargo, package, unpacked
from tests.ecosystems.outcomes import verdicts
from tests.licences.texts.samples import full_text
from tests.review.sample import commit
from tests.support.registries.archives import tarball_of
from tests.support.registries.cargo import crate_files
from tests.support.repository import gate, packages, under, write

PAIR = {"LICENSE-MIT": full_text("MIT"), "LICENSE-APACHE": full_text("Apache-2.0")}
LGPL_C = {
    "build.rs": 'fn main() { cc::Build::new().file("lame/encode.c").compile("lame"); }',
    "lame/encode.c": "/* SPDX-License-Identifier: LGPL-2.1-or-later */\nint encode(void);\n",
}


def archived(name, licence="MIT", files=(), more=""):
    contents = crate_files(name, "1.0.0", licence, more=more) | dict(files)
    return {f"registry/cache/{REGISTRY}/{name}-1.0.0.crate": tarball_of(under(f"{name}-1.0.0", contents))}


@pytest.mark.parametrize("store", [unpacked, archived])
@pytest.mark.parametrize(
    ("declared", "more", "files", "licence", "verdict"),
    [
        ("MIT/Apache-2.0", "", PAIR, "MIT OR Apache-2.0", "allowed"),
        ("MIT", "", {"COPYING": full_text("GPL-3.0-only")}, "MIT AND GPL-3.0-only", "denied"),
        (None, 'license-file = "doc/terms.txt"', {"doc/terms.txt": full_text("ISC")}, "ISC", "allowed"),
        (None, 'license-file = "../../TERMS"', {"TERMS": full_text("ISC")}, "ISC", "allowed"),
        (None, 'license-file = "TERMS"', {"TERMS": "Ask us before you use it for anything."}, None, "unknown"),
        (None, 'license-file = "TERMS"', {}, None, "unknown"),
        (None, "", {}, None, "unknown"),
        ("MIT", "", LGPL_C, "MIT", "denied"),
    ],
)
def test_a_crates_licence(tmp_path, home, store, declared, more, files, licence, verdict):
    write(home, store("leaf", declared, files=files, more=more))
    leaf = packages(write(tmp_path, app("leaf")))["leaf"]
    assert leaf.verdict == verdict
    assert licence is None or leaf.licence == licence


def test_a_crate_has_its_repositorys_address(tmp_path, home):
    write(
        home, unpacked("leaf", more='homepage = "https://example.test"\nrepository = "https://git.example.test/leaf"')
    )
    assert packages(write(tmp_path, app("leaf")))["leaf"].url == "https://git.example.test/leaf"


def test_another_registrys_crate_of_that_name_is_no_evidence(tmp_path, home):
    write(home, unpacked("leaf", registry="other.example.test-0123456789abcdef"))
    assert verdicts(write(tmp_path, app("leaf"))) == {"leaf 1.0.0": "missing"}


@pytest.mark.parametrize("place", ["archive", "both", "vendor"])
def test_a_copy_with_another_checksum_is_no_evidence(tmp_path, home, place):
    files = app("leaf")
    files["Cargo.lock"] = files["Cargo.lock"].replace(f'"{SOURCE}"', f'"{SOURCE}"\nchecksum = "{"0" * 64}"')
    if place == "vendor":
        files |= under(
            "vendor/leaf", crate_files("leaf") | {".cargo-checksum.json": {"files": {}, "package": "1" * 64}}
        )
        files[".cargo/config"] = (
            f'[source.it]\nregistry = "{SOURCE}"\nreplace-with = "v"\n[source.v]\ndirectory = "vendor"\n'
        )
    else:
        write(home, archived("leaf") | (unpacked("leaf") if place == "both" else {}))
    assert verdicts(write(tmp_path, files)) == {"leaf 1.0.0": "missing"}


def test_a_folder_that_cargo_did_not_finish_unpacking_is_no_evidence(tmp_path, home):
    write(home, unpacked("leaf", files={".cargo-ok": ""}))
    assert packages(write(tmp_path, app("leaf")))["leaf"].remedy == "cargo fetch"


def test_a_git_crate_may_link_to_its_repositorys_licence(crates, tmp_path):
    files = {
        "Cargo.toml": '[workspace]\nmembers = ["leaf"]\n',
        "TERMS": full_text("ISC"),
        **package("leaf", "", "leaf"),
    }
    checkout = write(tmp_path / "checkout", files)
    (checkout / "leaf/LICENSE").symlink_to("../TERMS")
    commit(checkout)
    root = write(tmp_path / "app", package("app", f'[dependencies]\nleaf = {{ git = "{checkout.as_uri()}" }}'))
    cargo(root, "fetch")
    assert packages(root)["leaf"].licence == "ISC"


def test_diff_why_and_notices(tmp_path, home):
    write(home, unpacked("leaf", "MIT OR Apache-2.0", files=PAIR) | unpacked("bignum", "LGPL-3.0+"))
    commit(write(tmp_path, app("leaf")))
    assert "Permission is hereby granted" in gate("notices", tmp_path).stdout
    done = gate("diff", write(tmp_path, app("leaf", "bignum")), "--base", "HEAD", "--format", "json")
    added = [(found["purl"], found["verdict"]) for found in json.loads(done.stdout)["added"]]
    assert (done.returncode, added) == (1, [("pkg:cargo/bignum@1.0.0", "denied")])
    assert "bignum-1.0.0/Cargo.toml" in gate("why", "bignum", tmp_path).stdout


def test_source_that_is_not_compiled_brings_no_duties(tmp_path, home):
    write(home, unpacked("a", files={**LGPL_C, "lame/cli.c": "/* SPDX-License-Identifier: GPL-3.0-only */"}))
    duties = gate("obligations", write(tmp_path, app("a"))).stdout
    assert "LGPL-2.1-or-later" in duties and "GPL-3.0" not in duties
