"""Scopes: against the real `go list`, and where the walk cannot see everything."""

import os
import subprocess

import pytest

from tests.ecosystems.go.modules import cached, found, go_mod
from tests.licences.texts.samples import MIT, full_text
from tests.support.conformance.go import source
from tests.support.registries.go import GoProxy
from tests.support.repository import packages, write
from tests.support.tools import need

TARGETS = [
    ("linux", "amd64", "1"),
    ("linux", "arm64", "0"),
    ("windows", "386", "0"),
    ("darwin", "arm64", "1"),
    ("js", "wasm", "0"),
]


def tagged(constraint, *imports, package="lib"):
    return f"{constraint}\n\n{source(package, *imports)}"


LIB = {
    "lib.go": source("lib", "plain"),
    "lib_windows.go": source("lib", "windows"),
    "lib_darwin_arm64.go": source("lib", "apple"),
    "cgo.go": source("lib", "with-cgo") + 'import "C"\n',
    "pure.go": tagged("//go:build !cgo", "without-cgo"),
    "wasm.go": tagged("// +build js,wasm", "wasm"),
    "late.go": tagged("/* Notice. */\n\n// +build ignore", "after-a-block"),
    "gen.go": tagged("//go:build ignore", "idle", package="main"),
    "_old.go": source("lib", "idle"),
    "lib_test.go": source("lib", "idle"),
    "other/other.go": source("other", "idle"),
}
PROGRAM = {
    "main.go": source("main", "lib", "app/_hidden"),
    "_hidden/x.go": source("x", "hidden"),
    "cmd/vendor/main.go": source("main", "in-vendor"),
    "main_test.go": source("main_test", "check"),
    "sub/sub_windows_test.go": source("sub", "check-windows"),
    "testdata/x.go": source("x", "idle"),
    "skipped/x.go": source("x", "idle"),
    "tools/tools.go": tagged("//go:build tools", "idle"),
}
LEAVES = """plain windows apple with-cgo without-cgo wasm after-a-block idle hidden in-vendor
check-windows check-helper tool-helper"""


@pytest.mark.parametrize("is_vendored", [False, True])
def test_scopes_are_the_union_of_what_go_lists(is_vendored, app, cache):
    modules = {name: {"lib.go": source("lib")} for name in LEAVES.split()}
    modules |= {
        "lib": LIB,
        "check": {"c.go": source("c", "check-helper")},
        "tool": {"m.go": source("main", "tool-helper")},
    }
    write(app, {"go.mod": go_mod(*modules, more="tool example.test/tool\nignore ./skipped", go="1.25"), **PROGRAM})

    def go(*arguments, **variables):
        environ = os.environ | {"GOFLAGS": "-modcacherw -buildvcs=false", **variables}
        return set(subprocess.check_output([need("go"), *arguments], cwd=app, env=environ, text=True).split())

    with GoProxy() as proxy:
        for name, files in modules.items():
            proxy.publish(f"example.test/{name}", "v1.0.0", {"LICENSE": MIT, **files})
        go("mod", "tidy", GOPROXY=proxy.url)
    if is_vendored:
        go("mod", "vendor")

    def listed(*arguments, targets=TARGETS):
        command = ["list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}}{{end}}{{end}}", *arguments]
        return set().union(*(go(*command, GOOS=system, GOARCH=arch, CGO_ENABLED=cgo) for system, arch, cgo in targets))

    expected = dict.fromkeys(["example.test/idle", *listed("tool", targets=TARGETS[:1])], "dev")
    expected |= dict.fromkeys(listed("-test", "./..."), "test") | dict.fromkeys(listed("./..."), "runtime")
    assert len(expected) == len(modules)
    assert {name: package.scope for name, package in packages(app).items()} == expected


@pytest.fixture
def tooled(app, cache):
    """A program with a module in every scope. `absent` is not downloaded."""
    for name in ("check", "tool", "idle"):
        write(cache, cached(f"example.test/{name}"))
    mod = go_mod("check", "tool", "idle", "absent", more="tool example.test/tool")
    return write(app, {"go.mod": mod, "main.go": source("main"), "main_test.go": source("x", "check")})


@pytest.mark.parametrize(
    ("files", "check", "tool", "idle"),
    [
        ({}, "test", "dev", "dev"),
        ({"tools.go": tagged("//go:build tools", "absent")}, "test", "dev", "dev"),
        ({"more_test.go": source("x", "absent")}, "test", "test", "runtime"),
        ({"more.go": source("x", "absent")}, "runtime", "runtime", "runtime"),
        ({"more.go": source("x", "app/not-generated-yet")}, "runtime", "runtime", "runtime"),
        ({"more.go": "package x\nimport (\n"}, "runtime", "runtime", "runtime"),
    ],
)
def test_code_that_cannot_be_read_may_import_any_module(files, check, tool, idle, tooled):
    scopes = found(write(tooled, files), "scope")
    assert (scopes["check"], scopes["tool"], scopes["idle"]) == (check, tool, idle)


def test_a_module_named_like_a_standard_package_leaves_no_gap(app, cache):
    write(cache, cached("example.test/idle"))
    mod = go_mod("idle").replace("example.test/app", "database")
    write(app, {"go.mod": mod, "main.go": 'package main\nimport "database/sql"\n'})
    assert found(app, "scope") == {"idle": "dev"}


def test_with_no_source_every_module_is_runtime(app, cache):
    write(cache, cached("example.test/lib"))
    assert found(write(app, {"go.mod": go_mod("lib")}), "scope", "verdict") == {"lib": "runtime allowed"}


def test_what_a_dependency_imports_and_nothing_requires_is_missing(app, cache):
    write(cache, cached("example.test/lib", {"lib.go": source("lib", "unlisted")}))
    write(app, {"go.mod": go_mod("lib"), "main.go": source("main", "lib")})
    assert found(app, "verdict", "remedy")["unlisted"] == "missing go mod tidy"


def test_a_folder_that_only_a_tool_imports_does_not_change_the_licence(app, cache):
    write(cache, cached("example.test/lib", {"cmd/m.go": source("main"), "cmd/COPYING": full_text("GPL-3.0")}))
    write(app, {"go.mod": go_mod("lib", more="tool example.test/lib/cmd"), "main.go": source("main", "lib")})
    assert found(app, "licence") == {"lib": "MIT"}
