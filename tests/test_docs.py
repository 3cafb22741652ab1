"""Runs the examples in README.md and docs/, each block in a fresh sample repository.

- A `toml` block is a policy, unless its first line is a comment that names another file.
- In an `sh` or `console` block, each line that begins `licencegate ` or `$ licencegate ` is run, and must not exit 2.
- In a `console` block, the lines under a command are what it prints, word for word. `...` stands for any text.
- A `python` block is run, by pytest if it defines a test.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import textwrap
import tomllib

import pytest

from licencegate.cli import main
from licencegate.cli.arguments import parse
from licencegate.files.disk import DiskTree
from licencegate.policy.loading import load_policy
from tests.licences.texts.samples import full_text
from tests.reports.built_tools import ROOT
from tests.review.sample import three_parts
from tests.support.repository import SITE, distribution, gate, write

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
COMMAND = re.compile(r"(?m)^(?:\$ )?(licencegate(?: .*)?)$")
X264 = "av.libs/libx264-3d1f6fe9.so.165"
ALSA = "av.libs/libasound-fb561f36.so.2.0.0"
GMP = "av.libs/libgmp-8c6c054f.so.10.5.0"
WHEEL_WITH_X264 = {
    "requirements.txt": "av==18.1.1\n",
    **{f"{SITE}/{library}": b"\x7fELF" + bytes(60) for library in (ALSA, GMP, X264)},
    **distribution(
        *("av", "18.1.1", "License-Expression: BSD-3-Clause"),
        files={
            "licenses/LICENSE.txt": full_text("BSD-3-Clause"),
            "RECORD": f"{ALSA},,\n{GMP},,\n{X264},,\nav-18.1.1.dist-info/licenses/LICENSE.txt,,\n",
        },
    ),
}


def blocks(*languages, having=""):
    found = []
    for page in PAGES:
        text = page.read_text("utf-8")
        for match in re.finditer(r"(?ms)^ *```(\w*)\n(.*?)^ *```$", text):
            block, line = textwrap.dedent(match[2]), text.count("\n", 0, match.start()) + 1
            if match[1] in languages and re.search(having, block):
                found.append(pytest.param(block, id=f"{page.name}:{line}"))
    assert found, f"no {languages} block was found"
    return found


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    return three_parts(tmp_path_factory.mktemp("sample"))


@pytest.fixture
def root(sample, tmp_path):
    return shutil.copytree(sample, tmp_path / "repository")


@pytest.mark.parametrize("block", blocks("toml"))
def test_a_policy_loads(tmp_path, block):
    document = tomllib.loads(block)
    named = re.match(r"# (\S+\.(?:toml|lock))\b", block)
    is_project = "licencegate" in document.get("tool", {})
    file = "pyproject.toml" if is_project else named[1] if named else "licencegate.toml"
    if not (is_project or file.endswith("licencegate.toml")):
        assert document
        return
    file = os.path.basename(file)
    root = write(tmp_path / "a/b/repository", {file: block})
    for extended in re.findall(r'(?m)^extends = "([^"]+\.toml)"', block):
        write(root, {extended: ""})
    assert load_policy(DiskTree(str(root)), str(root)).file == file


@pytest.mark.parametrize("block", blocks("sh", "console", having=COMMAND))
def test_commands_run(root, block, monkeypatch):
    monkeypatch.chdir(root)
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    for line in COMMAND.findall(block.replace("\\\n", " ")):
        arguments = shlex.split(line, comments=True)[1:]
        if arguments[:1] != ["fetch"]:
            done = subprocess.run(["bash", "-c", f"{line}\nexit $PIPESTATUS"], capture_output=True, text=True)
            assert done.returncode in (0, 1), f"{line}\n{done.stderr}"
        elif not parse(arguments).all:
            # In this process, where the seal holds. With --all it would need a registry, so that is only parsed.
            assert main(arguments) == 0, line


@pytest.mark.parametrize("block", blocks("console"))
def test_the_output_that_a_page_shows_is_the_real_one(tmp_path, block):
    write(tmp_path, WHEEL_WITH_X264)
    for command, shown in re.findall(r"(?m)^\$ licencegate(.*)\n((?:(?!\$ ).*\n)*)", block):
        printed = " ".join(gate(*shlex.split(command), cwd=tmp_path).stdout.split())
        pattern = ".*".join(re.escape(" ".join(part.split())) for part in re.split(r"(?m)^\.\.\.$", shown))
        assert re.fullmatch(pattern, printed), printed


@pytest.mark.parametrize("block", blocks("python"))
def test_python_runs(root, block):
    runner = ["-m", "pytest", "--quiet"] if re.search(r"(?m)^def test_", block) else []
    write(root, {"test_example.py": block})
    done = subprocess.run([sys.executable, *runner, "test_example.py"], cwd=root, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#:\s]+)(?:#[^)]*)?\)", re.sub(r"(?ms)^ *```.*?^ *```$", "", page.read_text("utf-8")))
    assert [target for target in targets if not (page.parent / target).exists()] == []
