"""Which files of a module are in the program, with `go list` and the C compiler as the oracles."""

import json
import os
import subprocess

import pytest

from licencegate.ecosystems.go.sources import Code
from licencegate.files.disk import DiskTree
from tests.support.repository import write
from tests.support.tools import need

GO_MOD = {"go.mod": "module example.test/lib\n\ngo 1.21\n"}
PLAIN = "package lib\n"
LISTS = ("GoFiles", "CgoFiles", "CFiles", "CXXFiles", "HFiles", "SFiles", "SysoFiles", "EmbedFiles")


def compiled(root, folder=""):
    return sorted(Code(DiskTree(str(root)).at("", "lib")).dossier([folder]).contents.paths)


def listed_by_go(root):
    environ = {**os.environ, "CGO_ENABLED": "1"}
    done = subprocess.run([need("go"), "list", "-json"], cwd=root, env=environ, capture_output=True, check=True)
    package = json.loads(done.stdout)
    return sorted(path for key in LISTS for path in package.get(key, ()))


def embedding(patterns):
    return f'package lib\n\nimport "embed"\n\n//go:embed {patterns}\nvar files embed.FS\n'


def test_the_files_that_go_ignores_are_left_out(tmp_path):
    ignored = ["_a.go", ".a.go", "a_test.go", "_b.c", "tool.py", "below/a.go"]
    files = {
        "a.go": 'package lib\n\nimport "C"\n',
        "generate.go": "//go:build ignore\n\npackage main\n",
        **dict.fromkeys(["b.c", "b.h", "c.cpp", "d.S", "e.syso"], "\n"),
        **dict.fromkeys(ignored, PLAIN),
    }
    write(tmp_path, GO_MOD | files)
    assert compiled(tmp_path) == listed_by_go(tmp_path) == ["a.go", "b.c", "b.h", "c.cpp", "d.S", "e.syso"]


def test_c_is_not_compiled_without_cgo(tmp_path):
    write(tmp_path, GO_MOD | {"a.go": PLAIN, "b.c": "\n"})
    assert compiled(tmp_path) == ["a.go"]


def test_a_file_for_another_platform_counts(tmp_path):
    write(tmp_path, GO_MOD | {"a_plan9.go": PLAIN, "b.go": "//go:build js\n\n" + PLAIN})
    assert compiled(tmp_path) == ["a_plan9.go", "b.go"]


@pytest.mark.parametrize(
    "patterns",
    ["web", "all:web", "web/*", "web/*.js", "web/[ab].js", "web/?.js one.wasm", '"two words.txt"', "`web/in`"],
)
def test_what_is_embedded_is_what_go_embeds(tmp_path, patterns):
    assets = ["web/a.js", "web/c.js", "web/_b.js", "web/.c.css", "web/in/d.js", "web/in/_e.js", "one.wasm"]
    write(tmp_path, GO_MOD | {"a.go": embedding(patterns), **dict.fromkeys([*assets, "two words.txt"], "x")})
    assert compiled(tmp_path) == listed_by_go(tmp_path)


def test_includes_are_followed_as_the_c_compiler_follows_them(tmp_path):
    preamble = '#include "src/x.c"\n#include <api.h>\n'
    files = {
        "pkg/a.go": f'package lib\n\n/*\n#cgo CFLAGS: -I${{SRCDIR}}/../include\n{preamble}*/\nimport "C"\n',
        "pkg/src/x.c": '# include "x.h"\n#include "../../shared/_y.inc"\n',
        "pkg/src/x.h": '#pragma once\n#include "x.h"\n',
        **dict.fromkeys(["shared/_y.inc", "include/api.h", "include/unused.h", "pkg/src/unused.c"], "\n"),
    }
    write(tmp_path, GO_MOD | files)
    command = [need("cc"), "-MM", "-I../include", "-xc", "-"]
    rule = subprocess.run(command, input=preamble, cwd=tmp_path / "pkg", capture_output=True, text=True, check=True)
    included = {os.path.normpath(f"pkg/{word}") for word in rule.stdout.split()[1:] if word not in ("\\", "-")}
    assert len(included) == 4
    assert compiled(tmp_path, "pkg") == sorted({"pkg/a.go", *included})


def test_linked_archives_and_the_licence_files_above_them_count(tmp_path):
    flags = "// #cgo linux LDFLAGS: -L${SRCDIR}/libs/linux -lone\n// #cgo darwin LDFLAGS: ${SRCDIR}/libs/libtwo.a\n"
    linked = ["libs/COPYING", "libs/libtwo.a", "libs/linux/libone.a"]
    files = dict.fromkeys([*linked, "libs/linux/libunused.a", "other/COPYING"], "x")
    write(tmp_path, GO_MOD | {"a.go": f'package lib\n\n{flags}import "C"\n', **files})
    assert compiled(tmp_path) == ["a.go", *linked]


@pytest.mark.parametrize(
    "preamble",
    [
        "#cgo CFLAGS: -isystem ${SRCDIR}/inc\n#include <x.h>",
        '#cgo CFLAGS: -iquote inc\n#include "x.h"',
        '#cgo CFLAGS: -I"${SRCDIR}/inc"\n#include <x.h>',
        '#cgo\tlinux CFLAGS: "-I${SRCDIR}/inc"\n#include <x.h>',
        "#cgo CFLAGS: -Iinc -include x.h",
        '#import "inc/x.h"',
    ],
)
def test_every_way_to_name_a_header_is_followed(tmp_path, preamble):
    write(tmp_path, {"a.go": f'package lib\n\n/*\n{preamble}\n*/\nimport "C"\n', "inc/x.h": "\n", "inc/y.h": "\n"})
    assert compiled(tmp_path) == ["a.go", "inc/x.h"]


@pytest.mark.parametrize("flag", ["./l/libx.a", "-Wl,--whole-archive,${SRCDIR}/l/libx.a", "-L l -l x"])
def test_every_way_to_name_an_archive_is_followed(tmp_path, flag):
    write(tmp_path, {"a.go": f'package lib\n\n// #cgo LDFLAGS: {flag}\nimport "C"\n', "l/libx.a": "x"})
    assert compiled(tmp_path) == ["a.go", "l/libx.a"]


def test_assembly_includes_without_cgo(tmp_path):
    write(tmp_path, {"a.go": PLAIN, "a.s": '#include "inc/x.h"\n', "inc/x.h": "\n", "unused.h": "\n"})
    assert compiled(tmp_path) == ["a.go", "a.s", "inc/x.h"]


def test_a_swig_file_turns_cgo_on(tmp_path):
    write(tmp_path, {"a.go": PLAIN, "x.swigcxx": "\n", "x.cxx": "\n"})
    assert compiled(tmp_path) == ["a.go", "x.cxx", "x.swigcxx"]


def test_an_include_cannot_lead_out_of_the_module(tmp_path):
    write(tmp_path, {"outside.c": "\n", "lib/a.go": 'package lib\n\n// #include "../outside.c"\nimport "C"\n'})
    assert compiled(tmp_path / "lib") == ["a.go"]


def test_a_constraint_leaves_out_c_too_and_a_quoted_directive_embeds_nothing(tmp_path):
    code = 'package lib\n\nimport "C"\nimport _ "embed"\n\n// Write //go:embed d.js to embed it.\n'
    write(tmp_path, GO_MOD | {"a.go": code, "b.c": "//go:build ignore\n\nint b;\n", "c.c": "\n", "d.js": "x"})
    assert compiled(tmp_path) == listed_by_go(tmp_path) == ["a.go", "c.c"]


@pytest.mark.parametrize(
    ("line", "is_included"),
    [('#define G "x/g.c"\n#include G', True), ('/* a */ #include "x/g.c"', True), ('/* #include "x/g.c" */', False)],
)
def test_an_include_counts_through_a_macro_and_not_in_a_comment(tmp_path, line, is_included):
    write(tmp_path, GO_MOD | {"a.go": 'package lib\n\nimport "C"\n', "b.c": f"{line}\n", "x/g.c": "\n"})
    assert ("x/g.c" in compiled(tmp_path)) == is_included


def test_an_archive_by_its_whole_name_and_a_scripts_banners_count(tmp_path):
    code = embedding("w/a.js").replace("import", '// #cgo LDFLAGS: -L${SRCDIR}/l -l:libk.a\nimport "C"\nimport')
    files = dict.fromkeys(["l/libk.a", "w/a.js", "w/a.js.LICENSE.txt"], "x")
    assert compiled(write(tmp_path, GO_MOD | {"a.go": code, **files})) == ["a.go", *files]
