"""The command on a real terminal, in a pipe, and under Ctrl-C."""

import contextlib
import os
import pty
import signal
import subprocess
import sys
import termios

import pytest

from tests.review.sample import changed_on_a_branch, npm_lock
from tests.support.repository import distribution, gate, go_app, npm_app, under, write

COMMAND = [sys.executable, "-m", "licencegate"]
LONG = "a-module-with-a-very-long-name/and-a-long-folder/and-another-below-it"


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = changed_on_a_branch(tmp_path_factory.mktemp("terminal"))
    name = "a-distribution-with-a-long-name"
    files = {"requirements.txt": f"{name}==1.0\n", **distribution(name, "1.0", "License-Expression: GPL-3.0-only")}
    return write(root, under("long", files | go_app({LONG: "Apache-2.0"})))


def on_terminal(root, *arguments, **variables):
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    environment = os.environ | {"TERM": "xterm", **variables}
    shown = b""
    with subprocess.Popen([*COMMAND, *arguments], cwd=root, env=environment, stdout=terminal):
        os.close(terminal)
        with contextlib.suppress(OSError):
            while block := os.read(screen, 65536):
                shown += block
    os.close(screen)
    return shown.decode()


def test_colour_on_a_terminal(root):
    assert "\x1b[1;31mdenied\x1b[0m" in on_terminal(root)


@pytest.mark.parametrize("variables", [{"NO_COLOR": "1"}, {"TERM": "dumb"}, {"NO_COLOR": "1", "FORCE_COLOR": "1"}])
def test_no_colour_where_it_is_not_wanted(root, variables):
    shown = on_terminal(root, **variables)
    assert "denied" in shown
    assert "\x1b" not in shown


def test_colour_in_a_pipe_only_by_force_and_never_in_a_file(root, tmp_path):
    assert "\x1b" not in gate(root).stdout
    done = gate(root, "--format", f"text={tmp_path}/report", env=os.environ | {"FORCE_COLOR": "1"})
    assert "\x1b[" in done.stdout
    assert "\x1b" not in (tmp_path / "report").read_text("utf-8")


@pytest.mark.parametrize(
    "arguments", ["check", "list", "diff --base main", "why a-distribution-with-a-long-name", "--help"]
)
def test_everything_fits_80_columns(root, arguments):
    lines = on_terminal(root, *arguments.split(), NO_COLOR="1").splitlines()
    assert len(lines) > 5
    assert [line for line in lines if len(line) > 80] == []


def test_a_command_is_never_broken_across_lines(root, tmp_path):
    assert "licencegate why a-distribution-with-a-long-name" in on_terminal(root)
    write(tmp_path, {f"{LONG}/requirements.txt": "absent==1.0\n"})
    assert f"cd {LONG} && pip install --requirement requirements.txt" in on_terminal(tmp_path)


def test_a_closed_pipe_ends_quietly_and_loses_no_file(tmp_path):
    source, sink = os.pipe()
    os.close(source)
    write(tmp_path, npm_app({"lib": "MIT"}))
    done = subprocess.run([*COMMAND, "--format", "json=a.json"], cwd=tmp_path, stdout=sink, stderr=subprocess.PIPE)
    os.close(sink)
    assert (done.returncode, done.stderr) == (141, b"")
    assert (tmp_path / "a.json").exists()


def test_ctrl_c_ends_quietly(tmp_path):
    locked = {f"lib{number}": ("1.0.0", "MIT") for number in range(2000)}
    write(tmp_path, npm_lock(locked, locked))
    with subprocess.Popen(
        [*COMMAND, "--format", "json"],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        # The report is larger than the pipe, so the command is still writing it.
        process.stdout.read(1)
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate()
    assert (process.returncode, errors) == (130, b"")


def test_a_merged_report_wraps_and_loses_nothing(tmp_path):
    reason = "It is used unmodified, is never passed on to anybody, and was agreed in the spring. " * 2
    policy = f'[[exceptions]]\npackage = "{LONG}"\nlicence = "LGPL"\nreason = "{reason}"'
    write(tmp_path, {**npm_app({"lib": "(MIT AND Zlib) OR BSD-3-Clause-Modification"}), "licencegate.toml": policy})
    name = "the-repository-of-the-payments-team.json"
    gate("--format", f"json={name}", cwd=tmp_path)
    shown = on_terminal(tmp_path, "merge", name, "--package", "*", NO_COLOR="1")
    assert [line for line in shown.splitlines() if len(line) > 80] == []
    assert shown.count("spring.") == 2
