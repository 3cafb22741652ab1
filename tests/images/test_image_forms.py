"""The forms that an image comes in, its layers, and what damage to them does."""

import gzip
import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest

from licencegate.files.image import open_image
from tests.support.images import SITE, archive, debian, digest, layout, report, saved, verdicts, wheel
from tests.support.packing import Link, tarred
from tests.support.repository import gate, write

LAYERS = debian(), wheel("plain", "GPL-2.0-only")
EXPECTED = {"shell": "allowed system", "plain": "denied runtime"}
FORMS = {
    "docker save": lambda top: archive(top, saved(*LAYERS)),
    "piped through gzip": lambda top: write(top, {"i.tgz": gzip.compress(tarred(saved(*LAYERS)))}) / "i.tgz",
    "gzip layers": lambda top: archive(top, layout(*LAYERS)),
    "zstd layers": lambda top: archive(top, layout(*LAYERS, packing="tar+zstd")),
    "plain layers": lambda top: archive(top, layout(*LAYERS, packing="tar")),
    "layout": lambda top: write(top / "layout", layout(*LAYERS)),
    "root folder": lambda top: write(top / "root", LAYERS[0] | LAYERS[1]),
    "docker export": lambda top: archive(top, LAYERS[0] | LAYERS[1]),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_packages(form, tmp_path):
    assert verdicts(FORMS[form](tmp_path)) == EXPECTED


def test_a_failure_names_its_layer_and_instruction(tmp_path):
    steps = "ADD rootfs.tar / # buildkit", "RUN /bin/sh -c pip install plain # buildkit"
    done = gate("check", archive(tmp_path, saved(*LAYERS, steps=steps)), cwd=tmp_path)
    assert f"added by layer 2 ({digest(tarred(LAYERS[1]))[7:19]}): RUN pip install plain\n" in done.stdout
    assert "Failed: 1 denied." in done.stdout and done.returncode == 1


@pytest.mark.parametrize(
    ("step", "shown"),
    [
        ("/bin/sh -c #(nop) COPY dir:12 in /app ", "COPY dir:12 in /app"),
        ("|2 A=hunter2 B=x hunter2 /bin/sh -c pip install a", "RUN pip install a"),
        ("RUN |1 A=hunter2 /bin/bash -o pipefail -c make # buildkit", "RUN make"),
        ("RUN |1 A=hunter2 pip install a", "RUN ..."),
        ("RUN pip install -i https://me:hunter2@example.test/ a", "RUN pip install -i https://***@example.test/ a"),
        ("RUN NPM_TOKEN='hunter2 x' npm ci", "RUN NPM_TOKEN=*** npm ci"),
        ("RUN curl -H 'Authorization: Bearer hunter2' a?s=hunter2", "RUN curl -H 'Authorization: Bearer ***' a?***"),
    ],
)
def test_an_instruction_is_shown_without_secrets(step, shown, tmp_path):
    image = open_image(str(archive(tmp_path, saved(debian(), steps=[step]))), "image.tar", None, None)
    assert image.layers[0].instruction == shown


def test_platform_chooses_from_an_index(tmp_path):
    image = archive(tmp_path, layout(debian(), others={"arm64": LAYERS}))
    assert verdicts(image, "--platform", "linux/amd64") == {"shell": "allowed system"}
    assert verdicts(image, "--platform", "linux/arm64/v8") == EXPECTED
    assert "linux/amd64, linux/arm64; choose one with --platform" in gate("check", image).stderr
    assert "no image for linux/s390x" in gate("check", image, "--platform", "linux/s390x").stderr
    assert "is no image" in gate("check", tmp_path, "--platform", "linux/amd64").stderr


def test_progress_counts_the_layers(tmp_path):
    told = []
    open_image(str(archive(tmp_path, layout(*LAYERS))), "image.tar", None, lambda *step: told.append(step))
    assert told[-1] == ("Reading layers", 2, 2)


def tree_of(tmp_path, *layers):
    return open_image(str(archive(tmp_path, saved(*layers))), "image.tar", None, None).tree


@pytest.mark.parametrize(
    ("upper", "left"),
    [
        ({"a/.wh.b": ""}, ["a/c/d", "e"]),
        ({".wh.a": ""}, ["e"]),
        ({"a/new": "", "a/.wh..wh..opq": ""}, ["a/new", "e"]),
        ({"a/b": "", "a/.wh.b": ""}, ["a/b", "a/c/d", "e"]),
        ({"a/.wh.": "", "a/.wh..": "", "a/.wh...": ""}, ["a/b", "a/c/d", "e"]),
        ({"a": "a file now"}, ["a", "e"]),
        ({"e/f": ""}, ["a/b", "a/c/d", "e/f"]),
        ({"../out": "", "/abs": "", "./dot": ""}, ["a/b", "a/c/d", "abs", "dot", "e"]),
    ],
)
def test_whiteouts_apply_to_lower_layers_only(upper, left, tmp_path):
    assert sorted(tree_of(tmp_path, {"a/b": "", "a/c/d": "", "e": ""}, upper).files) == left


def test_a_layer_writes_through_a_lower_link(tmp_path):
    tree = tree_of(tmp_path, {"lib": Link("/usr/lib"), "usr/lib/a": "old"}, {"lib/a": "new", "lib/b": "b"})
    assert [tree.read(path) for path in ("usr/lib/a", "usr/lib/b", "lib/a")] == [b"new", b"b", b"new"]


@pytest.mark.parametrize("is_folder", [True, False])
def test_no_link_or_path_leads_to_the_host(is_folder, tmp_path):
    host = write(tmp_path / "host", wheel("secret", "MIT", site="site") | {"copyright": "License: MIT"})
    files = debian() | wheel("plain", "MIT") | {f"{SITE}/more.pth": f"{host}/site\n{'../' * 20}{host}/site\n"}
    del files["usr/share/doc/shell/copyright"]
    links = {"usr/share/doc/shell": str(host), "opt/lib/python3.11/site-packages": f"{'../' * 20}{host}/site"}
    if is_folder:
        image = write(tmp_path / "root", files)
        for path, target in links.items():
            (image / path).parent.mkdir(parents=True, exist_ok=True)
            (image / path).symlink_to(target)
    else:
        image = archive(tmp_path, saved(files | {path: Link(target) for path, target in links.items()}))
    assert verdicts(image) == {"shell": "unknown system", "plain": "allowed runtime"}


def test_no_policy_is_read_from_inside(tmp_path):
    root = write(tmp_path / "root", LAYERS[0] | LAYERS[1] | {"licencegate.toml": 'first-party = ["plain"]'})
    assert verdicts(root) == verdicts(root, cwd=root) == EXPECTED
    write(tmp_path, {"licencegate.toml": 'system-deny = ["GPL"]'})
    assert verdicts(root)["shell"] == "denied system"


def test_a_changed_root_folder_is_read_again(tmp_path):
    root = write(tmp_path / "root", debian() | wheel("plain", "MIT", {"plain/a.py": "x = 1\n"}))
    assert report(root)["passed"]
    write(root, {f"{SITE}/plain/a.py": "# SPDX-License-Identifier: GPL-3.0-only\n"})
    assert not report(root)["passed"]


def _largest(files):
    return max(files, key=lambda name: len(files[name]))


def _changed(files, change):
    return files | {_largest(files): change(files[_largest(files)])}


DAMAGE = {
    "lacks blobs/sha256/": lambda: {n: c for n, c in layout(*LAYERS, packing="tar").items() if len(c) < 5000},
    "lacks 0/layer.tar": lambda: {n: c for n, c in saved(*LAYERS).items() if n != "0/layer.tar"},
    "does not have its digest": lambda: _changed(layout(*LAYERS, packing="tar"), lambda b: b.replace(b"GPL", b"MIT")),
    "layer.tar in image.tar does not have": lambda: _changed(saved(*LAYERS), lambda b: b.replace(b"GPL", b"MIT")),
    "not a readable tar file": lambda: saved(tarred({"a": "x" * 5000})[:2000]),
    "1/layer.tar in image.tar does not have": lambda: saved(*LAYERS) | {"1/layer.tar": b""},
    "is cut short": lambda: layout(gzip.compress(tarred(LAYERS[0]))[:-4], packing="tar"),
    "larger than the limit": lambda: layout(tarred({"zeros": bytes(200 << 20)}), packing="tar+zstd"),
    "is not a digest": lambda: layout(*LAYERS) | {"index.json": json.dumps({"manifests": [{"digest": "../../x"}]})},
    "is no image": lambda: {"README": "a plain archive"},
}


@pytest.mark.parametrize("message", DAMAGE)
def test_damage_gets_one_line(message, tmp_path):
    archive(tmp_path, DAMAGE[message]())
    done = gate("check", "image.tar", cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1) and message in done.stderr


@pytest.mark.parametrize("form", [saved, layout, lambda *layers: layout(*layers, packing="tar")])
def test_a_layer_may_have_no_bytes_at_all(form, tmp_path):
    assert verdicts(archive(tmp_path, form(debian(), b""))) == {"shell": "allowed system"}


def test_a_layouts_layers_share_one_budget(tmp_path):
    layers = (tarred({name: bytes(50 << 20)}) for name in "abc")
    done = gate("check", write(tmp_path / "layout", layout(*layers, packing="tar+zstd")), cwd=tmp_path)
    assert (done.returncode, "larger than the limit" in done.stderr) == (2, True)


def test_an_image_in_which_nothing_is_recognised_does_not_pass(tmp_path):
    done = gate("check", archive(tmp_path, layout({"srv/notes.txt": "Nothing here.\n"})))
    assert (done.returncode, done.stdout) == (2, "") and "no package" in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="it looks in /proc")
def test_ctrl_c_leaves_nothing_behind(tmp_path):
    image = archive(tmp_path, layout({f"f{n}": "" for n in range(20_000)}))
    (scratch := tmp_path / "scratch").mkdir()
    command = [sys.executable, "-m", "licencegate", "check", image]
    run = subprocess.Popen(
        command,
        env=os.environ | {"TMPDIR": str(scratch)},
        stderr=subprocess.PIPE,
        # A job in the background inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )

    def is_unpacking():
        with suppress(FileNotFoundError):  # A file was closed meanwhile.
            return any(str(scratch) in os.readlink(entry) for entry in os.scandir(f"/proc/{run.pid}/fd"))

    while run.poll() is None and not is_unpacking():
        time.sleep(0.005)
    run.send_signal(signal.SIGINT)
    assert (run.communicate()[1], run.returncode, os.listdir(scratch)) == (b"", 130, [])
