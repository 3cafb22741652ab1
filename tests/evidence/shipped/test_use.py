"""A name only presumes: the manifest, and references from files in use, overrule it."""

import gzip
import json
import lzma

import brotli
import pytest

from tests.evidence.shipped.packages import ELF, X264, found, notice
from tests.licences.texts.samples import MIT, full_text
from tests.support.packing import tarred, zipped
from tests.support.repository import SITE, distribution, gate, npm_app, packages, under, write

GPL, HASHED = notice(mark="// "), notice()
TERMS = "You may use this code only in programs that read archives. You may not sell it, or use it to write them.\n"


def npm(root, files, policy="", **manifest):
    files = {"package.json": {"name": "a", "version": "1.0.0", "license": "MIT", **manifest}, **files}
    return packages(
        write(root, {**npm_app({"a": "MIT"}), **under("node_modules/a", files), "licencegate.toml": policy})
    )["a"]


def wheel(root, files, info=None):
    info = {"RECORD": "".join(f"{path},,\n" for path in files)} if info is None else info
    installed = distribution("a", "1.0", "License-Expression: MIT", files=info)
    return packages(write(root, {"requirements.txt": "a==1.0\n", **installed, **under(SITE, files)}))["a"]


# Spelt out here, so that a name cannot leave the product's table unnoticed.
UNUSED_FOLDERS = """test tests _test _tests __test__ __tests__ testsuite test-suite test_suite testdata test-data
test_data test_files testcases unittest unittests unit_tests fixtures __fixtures__ mocks __mocks__ fuzz example examples
_example _examples demo demos samples bench benches benchmark benchmarks demodist demo-dist dist-demo
demo-app example-app storybook-static doc docs documentation man build-aux m4 .github""".split()  # noqa: SIM905
VENDORED = """deps _deps vendor vendors _vendor vendored _vendored third_party third-party thirdparty 3rdparty
extern external externals subprojects""".split()  # noqa: SIM905
TOOLS = ["scripts", "tools", "programs", "contrib", "extra", "cmake", "ci"]


def test_every_folder_name_presumes_and_none_decides(tmp_path):
    folders = [
        *UNUSED_FOLDERS,
        *(f"{name}/knob/tools" for name in VENDORED),
        *(f"vendor/other/{name}" for name in TOOLS),
    ]
    files = {f"{folder}/knob.js": GPL for folder in folders}
    package = npm(tmp_path, {**files, "index.js": "", "__pycache__/a.js": GPL, ".git/a.js": GPL})
    assert (package.verdict, {entry.kind for entry in package.bundled}) == ("allowed", {"aside"})
    assert sum(entry.files for entry in package.bundled) == len(files)
    package = npm(tmp_path, {"index.js": "".join(f"require('./{folder}/knob');" for folder in folders)})
    assert (package.verdict, [(entry.kind, entry.files) for entry in package.bundled]) == (
        "denied",
        [("code", len(files))],
    )


@pytest.mark.parametrize(
    ("files", "manifest", "chain"),
    [
        ({}, {"main": "examples/knob"}, "package.json → examples/knob.js"),
        ({}, {"bin": {"a": "./examples/knob.js"}}, "package.json → examples/knob.js"),
        ({}, {"exports": {"./x/*": {"import": "./examples/*.js"}}}, "package.json → examples/knob.js"),
        (
            {"index.js": "import '../a/../x'; export * from './examples/knob.js'"},
            {},
            "package.json → index.js → examples/knob.js",
        ),
        ({"lib/b.js": "require(`../examples/${name}`)"}, {}, "lib/b.js → examples/knob.js"),
        ({"b.js": "require('./examples/' + name)"}, {}, "b.js → examples/knob.js"),
        ({"b.js": "fork(join(root, 'examples', 'knob.js'))"}, {}, "b.js → examples/knob.js"),
        ({"b.js": "readdirSync(join(__dirname, 'examples'))"}, {}, "b.js → examples/knob.js"),
        (
            {"b.js": "require('./test')", "test/index.js": "require('../examples/knob')"},
            {},
            "b.js → test/index.js → examples/knob.js",
        ),
    ],
)
def test_npm_follows_the_manifest_and_imports(tmp_path, files, manifest, chain):
    package = npm(tmp_path, {"examples/knob.js": GPL, **files}, **manifest)
    assert (package.verdict, package.bundled[0].note) == ("denied", chain)


@pytest.mark.parametrize(
    ("files", "manifest"),
    [
        ({"test/b.js": "require('../examples/knob')"}, {}),
        ({"b.js": "require('./knob.js')"}, {}),
        ({}, {"exports": {"./*": "./*"}}),
    ],
)
def test_npm_leaves_what_nothing_in_use_names(tmp_path, files, manifest):
    package = npm(tmp_path, {"examples/knob.js": GPL, **files}, **manifest)
    assert (package.verdict, package.bundled[0].note) == (
        "allowed",
        "it is an example, and nothing in use refers to it",
    )


@pytest.mark.parametrize(
    ("name", "manifest", "index"), [("a.md", {"main": "a.md"}, ""), ("a.es6", {}, "require('./a.es6')")]
)
def test_a_named_file_is_read_whatever_its_extension(tmp_path, name, manifest, index):
    assert npm(tmp_path, {name: GPL}).bundled == ()
    assert npm(tmp_path, {"index.js": index}, **manifest).verdict == "denied"


@pytest.mark.parametrize(
    ("sources", "verdict"),
    [
        ("'src/a.c'", "allowed"),
        ("'src/b.c'", "denied"),
        ("'<(root)/cli.c'", "denied"),
        ("'<!@(node list.js)'", "denied"),
    ],
)
def test_gyp_decides_which_c_is_in_use(tmp_path, sources, verdict):
    files = {
        "binding.gyp": "{'targets': [{'dependencies': ['knob/knob.gyp:knob']}]}",
        "knob/knob.gyp": f"{{'targets': [{{'include_dirs': ['api'], 'sources': [{sources}]}}]}}  # 'cli.c'",
        "knob/src/a.c": "// #include <knob.h>",
        "knob/src/b.c": "#include <knob.h>",
        "knob/api/knob.h": GPL,
        "knob/cli.c": GPL,
    }
    assert npm(tmp_path, files).verdict == verdict


@pytest.mark.parametrize(
    ("code", "path", "verdict"),
    [
        ("", "a/_vendor/knob.py", "allowed"),
        ("", "a/vendor/knob.py", "denied"),
        ("from ._vendor import (tidy,  # a remark\n knob as k)", "a/_vendor/knob.py", "denied"),
        ("try: import knob.inner\nexcept: pass", "a/_vendor/knob/__init__.py", "denied"),
        ("from a.extern.knob import x", "a/_vendor/knob.py", "denied"),
        ("import_module('a.examples.knob')", "a/examples/knob.py", "denied"),
        ("import_module(f'a.examples.{name}')", "a/examples/knob.py", "denied"),
        ("run(HERE / 'tests' / 'knob.py')", "a/tests/knob.py", "denied"),
        ("'''\n>>> from a.tests import knob\n'''", "a/tests/knob.py", "allowed"),
        ("", "tests/knob.py", "allowed"),
        ("", "../../../bin/knob.sh", "denied"),
    ],
)
def test_python_follows_imports(tmp_path, code, path, verdict):
    (tmp_path / SITE).mkdir(parents=True)
    assert wheel(tmp_path, {"a/__init__.py": code, path: HASHED}).verdict == verdict


def test_an_entry_point_is_in_use(tmp_path):
    files = {"a/__init__.py": "", "a/demo/run.py": HASHED}
    info = {"RECORD": ",,\n".join(files), "entry_points.txt": "[console_scripts]\nrun = a.demo.run:main\n"}
    assert wheel(tmp_path, files, info).bundled[0].note == "entry_points.txt → a/demo/run.py"


@pytest.mark.parametrize("module", ["a", "knob"])
def test_without_a_record_its_modules_are_still_found(tmp_path, module):
    other = distribution("b", "1.0", "License-Expression: MIT", files={"RECORD": "other/__init__.py,,"})
    write(tmp_path, {**other, f"{SITE}/other/__init__.py": notice("Affero General")})
    assert [e.licence for e in wheel(tmp_path, {f"{module}/x.py": HASHED}, {}).bundled] == ["GPL-3.0-or-later"]


@pytest.mark.parametrize(("link", "target"), [("lib/knob.js", "../test/knob.js"), ("lib/inner", "../test")])
def test_a_link_hides_nothing(tmp_path, link, target):
    assert npm(tmp_path, {"test/knob.js": GPL, "lib/a.js": ""}).verdict == "allowed"
    (tmp_path / "node_modules/a" / link).symlink_to(target)
    (tmp_path / "node_modules/a/test/ring").symlink_to("..")
    assert npm(tmp_path, {}).verdict == "denied"


def test_a_link_to_a_folder_outside_is_not_passed(tmp_path):
    write(tmp_path, {"elsewhere/a.js": GPL, "node_modules/a/index.js": ""})
    (tmp_path / "node_modules/a/lib").symlink_to("../../elsewhere")
    assert npm(tmp_path, {}).verdict == "unknown"


@pytest.mark.parametrize(
    ("name", "content", "inner"),
    [
        ("a.zip", zipped({"x/a.js": GPL}), "a.zip!/x/a.js"),
        ("a.tar.xz", lzma.compress(tarred({"x/a.c": GPL})), "a.tar.xz!/x/a.c"),
        ("a.whl", zipped({"a.jar": zipped({"libknob.so": ELF + X264})}), "a.whl!/a.jar!/libknob.so"),
        ("a.jar", zipped({"k/K.class": "", "META-INF/LICENSE": full_text("GPL-3.0")}), "a.jar!/META-INF/LICENSE"),
        (
            "a.whl",
            zipped({"k.py": "", "k-1.dist-info/METADATA": "License: GPL-3.0-only\n"}),
            "a.whl!/k-1.dist-info/METADATA",
        ),
        ("a.js.br", brotli.compress(GPL.encode()), "a.js.br"),
        ("a.js.gz", gzip.compress(GPL.encode()), "a.js.gz"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_archives_are_read_and_count_while_they_are_in_use(tmp_path, name, content, inner):
    assert npm(tmp_path, {f"test/{name}": content}).verdict == "allowed"
    package = npm(tmp_path, {name: content})
    assert package.verdict == "denied"
    assert [entry.paths for entry in package.bundled if entry.kind != "aside"] == [(f"node_modules/a/{inner}",)]


def test_a_build_script_in_an_archive_is_not_in_use(tmp_path):
    files = {"k/a.c": "", "k/ltmain.sh": HASHED, "k/config.guess": f"#!/bin/sh\n{HASHED}"}
    assert npm(tmp_path, {"k.tgz": gzip.compress(tarred(files))}).verdict == "allowed"


@pytest.mark.parametrize("name", ["a.zip", "a.js.br", "a.7z"])
def test_a_file_in_use_that_cannot_be_read_makes_its_package_unknown(tmp_path, name):
    assert npm(tmp_path, {f"test/{name}": "damaged"}).verdict == "allowed"
    package = npm(tmp_path, {name: "damaged"})
    assert (package.verdict, package.unread_files) == ("unknown", (f"node_modules/a/{name}",))
    assert f'files = "{name}"' in gate("why", "a", tmp_path).stdout
    assert npm(tmp_path, {}, 'bundled = "warn"').verdict == "allowed"
    stated = f'[[clarifications]]\npackage = "a"\nfiles = "{name}"\nlicence = "MIT"\nreason = "Unpacked and read."'
    assert npm(tmp_path, {}, stated).verdict == "allowed"


@pytest.mark.parametrize(
    ("name", "content", "verdict"),
    [
        ("package.json", json.dumps({"license": "GPL-3.0-only"}), "denied"),
        ("package.json", json.dumps({"license": "UNLICENSED"}), "allowed"),
        ("package.json", json.dumps({"dependencies": {"license": "GPL-3.0-only"}}), "allowed"),
        ("package.json", '{"license": broken', "allowed"),
        ("Cargo.toml", '[package]\nlicense = "LGPL-2.1-only"', "denied"),
        ("PKG-INFO", "Classifier: License :: OSI Approved :: GNU General Public License v3 (GPLv3)\n", "denied"),
    ],
)
def test_a_vendored_manifest_counts(tmp_path, name, content, verdict):
    assert npm(tmp_path, {"vendor/k/a.js": "", f"vendor/k/{name}": content}).verdict == verdict


def test_terms_beside_code_that_the_package_loads_are_read_strictly(tmp_path):
    assert npm(tmp_path, {"knob/a.js": "", "knob/LICENSE": TERMS}).verdict == "allowed"
    assert npm(tmp_path, {"index.js": "require('./knob/a')"}).fails


def test_a_licence_file_among_tests_counts_once_code_beside_it_is_in_use(tmp_path):
    assert npm(tmp_path, {"test/knob/a.js": "", "test/knob/COPYING": full_text("GPL-3.0")}).bundled == ()
    assert npm(tmp_path, {"index.js": "require('./test/knob/a')"}).verdict == "denied"


def test_an_exception_with_files_covers_only_those(tmp_path):
    policy = '[[exceptions]]\npackage = "a"\nlicence = "GPL"\nfiles = "solaris"\nreason = "Never loaded here."'
    assert npm(tmp_path, {"solaris/a.js": GPL}, policy).verdict == "excepted"
    package = npm(tmp_path, {"b.js": GPL}, policy)
    assert package.verdict == "denied" and "node_modules/a/b.js" in package.reason
    assert npm(tmp_path, {"b.js": ""}, policy, license="GPL-3.0-only").verdict == "denied"


def test_why_and_json_name_every_file(tmp_path):
    names = [f"{folder}/{number}.js" for folder in ("one", "two") for number in range(12)]
    npm(tmp_path, {**dict.fromkeys(names, GPL), "test/a.js": GPL, "index.js": "require('./one/0')"})
    shown = " ".join(gate("why", "a", tmp_path).stdout.split())
    assert "node_modules/a/two/: 0.js, 1.js, 10.js, 11.js, 2.js" in shown
    assert "in use: package.json → index.js → one/0.js" in shown and "not in use: it is a test" in shown
    report = json.loads(gate("check", tmp_path, "--format", "json").stdout)
    assert report["components"][0]["packages"][0]["bundled"][0]["paths"] == sorted(f"node_modules/a/{n}" for n in names)


@pytest.mark.parametrize(
    ("path", "content", "linking"),
    [
        ("a.libs/libgeos-0a1b2c3d.so.3", ELF, "linked dynamically"),
        ("a/_a.cpython-311-darwin.so", ELF + X264, "linked statically"),
        ("a/bin/ffmpeg", ELF, "run as a separate program"),
        ("a/b.py", notice("Lesser General"), "loaded at run time"),
    ],
    ids=["shared", "static", "program", "module"],
)
def test_the_failure_says_how_the_code_is_linked(tmp_path, path, content, linking):
    package = wheel(tmp_path, {path: content})
    assert package.verdict == "denied" and linking in package.reason


@pytest.mark.parametrize(
    ("name", "effect"), [("libquadmath-0a1b2c3d.so.0", "listed"), ("libcudart-0a1b2c3d.so.12", "warns")]
)
def test_a_system_library_does_not_fail(tmp_path, name, effect):
    package = wheel(tmp_path, {f"a.libs/{name}": ELF})
    assert (package.verdict, [(entry.system, entry.effect) for entry in package.bundled]) == (
        "allowed",
        [(True, effect)],
    )


def test_a_comma_in_a_name_makes_no_second_component(tmp_path):
    bill = {
        "bomFormat": "CycloneDX",
        "components": [{"name": "Foo, Inc. library", "licenses": [{"expression": "MPL-2.0"}]}],
    }
    package = wheel(tmp_path, {}, {"RECORD": "", "sboms/a.json": json.dumps(bill)})
    assert [entry.components for entry in package.bundled] == [("Foo, Inc. library",)]


@pytest.mark.parametrize(
    ("files", "manifest"),
    [
        ({"b.js": "require('a/examples/knob')"}, {}),
        ({"b.js": "define(['examples/knob'], start)"}, {}),
        ({"b.js": "require(join(root, 'examples', 'knob'))"}, {}),
        ({"b.js": "const end = '\0'; require('./examples/knob')"}, {}),
        ({"b.html": "<script src=examples/knob.js></script>"}, {}),
        ({"knob/package.json": {"main": "../examples/knob.js"}}, {}),
        ({}, {"react-native": "examples/knob.js"}),
        ({}, {"directories": {"bin": "examples"}}),
    ],
)
def test_npm_follows_paths_that_are_not_relative_and_inner_manifests(tmp_path, files, manifest):
    assert npm(tmp_path, {"examples/knob.js": GPL, **files}, **manifest).verdict == "denied"


@pytest.mark.parametrize(
    ("code", "path"),
    [
        ("@import url(./examples/knob.css);", "examples/knob.css"),
        ("@use './examples/knob';", "examples/_knob.scss"),
        ("@import './examples/größe';", "examples/größe.scss"),
    ],
)
def test_a_style_sheet_s_imports_are_followed(tmp_path, code, path):
    assert npm(tmp_path, {"a.scss": code, path: GPL}).verdict == "denied"


@pytest.mark.parametrize(
    "files",
    [
        {"b.js": "// See './examples/knob.js'.\n/**\n * require('./examples/knob')\n */"},
        {"b.js": "route('/examples/'); open('https://example.test/examples/knob'); ['examples', 'knob']"},
        {"karma.conf.js": "files: ['./examples/*.js']"},
        {".eslintrc.js": "files: ['./examples/**']"},
    ],
)
def test_comments_addresses_and_settings_load_nothing(tmp_path, files):
    assert npm(tmp_path, {"examples/knob.js": GPL, **files}).verdict == "allowed"


@pytest.mark.parametrize(
    "files",
    [
        {"binding.gyp": "{'variables': {'all': ['<!@(ls knob/*.c)']}, 'sources': ['<@(all)']}"},
        {"binding.gyp": "{'actions': [{'action': ['node', 'compile.js']}]}"},
        {"binding.gyp": "{'libraries': ['../knob/libknob.a']}"},
        {"binding.gyp": "{'sources': ['b.c'], 'include_dirs': ['<(module_root_dir)/knob']}", "b.c": "#include <a.c>"},
        {"binding.gyp": "{}", "CMakeLists.txt": "add_library(knob knob/a.c)"},
        {"native/binding.gyp": "{'sources': ['tools/b.c']}", "native/tools/b.c": GPL, "knob/a.c": ""},
    ],
)
def test_an_addon_s_other_ways_to_compile(tmp_path, files):
    assert npm(tmp_path, {"knob/a.c": GPL, **files}).verdict == "denied"


@pytest.mark.parametrize(
    ("code", "verdict"),
    [
        ("\ufefffrom .examples import knob\r\n", "denied"),
        ("from .examples \\\n    import knob", "denied"),
        ("import_module('.knob', 'a.examples')", "denied"),
        ("__import__('a.examples', fromlist=['knob'])", "denied"),
        ("import_module(f'{__name__}.examples.knob')", "denied"),
        ("iter_modules(examples.__path__)", "denied"),
        ("sys.path.append(join(HERE, 'examples'))\nimport knob", "denied"),
        ("exec(\n    '''\nfrom a.examples import knob\n'''\n)", "denied"),
        ('QUOTES = \'"""\'\nfrom a.examples import knob\n', "denied"),
        ("# Try: import a.examples.knob", "allowed"),
        ('"""To try it:\n\n    from a.examples import knob\n"""', "allowed"),
    ],
)
def test_python_s_rarer_imports_count_and_its_prose_does_not(tmp_path, code, verdict):
    assert wheel(tmp_path, {"a/__init__.py": code, "a/examples/knob.py": HASHED}).verdict == verdict


def test_a_path_file_s_imports_are_in_use(tmp_path):
    files = {"a/__init__.py": "", "a.pth": "import a.examples.knob", "a/examples/knob.py": HASHED}
    assert wheel(tmp_path, files).verdict == "denied"


@pytest.mark.parametrize(
    "files",
    [
        {"vendor/k/a.js": "", "vendor/k/gpl-3.0.txt": full_text("GPL-3.0")},
        {"vendor/k/a.js": "", "vendor/k/package.json": {"private": True, "license": "GPL-3.0-only"}},
        {"vendor/k/a.py": "", "vendor/k/pyproject.toml": '[tool.poetry]\nlicense = "GPL-3.0-only"'},
        {"k.jar": zipped({"com/example/K.class": "", "META-INF/LICENSE": full_text("GPL-3.0")})},
        {"k.zip": zipped({"k/package.json": '{"main": "examples/a.js"}', "k/examples/a.js": GPL})},
    ],
)
def test_vendored_code_in_other_layouts(tmp_path, files):
    assert npm(tmp_path, files).verdict == "denied"


def test_a_gyp_action_puts_no_vendored_script_in_use(tmp_path):
    files = {"deps/knob/knob.gyp": "{'action': ['cpp']}", "deps/knob/wrap.sh": HASHED}
    assert npm(tmp_path, {"binding.gyp": "{'dependencies': ['deps/knob/knob.gyp:knob']}", **files}).verdict == "allowed"


def test_a_vendored_project_s_test_driver_is_a_build_script(tmp_path):
    assert npm(tmp_path, {"src/knob/script/tap-driver": f"#!/bin/sh\n{HASHED}"}).verdict == "allowed"


def test_unknown_terms_beside_loaded_code_count_however_they_are_worded(tmp_path):
    terms = "The source may be used to handle these archives, but cannot be used to develop a compatible archiver.\n"
    assert npm(tmp_path, {"knob/a.js": "", "knob/LICENSE": terms}).bundled == ()
    assert npm(tmp_path, {"index.js": "require('./knob/a')"}).verdict == "unknown"
    stated = '[[clarifications]]\npackage = "a"\nfiles = "knob"\nlicence = "MIT"\nreason = "Its author said so."'
    assert npm(tmp_path, {}, stated).verdict == "allowed"


@pytest.mark.parametrize(
    ("module", "files"),
    [
        ("knob.py", {}),
        ("dial/__init__.py", {"a/_vendor/Knob-1.dist-info/RECORD": "dial/__init__.py,,\n"}),
        ("dial.py", {"a/_vendor/Knob-1.dist-info/top_level.txt": "dial\r\n"}),
    ],
)
def test_a_vendored_distribution_s_metadata_speaks_for_its_modules(tmp_path, module, files):
    files = {"a/_vendor/Knob-1.dist-info/METADATA": "License: GPLv3\n", f"a/_vendor/{module}": "", **files}
    assert [entry.kind for entry in wheel(tmp_path, {**files, "a/b.py": ""}).bundled] == ["aside"]
    assert wheel(tmp_path, {**files, "a/b.py": "from ._vendor import dial, knob"}).verdict == "denied"


def test_a_nearer_licence_file_takes_its_folder_from_a_farther_one(tmp_path):
    files = {"knob/COPYING": full_text("GPL-3.0"), "knob/cli.c": "", "knob/lib/a.c": ""}
    assert npm(tmp_path, {**files, "binding.gyp": "{'sources': ['knob/lib/a.c']}"}).verdict == "denied"
    assert npm(tmp_path, {"knob/lib/LICENSE": full_text("ISC")}).verdict == "allowed"
    assert npm(tmp_path, {"binding.gyp": "{'sources': ['knob/cli.c']}"}).verdict == "denied"


@pytest.mark.parametrize("name", ["knob/COPYING.dial", "licenses/LICENSE-knob"])
def test_a_licence_file_with_a_name_speaks_for_c_that_is_linked_in(tmp_path, name):
    files = {"knob/a.c": "", name: full_text("GPL-3.0")}
    assert [kind for kind, *_ in found(tmp_path, files, compiled=True)] == ["code"]
    assert [kind for kind, *_ in found(tmp_path, files)] == ["paper"]


@pytest.mark.parametrize(
    ("names", "verdict"),
    [
        (["GNU Lesser General Public License v3"], "denied"),
        (["GNU Lesser General Public License v3", "Apache License, Version 2.0"], "allowed"),
        (["GPL2 w/ CPE"], "allowed"),
        (["BSD 3-clause License w/nuclear disclaimer"], "allowed"),
    ],
)
def test_the_pom_in_a_jar_counts(tmp_path, names, verdict):
    listed = "".join(f"<license>\n<url>x</url>\n<name>{name}</name></license>" for name in names)
    pom = f"<project><!-- <license><name>MIT</name></license> --><licenses>{listed}</licenses></project>"
    jar = zipped({"k/K.class": "", "META-INF/maven/org.knob/knob/pom.xml": pom})
    assert npm(tmp_path, {"knob.jar": jar}).verdict == verdict


@pytest.mark.parametrize("name", ["knob.txt", "knob.dat"])
@pytest.mark.parametrize(("call", "verdict"), [('require("./{}")', "denied"), ('open(join(here, "{}"))', "allowed")])
def test_a_text_is_code_if_it_is_imported_and_data_if_it_is_opened(tmp_path, name, call, verdict):
    assert npm(tmp_path, {"index.js": call.format(name), name: GPL}).verdict == verdict


@pytest.mark.parametrize(
    ("name", "content", "index", "verdict"),
    [
        ("knob.md", GPL, "require('./knob.md')", "denied"),
        ("knob.yaml", GPL, "require('./knob.yaml')", "denied"),
        ("knob.md", GPL, "", "allowed"),
        ("knob.yaml", HASHED, "load('./knob.yaml')", "allowed"),
        ("knob.pack", zipped({"a.js": GPL}), "open('./knob.pack')", "denied"),
        ("knob.pack", zipped({"a.js": GPL}), "", "allowed"),
        ("app.asar", b'\4\0\0\0{"files":{}}\0\0' + f"/*\n{notice(mark='')}*/".encode(), "", "denied"),
        ("run.bat", notice(mark="REM "), "", "denied"),
        ("knob.coffee", f"###\n{notice(mark='')}###\n", "", "denied"),
        ("spec/knobSpec.js", GPL, "", "allowed"),
        ("e2e/knob.js", GPL, "", "allowed"),
        ("spec/schema.js", GPL, "", "denied"),
        ("e2e/knob.js", GPL, "require('./e2e/knob')", "denied"),
    ],
)
def test_rarer_names_and_forms(tmp_path, name, content, index, verdict):
    assert npm(tmp_path, {name: content, "index.js": index}).verdict == verdict


@pytest.mark.parametrize(
    ("code", "verdict"),
    [
        ("for file in (HERE / 'examples').glob('*.py'):\n    spec_from_file_location(file.stem, file)", "denied"),
        ("FOLDER = 'a.examples'\nimport_module(f'{FOLDER}.{name}')", "denied"),
        ("for file in glob(f'{here}/examples/*.py'):\n    exec(open(file).read())", "denied"),
        ("KEYS = ['examples']\nimport_module('json')", "allowed"),
        ("import_module(name)", "allowed"),
    ],
)
def test_python_that_loads_by_a_computed_name_may_load_a_folder_that_it_names(tmp_path, code, verdict):
    assert wheel(tmp_path, {"a/__init__.py": code, "a/examples/knob.py": HASHED}).verdict == verdict


@pytest.mark.parametrize(
    ("code", "verdict"), [("require(path.join(top, folder, name))", "denied"), ("pattern.exec(folder)", "allowed")]
)
def test_so_may_javascript(tmp_path, code, verdict):
    assert npm(tmp_path, {"index.js": f"const folder = 'examples'; {code}", "examples/knob.js": GPL}).verdict == verdict


@pytest.mark.parametrize(("name", "verdict"), [(b"a._vendor.knob", "denied"), (b"a._vendor.other", "allowed")])
def test_what_an_extension_module_imports_is_in_use(tmp_path, name, verdict):
    files = {"a/__init__.py": "", "a/fast.abi3.so": ELF + name + b"\0", "a/_vendor/knob.py": HASHED}
    assert wheel(tmp_path, files).verdict == verdict


@pytest.mark.parametrize(
    ("folder", "index", "verdict"),
    [
        ("templates/app", "", "allowed"),
        ("templates/app", "require('./templates/app/knob')", "denied"),
        ("templates/vendor/knob", "", "denied"),
    ],
)
def test_a_licence_among_templates_is_a_sample_unless_its_code_is_loaded_or_vendored(tmp_path, folder, index, verdict):
    files = {f"{folder}/knob.js": "", f"{folder}/LICENSE": full_text("GPL-3.0"), "index.js": index}
    assert npm(tmp_path, files).verdict == verdict


@pytest.mark.parametrize(
    ("header", "verdict"),
    [
        ("https://example.test/www.gnu.org/licenses/gp\r\n l-3.0.html", "denied"),
        ("AGPL-3.0-only;link=https://example.test", "denied"),
        ("EPL-2.0, Apache-2.0, LGPL-2.1-only", "allowed"),
    ],
)
def test_the_manifest_of_a_jar_in_a_package_counts(tmp_path, header, verdict):
    jar = zipped({"META-INF/MANIFEST.MF": f"Bundle-License: {header}\r\n", "org/knob/A.class": ""})
    assert npm(tmp_path, {"lib/knob.jar": jar}).verdict == verdict


@pytest.mark.parametrize(("lists", "verdict"), [('"sources!": ["b.c"]', "allowed"), ('"sources": ["b.c"]', "denied")])
def test_what_gyp_only_leaves_out_is_not_in_use(tmp_path, lists, verdict):
    files = {"binding.gyp": f'{{"sources": ["a.c"], "conditions": [["x", {{{lists}}}]]}}', "a.c": "", "b.c": GPL}
    assert npm(tmp_path, files).verdict == verdict


def test_words_that_may_bind_after_a_vendored_licence_are_unexplained(tmp_path):
    def with_words(words, policy=""):
        files = {"a/__init__.py": "", "a/knob/__init__.py": "", "a/knob/LICENSE": f"{MIT}\n{words}\n"}
        return wheel(write(tmp_path, {"licencegate.toml": policy}), files)

    rider = "Whoever sails with this on board owes the author a postcard."
    (passage,) = with_words(rider).unexplained
    assert passage.source.endswith("a/knob/LICENSE") and passage.text == rider
    assert with_words(rider, 'unexplained = "fail"').verdict == "unknown"
    assert with_words(rider, f'unexplained = "fail"\nreviewed = ["{passage.digest}"]').verdict == "allowed"
    assert with_words("Knob has been renamed to Dial.").unexplained == ()


@pytest.mark.parametrize(
    "files",
    [
        {"a/__init__.py": "from ._vendor import (\n    six,  # (re-export)\n    knob,\n)"},
        {"a/__init__.py": "from ._vendor.knob import*"},
        {"a/__init__.py": "import_module('%s._vendor.knob' % __name__)"},
        {"a/__init__.py": "import_module('{}._vendor.{}'.format(__name__, name))"},
        {"a/__init__.py": "os.system('python -m a._vendor.knob --all')"},
        {"a/__init__.py": "os.system(f'python {HERE}/_vendor/knob.py --all')"},
        {"a/__init__.py": "__path__.append(join(HERE, '_vendor'))\nfrom . import knob"},
        {"a/__init__.py": "lazy.attach_stub(__name__, __file__)", "a/__init__.pyi": "from ._vendor import knob"},
        {"a/b.py": "from . import _vendor", "a/_vendor/__init__.py": "import_module(\n    '.' + n, __name__\n)"},
        {"a/b.py": "from . import _vendor", "a/_vendor/__init__.py": "m = f'{__name__}.{n}'\nimport_module(m)"},
    ],
)
def test_python_s_indirect_imports(tmp_path, files):
    assert wheel(tmp_path, {"a/__init__.py": "", "a/_vendor/knob.py": HASHED, **files}).verdict == "denied"


@pytest.mark.parametrize(
    ("path", "code", "verdict"),
    [
        ("a/dip_test.py", "def dip(): pass", "denied"),
        ("a/dip_test.py", "def test_dip(): pass", "allowed"),
        ("a/tests/dip_test.py", "def dip(): pass", "allowed"),
        ("a/vendor/knob/contrib/__init__.py", "", "denied"),
        ("a/_vendor/knob/contrib/__init__.py", "", "allowed"),
        ("a/setup.py", "", "allowed"),
    ],
)
def test_a_public_module_may_be_named_like_a_test_or_a_tool(tmp_path, path, code, verdict):
    assert wheel(tmp_path, {"a/__init__.py": "MARKERS = ['setup.py']", path: HASHED + code}).verdict == verdict


@pytest.mark.parametrize(
    "gyp",
    [
        "{'variables': {'d%': 'deps/knob'}, 'sources': ['a.c'], 'include_dirs': ['<(d)/include']}",
        "{'variables': {'all': ['<!@(python list.py)']}, 'sources': ['a.c', '<@(all)']}",
        "{'sources': ['a.c'], 'libraries': ['-L../deps/knob/out', '-lknob']}",
    ],
)
def test_gyp_s_variables_and_libraries(tmp_path, gyp):
    files = {"binding.gyp": gyp, "a.c": "#include <knob.h>", "deps/knob/include/knob.h": GPL}
    assert npm(tmp_path, files).verdict == "denied"


def test_a_header_that_only_names_its_project_s_licence_has_that_licence_s_exception(tmp_path):
    terms = (
        "Knob is provided under the terms of the GNU Library General Public License, version 2.\n\n"
        "Static linking of applications and widgets to the FLTK library does not constitute a derivative work.\n"
    )
    package = npm(tmp_path, {"knob/COPYING": terms, "knob/src/a.js": "// This file is under the LGPL.\n"})
    assert (package.verdict, package.bundled[0].licence) == ("allowed", "LGPL-2.0-only WITH FLTK-exception")


def test_the_name_of_a_mode_is_no_folder(tmp_path):
    code = "function load(id) { return require(id) }; if (process.env.NODE_ENV === 'test') {}"
    assert npm(tmp_path, {"index.js": code, "test/knob.js": GPL}).verdict == "allowed"


@pytest.mark.parametrize("path", ["LICENSE", "knob/LICENSE", "knob/package.json"])
def test_oversized_paperwork_fails_its_package_and_not_the_run(tmp_path, path):
    assert npm(tmp_path, {path: MIT + " " * (5 << 20), "knob/index.js": ""}).verdict == "unknown"


def test_so_do_many_large_licence_files(tmp_path):
    assert npm(tmp_path, {f"{number}/LICENSE": MIT + " " * (1 << 20) for number in range(20)}).verdict == "unknown"
