"""Files past the limits are refused in one line. None passes, hangs or crashes."""

import os
import zipfile

import pytest

from licencegate import GateError, audit, limits
from tests.support.repository import SITE, distribution, gate, npm_app, write

APP = npm_app({"one": "MIT"})
MANIFEST = "node_modules/one/package.json"
BOMB = "lockfileVersion: '9.0'\na0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
CHAIN = {f"p{number}.toml": f'extends = "p{number + 1}.toml"' for number in range(limits.NESTING + 5)}


def many_packages():
    return {f"node_modules/p{number}": {"version": "1.0.0"} for number in range(limits.ENTRIES + 1)}


def declaring(licence):
    return {MANIFEST: {"name": "one", "version": "1.0.0", "license": licence}}


CASES = {
    "deep JSON": (lambda: {"package-lock.json": '{"a":' * 200_000}, "nested too deeply"),
    "deep JSON in a package": (lambda: {MANIFEST: "[" * 200_000}, "nested too deeply"),
    "deep TOML": (lambda: {"uv.lock": "a = " + "[" * 200_000}, "nested too deeply"),
    "long TOML key": (lambda: {"uv.lock": "a." * 200_000 + "a = 1"}, "uv.lock"),
    "deep YAML": (lambda: {"pnpm-lock.yaml": "a: " + "[" * 200_000}, "nest"),
    "deep YAML blocks": (lambda: {"pnpm-lock.yaml": "- " * 200_000 + "x"}, "nested too deeply"),
    "YAML alias bomb": (lambda: {"pnpm-lock.yaml": BOMB}, "expands to more"),
    "YAML alias loop": (lambda: {"pnpm-lock.yaml": "a: &a [*a]"}, "no finished anchor"),
    "too many values": (lambda: {"package-lock.json": '{"a":[' + "[]," * limits.VALUES + "0]}"}, "values"),
    "too many packages": (
        lambda: {"package-lock.json": {"lockfileVersion": 3, "packages": many_packages()}},
        "entries",
    ),
    "too many requirements": (lambda: {"requirements.txt": "one\n" * (limits.ENTRIES + 1)}, "entries"),
    "huge number": (lambda: {"package-lock.json": '{"a":' + "9" * 100_000 + "}"}, "not valid JSON"),
    "huge lockfile": (lambda: {"package-lock.json": " " * (limits.FILE_BYTES + 1)}, "larger than the limit"),
    "deep brackets": (lambda: declaring("(" * 3000 + "MIT" + ")" * 3000), "levels of brackets"),
    "long expression": (lambda: declaring(" AND ".join(["(MIT OR ISC)"] * 5000)), "longer than the limit"),
    "deep brackets in a policy": (lambda: {"licencegate.toml": f'allow = ["{"(" * 3000}MIT{")" * 3000}"]'}, "brackets"),
    "list for a manifest": (lambda: {"package.json": []}, "package.json"),
    "list for packages": (lambda: {"package-lock.json": {"lockfileVersion": 3, "packages": []}}, "shape"),
    "include loop": (lambda: {"requirements.txt": "-r b.txt", "b.txt": "-r requirements.txt"}, "loop"),
    "extends loop": (lambda: {"licencegate.toml": 'extends = "a.toml"', "a.toml": 'extends = "./a.toml"'}, "loop"),
    "long extends chain": (lambda: {"licencegate.toml": 'extends = "p0.toml"', **CHAIN}, "extends"),
    "deep folders": (lambda: {"a/" * (limits.NESTING + 5) + "x": ""}, "folders deep"),
    "binary lockfile": (lambda: {"yarn.lock": bytes(range(256))}, "yarn.lock"),
}


def refusal(root):
    done = gate("check", root)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1), done.stderr[:500]
    assert len(done.stderr) < 500
    return done.stderr


@pytest.mark.parametrize("case", CASES)
def test_a_file_past_the_limits(tmp_path, case):
    files, message = CASES[case]
    assert message in refusal(write(tmp_path, {**APP, **files()}))


@pytest.mark.parametrize("name", ["package-lock.json", "licencegate.toml", "node_modules/one/LICENSE"])
def test_a_pipe_is_not_waited_on(tmp_path, name):
    path = write(tmp_path, APP) / name
    path.unlink(missing_ok=True)
    os.mkfifo(path)
    assert "a pipe or a device" in refusal(tmp_path)


@pytest.mark.parametrize(
    ("name", "target", "message"),
    [
        ("package-lock.json", "/dev/zero", "a pipe or a device"),
        ("package-lock.json", "package-lock.json", "symbolic links"),
        ("package-lock.json", "gone.json", "not there"),
        ("package.json", "gone.json", "not there"),
        ("node_modules/one/LICENSE", "LICENSE", "symbolic links"),
    ],
)
def test_a_link_to_no_file(tmp_path, name, target, message):
    path = write(tmp_path, APP) / name
    path.unlink(missing_ok=True)
    path.symlink_to(target)
    assert message in refusal(tmp_path)


def test_a_link_loop_outside_any_component_is_no_fault(tmp_path):
    (write(tmp_path, APP) / "loop").symlink_to("loop")
    assert audit(tmp_path).passed


def test_licence_files_are_bounded_in_sum(tmp_path):
    names = [f"p{number}" for number in range(limits.COMPONENT_LICENCE_BYTES // limits.LICENCE_FILE_BYTES + 1)]
    write(tmp_path, {**npm_app(dict.fromkeys(names, "MIT")), "text": bytes(limits.LICENCE_FILE_BYTES)})
    for name in names:
        os.link(tmp_path / "text", tmp_path / "node_modules" / name / "LICENSE")
    assert "in the component root is larger" in refusal(tmp_path)


def test_a_zip_bomb_is_not_inflated(tmp_path):
    write(tmp_path, distribution("one"))
    with zipfile.ZipFile(tmp_path / SITE / "bomb-1.0.egg", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("EGG-INFO/PKG-INFO", bytes(limits.FILE_BYTES + 1))
    assert "larger than the limit" in refusal(tmp_path)


@pytest.mark.parametrize("folder", ["services", "node_modules", "node_modules/one", "node_modules/one/lib"])
def test_an_unreadable_folder_is_an_error_and_no_absence(tmp_path, monkeypatch, folder):
    write(tmp_path, {**APP, "services/x": "", "node_modules/one/lib/x": ""})
    real = os.scandir

    # Root can read anything, and CI runs as root.
    def scandir(path):
        if os.path.samefile(path, tmp_path / folder):
            raise PermissionError(13, "Permission denied", path)
        return real(path)

    monkeypatch.setattr(os, "scandir", scandir)
    with pytest.raises(GateError, match=f"cannot read .*{folder}: Permission denied"):
        audit(tmp_path)
