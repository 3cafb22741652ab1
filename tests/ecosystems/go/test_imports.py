"""Reading one file's imports and build constraint."""

import pytest

from licencegate.ecosystems.go.imports import imports_of
from licencegate.files.disk import DiskTree
from tests.support.repository import write

BODY = 'package p\nimport "x.test/a"\n'


def read(folder, text):
    tree = DiskTree(str(write(folder, {"file.go": text})))
    return imports_of(tree, "", tree.listing(), main=True)


@pytest.mark.parametrize(
    "text",
    [
        BODY,
        "\ufeff" + BODY.replace("\n", "\r\n"),
        'package p;import"x.test/a";func f(){}',
        'package p\nimport (\n\t. `x.test/a` // "x.test/no"\n\t/* "x.test/no" **/\n)\nimport ()\nvar x = "x.test/no"',
        '/*\npackage q\nimport "x.test/no"\n*/\npackage p // import "x.test/no"\nimport é /***/ "x.test/a"',
        "// padding\n" * 9000 + BODY,
        *("package p\n" + " " * padding + 'import "x.test/a"\nfunc f() {}' for padding in range(4064, 4090, 5)),
    ],
    ids=lambda text: str(len(text)),
)
def test_every_way_to_write_an_import(text, tmp_path):
    assert read(tmp_path, text)[:2] == ({"x.test/a": "runtime"}, True)


@pytest.mark.parametrize(
    ("preamble", "scope"),
    [
        ("//go:build ignore\n", None),
        ("//go:build ignore && linux\r\n", None),
        ("/* Notice. */\n//go:build ignore\n", None),
        ("// +build ignore\n\n", None),
        ("//go:build tools\n", "dev"),
        ("// +build tools,linux ignore\n\n", "dev"),
        ("//go:build !ignore\n", "runtime"),
        ("//go:build (tools && linux) || plan9\n", "runtime"),
        ("//go:build devtools\n", "runtime"),
        ("//go:build linux\n// +build ignore\n\n", "runtime"),
        ("// +build ignore\n", "runtime"),
        ("// go:build ignore\n", "runtime"),
        ("/*\n//go:build ignore\n*/\n", "runtime"),
        ("/* Notice. */ //go:build ignore\n", "runtime"),
        ("/* Notice. */\n\n// +build ignore\n\n", "runtime"),
    ],
)
def test_build_constraints(preamble, scope, tmp_path):
    assert read(tmp_path, preamble + BODY).paths.get("x.test/a") == scope


@pytest.mark.parametrize(
    ("text", "understood"),
    [
        ('package p\nimport "x\\x2etest/a"\n', False),
        ('package p\nimport (\n"x.test/a"\n', False),
        ("{{ .Template }}", False),
        ("//go:build ignore\n\npackage {{ .Name }}\n", True),
        ("// Nothing but a comment.\n", True),
        ("", True),
    ],
)
def test_a_file_that_may_hide_an_import_is_not_understood(text, understood, tmp_path):
    assert read(tmp_path, text)[:2] == ({}, understood)
