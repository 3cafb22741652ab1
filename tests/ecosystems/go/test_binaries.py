"""`licencegate check BINARY`, on programs that the real compiler made."""

import json
import os
import subprocess

import pytest

from tests.ecosystems.go.modules import go_mod
from tests.licences.texts.samples import MIT, full_text
from tests.support.registries.go import GoProxy
from tests.support.repository import gate, write
from tests.support.tools import need

CODE = "package lib\n\n//go:noinline\nfunc F() { println() }\n"
LIB = {"lib.go": CODE, "LICENSE": MIT}
MAIN = """\
package main

import (
	a "example.test/lib/used.v1"
	b "example.test/nickname"
)

func main() { a.F(); b.F() }
"""


@pytest.fixture
def proxy(app, cache, monkeypatch):
    write(app, {"main.go": MAIN, "main_test.go": 'package main\nimport _ "example.test/check"\n'})
    write(
        app,
        {
            "go.mod": go_mod(
                "lib", "nickname", "check", more="replace example.test/nickname => example.test/Real v1.1.0"
            )
        },
    )
    folders = {
        "used.v1/a.go": CODE,
        "used.v1/LICENSE": full_text("ISC"),
        "use/a.go": CODE,
        "use/COPYING": full_text("GPL-3.0"),
    }
    with GoProxy() as proxy:
        proxy.publish("example.test/lib", "v1.0.0", LIB | folders)
        proxy.publish("example.test/check", "v1.0.0", LIB)
        real = {"go.mod": "module example.test/nickname\n", "LICENSE": full_text("AGPL-3.0")}
        proxy.publish("example.test/Real", "v1.1.0", LIB | real)
        monkeypatch.setenv("GOPROXY", proxy.url)
        yield proxy


def build(app, system="linux"):
    environ = os.environ | {"GOOS": system, "GOARCH": "amd64", "CGO_ENABLED": "0", "GOFLAGS": "-modcacherw -mod=mod"}
    command = [need("go"), "build", "-buildvcs=false", "-trimpath", "-ldflags=-s -w", "-o", "program"]
    subprocess.run(command, cwd=app, env=environ, check=True)


def judged(app):
    done = gate("check", "program", "--format", "json", cwd=app)
    (component,) = json.loads(done.stdout)["components"]
    return done.returncode, [(one["name"], one["version"], one["licence"]) for one in component["packages"]]


EXPECTED = (1, [("example.test/Real", "v1.1.0", "AGPL-3.0-only"), ("example.test/lib", "v1.0.0", "MIT AND ISC")])


@pytest.mark.parametrize("system", ["linux", "windows", "darwin"])
def test_a_stripped_program_is_judged_by_what_is_linked_into_it(system, app, proxy):
    build(app, system)
    assert judged(app) == EXPECTED


def test_fetch_supplies_a_programs_modules(app, proxy, monkeypatch):
    build(app)
    monkeypatch.setenv("GOMODCACHE", str(app / "empty"))
    assert "licencegate fetch program" in gate("check", "program", cwd=app).stdout
    assert gate("fetch", "program", cwd=app).returncode == 0
    assert judged(app) == EXPECTED


def test_a_module_from_a_local_folder_has_no_evidence(app, proxy):
    write(app, {"go.mod": go_mod("lib", "nickname", more="replace example.test/nickname => ./local")})
    build(write(app, {"local/go.mod": go_mod(name="nickname"), "local/lib.go": CODE}))
    assert judged(app) == (1, [EXPECTED[1][1], ("example.test/nickname", None, None)])


@pytest.mark.parametrize("content", [b"", b"\x7fELF" + bytes(100), b"\xff Go buildinf:" + bytes(100)])
def test_any_other_file_is_refused(content, app):
    done = gate("check", write(app, {"program": content}) / "program")
    assert done.returncode == 2 and "nor a Go program" in done.stderr
