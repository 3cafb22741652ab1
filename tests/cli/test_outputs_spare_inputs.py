"""No output is written over a file that the same command reads."""

import pytest

from licencegate.reports import FORMATS
from tests.review.sample import MIT, commit
from tests.support.repository import gate, npm_app, write

FILES = {
    **npm_app({"lib": "MIT"}),
    "node_modules/lib/LICENSE": MIT,
    "node_modules/lib/index.js": "1",
    "src/main.c": "int a;",
    "LICENSE": MIT,
    "licencegate.toml": 'extends = "./shared.toml"',
    "shared.toml": "",
    "floor.toml": "warn = []",
    "licences.lock": "version = 2",
    "requirements.txt": "-r pins.in",
    "pins.in": "",
}


@pytest.mark.parametrize("file", [name for name in FILES if name != "LICENSE"])
def test_an_input_of_a_scan_is_refused(tmp_path, file):
    before = (write(tmp_path, FILES) / file).read_bytes()
    (tmp_path / "link").symlink_to(file)
    # With no cache, then while the report is remembered, and then from the remembered one.
    for options in (["--no-cache", "--output", "link"], ["--output", file], ["--format", f"json={file}"]):
        done = gate("--floor", "floor.toml", *options, cwd=tmp_path)
        assert done.returncode == 2 and "this command reads it" in done.stderr
    assert (tmp_path / file).read_bytes() == before


@pytest.mark.parametrize(
    ("command", "file"), [(["merge"], "a.json"), (["identify"], "licences.txt"), (["diff", "--base"], "a.json")]
)
def test_a_file_that_is_given_is_refused(tmp_path, command, file):
    gate("--format", f"json={file}", cwd=write(tmp_path, FILES))
    assert "this command reads it" in gate(*command, file, "--output", file, cwd=tmp_path).stderr


@pytest.mark.parametrize("stem", ["licences", "report", "THIRD-PARTY-NOTICES"])
def test_an_earlier_output_is_replaced(tmp_path, stem):
    commit(tmp_path, FILES)
    suffixes = {"text": "txt", "markdown": "md", "junit": "xml"}
    options = [f"--format={name}={stem}.{suffixes.get(name, name)}" for name in FORMATS["check"]]
    assert [gate(*options, cwd=tmp_path).returncode for _ in range(2)] == [0, 0]
