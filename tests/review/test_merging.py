"""One view over several saved reports."""

import csv
import io
import json
import shutil
from pathlib import Path

import pytest

from tests.support.repository import SITE, distribution, gate, npm_app, under, write

RELEASED = Path(__file__).parent.parent / "compat/golden/mixed-check.json"
EXCEPTION = '[[exceptions]]\npackage = "lesser"\nlicence = "LGPL"\nreason = "{}"\nexpires = {}\nticket = "L-7"'
REPOSITORIES = {
    "shop": ({"shared": "MIT", "lesser": "LGPL-3.0-only"}, EXCEPTION.format("Unmodified.", "2999-01-01")),
    "blog": ({"shared": "MIT", "lesser": "LGPL-3.0-only"}, EXCEPTION.format("<script>=1|x", "2001-01-01")),
    "wiki": ({"shared": "MIT", "other": "MPL-2.0"}, ""),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    for name, (licences, policy) in REPOSITORIES.items():
        gate(
            "--format", "json=report.json", cwd=write(folder / name, {**npm_app(licences), "licencegate.toml": policy})
        )
    return folder


def merged(folder, *options, names=REPOSITORIES, status=1):
    done = gate("merge", *(f"{name}/report.json" for name in names), *options, cwd=folder)
    assert (done.returncode, done.stderr) == (status, "")
    return done.stdout


def test_as_json(folder):
    view = json.loads(merged(folder, "--format", "json"))
    assert [(one["name"], one["passed"]) for one in view["repositories"]] == [
        ("blog", False),
        ("shop", True),
        ("wiki", True),
    ]
    assert [tuple(row.values()) for row in view["licences"]] == [
        ("weak-copyleft", "LGPL-3.0-only", 1, 2),
        ("weak-copyleft", "MPL-2.0", 1, 1),
        ("permissive", "MIT", 1, 3),
    ]
    assert [(p["name"], p["verdict"], p["repositories"]) for p in view["packages"]] == [
        ("lesser", "denied", ["blog"]),
        ("lesser", "excepted", ["shop"]),
        ("other", "allowed", ["wiki"]),
        ("shared", "allowed", ["blog", "shop", "wiki"]),
    ]
    assert [(e["repository"], e["expires"]) for e in view["exceptions"]] == [
        ("blog", "2001-01-01"),
        ("shop", "2999-01-01"),
    ]
    assert view["exceptions"][1]["reason"] == "Unmodified. (ticket L-7)"


def test_it_passes_when_every_report_did(folder):
    assert merged(folder, names=["shop", "wiki"], status=0).endswith(
        "Passed. 2 repositories, 3 licences, 1 exception.\n"
    )


def test_who_uses_a_package(folder):
    assert "shared" not in merged(folder)
    assert "shared 1.0.0  MIT      blog, shop, wiki" in merged(folder, "--package", "SHA*")


@pytest.mark.parametrize("name", ["text", "markdown", "html"])
def test_an_ended_exception_is_marked_and_its_reason_stays_text(folder, name):
    page = merged(folder, "--format", name)
    assert "2001-01-01 (ended)" in page and "2999-01-01 (ended)" not in page
    assert ("<script>=1" in page) == (name == "text")


def test_as_csv(folder):
    rows = list(csv.DictReader(io.StringIO(merged(folder, "--format", "csv"))))
    assert [row["row"] for row in rows] == ["repository"] * 3 + ["exception"] * 2 + ["package"] * 6
    assert {row["repository"] for row in rows if row["name"] == "shared"} == set(REPOSITORIES)


def test_it_reads_what_the_first_release_saved(tmp_path):
    saved = json.loads(RELEASED.read_bytes())
    view = json.loads(gate("merge", shutil.copy(RELEASED, tmp_path / "old.json"), "--format", "json").stdout)
    assert view["repositories"][0]["name"] == "old"
    assert view["repositories"][0]["summary"] == saved["summary"]
    assert [(e["package"], e["expires"]) for e in view["exceptions"]] == [("lesser 2.0 (python) in api", "2999-01-01")]
    assert {row["category"] for row in view["licences"]} >= {"permissive", "weak-copyleft"}


@pytest.mark.parametrize("content", ["", "{}", '{"schema": 1, "added": []}', '{"schema": 1, "components": [{}]}', None])
def test_anything_else_is_refused(tmp_path, content):
    write(tmp_path, {} if content is None else {"bad.json": content})
    done = gate("merge", RELEASED, "bad.json", cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1) and "bad.json" in done.stderr


def saved(root, files, *options, command="check"):
    gate(command, "--format", "json=report.json", *options, cwd=write(root, files))
    return json.loads((root / "report.json").read_bytes())


def merge_of(root, *options):
    return gate("merge", "report.json", *options, cwd=root)


@pytest.mark.parametrize("options", [["--component", "a"], ["--direct"], ["--scope", "dev"]])
def test_a_part_of_a_repository_does_not_pass_for_the_whole(tmp_path, options):
    saved(tmp_path, under("a", npm_app({"x": "MIT"})) | under("b", npm_app({"y": "MIT"})), *options, command="list")
    done = merge_of(tmp_path)
    assert done.returncode == 1 and f"not the whole repository: {' '.join(options)}" in done.stdout


def test_nor_does_a_part_that_an_earlier_release_saved(tmp_path):
    files = under("a", npm_app({})) | under("b", npm_app({})) | {"licencegate.toml": "[components.b]"}
    report = saved(tmp_path, files, "--component", "a")
    del report["narrowed_by"]
    assert merge_of(write(tmp_path, {"report.json": report})).returncode == 1


def test_the_verdict_is_worked_out_again(tmp_path):
    report = saved(tmp_path, npm_app({"copyleft": "GPL-3.0-only"})) | {"passed": True}
    assert merge_of(write(tmp_path, {"report.json": report})).returncode == 1
    report["components"][0]["packages"][0]["fails"] = False
    assert merge_of(write(tmp_path, {"report.json": report})).returncode == 1
    report["components"][0]["packages"].clear()
    assert "has been edited" in merge_of(write(tmp_path, {"report.json": report})).stderr


@pytest.mark.parametrize(("floor", "holds"), [("warn = []", False), ('trust = ["exceptions"]', True)])
def test_an_exception_that_the_floor_refused_is_marked(tmp_path, floor, holds):
    licences, policy = REPOSITORIES["shop"]
    saved(tmp_path, {**npm_app(licences), "licencegate.toml": policy, "floor.toml": floor}, "--floor", "floor.toml")
    assert [one["holds"] for one in json.loads(merge_of(tmp_path, "--format", "json").stdout)["exceptions"]] == [holds]
    assert ("refused by the floor" in merge_of(tmp_path).stdout) != holds


def test_shipped_code_is_searched_and_counted(tmp_path):
    library = "video.libs/libavcodec.so.61"
    wheel = distribution("video", "1.0", "License-Expression: MIT", files={"RECORD": f"{library},,"})
    saved(tmp_path, {"requirements.txt": "video==1.0", f"{SITE}/{library}": b"\x7fELF" + bytes(60), **wheel})
    view = json.loads(merge_of(tmp_path, "--package", "*ffmpeg*", "--format", "json").stdout)
    assert [(one["name"], one["ships"][0]["name"]) for one in view["packages"]] == [("video", "FFmpeg")]
    assert [row["licence"][:4] for row in view["licences"]] == ["LGPL", "MIT"]


def test_the_order_of_an_expressions_parts_makes_no_second_licence(tmp_path):
    saved(tmp_path, npm_app({"a": "MIT AND ISC", "b": "ISC AND MIT"}))
    rows = json.loads(merge_of(tmp_path, "--format", "json").stdout)["licences"]
    assert [(row["licence"], row["packages"]) for row in rows] == [("ISC AND MIT", 2)]
