"""What a crate's modules and build script put in use."""

import pytest

from licencegate.ecosystems.cargo.use import CrateFiles
from licencegate.evidence.use import Use
from licencegate.files.disk import DiskTree
from tests.support.repository import write

FILES = {
    "Cargo.toml": '[package]\nname = "a"',
    "src/lib.rs": "",
    "up/core/a.c": '#include "a.h"\n#include <api.h>',
    "up/core/a.h": "",
    "up/api/api.h": "",
    "up/cli/main.c": "",
    "up/tests/t.c": "",
    "up/gen.py": "",
    "elf/read.c": "",
}
CORE = {"up/core/a.c", "up/core/a.h"}
WHOLE = {*CORE, "up/api/api.h", "up/cli/main.c"}


def usage(root, files):
    files = {**FILES, **files}
    use = Use(CrateFiles(DiskTree(str(write(root, files))).at(""), list(files)))
    return {
        path: found for path in files if path not in ("Cargo.toml", "src/lib.rs") and (found := use.of(path)).is_used
    }


@pytest.mark.parametrize(
    ("body", "used"),
    [
        ('cc::Build::new().file("up/core/a.c");', CORE),
        ('b.include("up/api").file("./up/core/a.c"); // b.file("elf/read.c")', {*CORE, "up/api/api.h"}),
        ('let top = Path::new("up"); b.file(top.join("core").join("a.c"));', CORE),
        ('for n in ["a"] { b.file(format!("up/core/{n}.c")); }', CORE),
        ('b.files(glob("up/c*/*.c"));', {*CORE, "up/cli/main.c"}),
        ('for f in fs::read_dir("up/core") {} println!("cargo:rerun-if-changed=up");', CORE),
        ('if !Path::new("up").exists() { panic!() } add(read_dir("up/core"));', CORE),
        ('b.files(read_dir("up/core")).include("x").compile("up"); probe("up");', CORE),
        ('Command::new("git").args(["submodule", "update", "up"]); add(read_dir("up/core"));', CORE),
        ('cmake::build("up");', WHOLE),
        ('Command::new("make").current_dir(format!("{}/up", top)).status();', WHOLE),
        ('cmake::build(env!("CARGO_MANIFEST_DIR"));', {*WHOLE, "elf/read.c"}),
        ("cc::Build::new().files(listed());", {*WHOLE, "elf/read.c"}),
        ("knob_build::run();", {*WHOLE, "elf/read.c"}),
    ],
)
def test_what_a_build_script_compiles(tmp_path, body, used):
    assert set(usage(tmp_path, {"build.rs": f"fn main() {{ {body} }}"})) == used


@pytest.mark.parametrize(
    ("script", "needs"),
    [
        ('fn main() { if cfg!(feature = "x") { ELF } }', [["x"]]),
        ('fn main() { if cfg!(feature = "x") { } else { ELF } }', []),
        ('fn main() { if !cfg!(feature = "x") { } else { ELF } }', [["x"]]),
        ('fn main() { if !cfg!(feature = "x") { return; } ELF }', [["x"]]),
        ('fn main() { if !cfg!(feature = "x") { if found() { return; } } ELF }', []),
        ('fn main() { if cfg!(feature = "x") || windows() { ELF } }', []),
        ('fn main() { if cfg!(feature = "x") && windows() { ELF } }', [["x"]]),
        ('fn main() { #[cfg(any(feature = "x", feature = "y"))] { ELF } }', [["x"], ["y"]]),
        ('fn main() { #[cfg(all(feature = "x", feature = "y"))] ELF }', [["x", "y"]]),
        ('fn main() { #[cfg(feature = "x")] other(); ELF }', []),
        (
            'fn main() { let on = env::var("CARGO_FEATURE_MY_X").is_ok(); if on { elf(); } } fn elf() { ELF }',
            [["my-x"]],
        ),
        ('fn main() { let on = cfg!(feature = "x"); let (a, b) = (on, 1); if on { ELF } }', [["x"]]),
        ('fn main() { let on = cfg!(feature = "x"); let (on, b) = found(); if on { ELF } }', []),
        ('fn main() { let mut on = cfg!(feature = "x"); on |= y(); if on { ELF } }', []),
        ('fn main() { if cfg!(feature = "x") { elf() } elf() } fn elf() { ELF }', []),
        ('#[cfg(feature = "x")] mod vendored { pub fn main() { ELF } } fn main() {}', [["x"]]),
    ],
)
def test_the_features_that_a_file_needs(tmp_path, script, needs):
    found = usage(tmp_path, {"build.rs": script.replace("ELF", 'b.file("elf/read.c");')})
    assert list(map(list, found["elf/read.c"].needs)) == needs


def test_a_source_crate_hands_its_folder_to_another_crate_s_build(tmp_path):
    library = 'pub fn source() -> PathBuf { Path::new(env!("CARGO_MANIFEST_DIR")).join("up") }'
    assert set(usage(tmp_path, {"src/lib.rs": library})) == WHOLE


def test_a_build_script_s_own_modules_are_followed(tmp_path):
    files = {
        "Cargo.toml": '[package]\nbuild = "b/main.rs"',
        "b/main.rs": "mod c;",
        "b/c.rs": 'fn f() { b.file("elf/read.c") }',
    }
    assert set(usage(tmp_path, files)) == {"elf/read.c"}


@pytest.mark.parametrize(
    ("library", "path", "is_used"),
    [
        ("", "src/examples/build.rs", True),
        ("", "src/bin/tool.rs", False),
        ("", "examples/a.rs", False),
        ("#[cfg(test)]\nmod tests;", "src/tests.rs", False),
        ("pub mod tests;", "src/tests.rs", True),
        ('#[path = "../examples/a.rs"]\nmod a;', "examples/a.rs", True),
        ('const GEN: &str = include_str!("../up/gen.py");', "up/gen.py", True),
    ],
)
def test_modules(tmp_path, library, path, is_used):
    assert (path in usage(tmp_path, {"src/lib.rs": library, path: ""})) is is_used


@pytest.mark.parametrize(
    "body",
    [
        'b.file(Path::new("elf").join("read").with_extension("c"));',
        'b.file(concat!("elf/", "read", ".c"));',
        "for name in \"write.c read.c\".split(' ') { b.file(elf.join(name)); }",
        'b.files(include_str!("sources.txt").lines());',
        'b.files(glob("elf/*.[ch]"));',
        'b.files(read_dir("."));',
        'Command::new(env::var("MAKE")).current_dir("elf");',
    ],
)
def test_a_file_s_name_may_be_put_together(tmp_path, body):
    files = {"build.rs": f'fn main() {{ b.file("up/core/a.c"); {body} }}', "sources.txt": "elf/read.c\n"}
    assert "elf/read.c" in usage(tmp_path, files)


@pytest.mark.parametrize(
    ("script", "needs"),
    [
        ('fn main() { if let Ok(_) = env::var("CARGO_FEATURE_X") { b.file("elf/read.c"); } }', (("x",),)),
        ('const ELF: &str = "elf/read.c"; fn main() { if cfg!(feature = "x") { b.file(ELF); } }', (("x",),)),
        ('const ELF: &str = "elf/read.c"; fn main() { #[cfg(feature = "x")] f(ELF); f(format!("{ELF}")); }', ()),
    ],
)
def test_a_constant_is_reached_where_it_is_named(tmp_path, script, needs):
    assert usage(tmp_path, {"build.rs": script})["elf/read.c"].needs == needs


def test_cmake_may_take_a_library_s_source_from_among_tools_or_from_outside(tmp_path):
    project = "add_library(up contrib/b.c ../elf/read.c)\nadd_executable(cli contrib/cli.c)\nset(TESTS tests/t.c)"
    files = {"up/CMakeLists.txt": project, "up/contrib/b.c": "", "up/contrib/cli.c": ""}
    used = usage(tmp_path, {"build.rs": 'fn main() { cmake::build("up"); }', **files})
    assert set(used) == {*WHOLE, "up/contrib/b.c", "elf/read.c"}


@pytest.mark.parametrize(
    "files",
    [
        {"build.rs": 'fn main() { pkg_config::probe_library("knob"); }'},
        {"build.rs": 'fn main() { cmake::build("up"); }', "Cargo.toml": "[package]\nbuild = false"},
        {"src/lib.rs": "#[cfg(test)]\nmod oracle;", "src/oracle.rs": "mod slow;", "src/oracle/slow.rs": ""},
        {"src/lib.rs": "#[cfg(all(test, unix))]\n// Slow.\nmod tests;", "src/tests.rs": ""},
        {"src/lib.rs": '#[cfg(test)]\n#[path = "../tests/a.rs"]\nmod a;', "tests/a.rs": ""},
    ],
)
def test_what_builds_nothing(tmp_path, files):
    assert usage(tmp_path, files) == {}


@pytest.mark.parametrize(
    ("files", "path"),
    [
        ({"src/lib.rs": 'include_dir!("$CARGO_MANIFEST_DIR/up");'}, "up/gen.py"),
        ({"src/lib.rs": '#[derive(Embed)]\n#[folder = "up/"]\nstruct Scripts;'}, "up/gen.py"),
        ({"src/lib.rs": '#[path = "../more"] mod more { mod a; }'}, "more/a.rs"),
        ({"build.rs": 'fn main() { copy(format!("bindings/{}.rs", version), out); }'}, "bindings/v1.rs"),
    ],
)
def test_what_is_embedded_or_copied(tmp_path, files, path):
    assert path in usage(tmp_path, {**files, path: ""})


def test_an_archive_for_making_installers_is_not_built(tmp_path):
    files = {"build.rs": 'fn main() { cmake::build("up"); }', "up/packaging/a.zip": "", "up/deps/b.zip": ""}
    assert set(usage(tmp_path, files)) == {*WHOLE, "up/deps/b.zip"}


def test_a_module_that_only_the_program_declares_is_not_in_use(tmp_path):
    files = {"src/lib.rs": "mod both;", "src/main.rs": "mod both; mod cli;", "src/both.rs": "", "src/cli/mod.rs": ""}
    assert set(usage(tmp_path, files)) == {"src/both.rs"}


def test_an_included_text_is_in_use(tmp_path):
    assert set(usage(tmp_path, {"src/lib.rs": 'include!("table.txt");', "src/table.txt": ""})) == {"src/table.txt"}


@pytest.mark.parametrize(
    ("body", "files"),
    [
        ('let out = cmake::build("."); out.join("up");', {"CMakeLists.txt": "", "up/CMakeLists.txt": ""}),
        ('Command::new("make"); Path::new("up");', {"Makefile": ""}),
        ('cmake::build("up");', {"up/CMakeLists.txt": "add_subdirectory(../elf elf)"}),
        ('cmake::build("up");', {"up/CMakeLists.txt": "aux_source_directory(../elf ALL)"}),
        ('Command::new("make").current_dir("up");', {"up/Makefile": "OBJECTS = ../elf/read.o"}),
        ('b.file(format!("elf/{}.c", arch)); if arch == "x86" {}', {"elf/x86.c": ""}),
        ('b.file(format!("elf/{}.c", env::var("OS")?)); f("x86");', {"elf/x86.c": ""}),
        ('b.file("b.c").flag("-isystemelf");', {"b.c": "#include <read.c>"}),
        ('b.file("up/core/a.c").include("elf");', {"src/lib.rs": "cpp! {{\n#include <read.c>\n}}"}),
    ],
)
def test_less_direct_ways_to_compile_a_file(tmp_path, body, files):
    assert "elf/read.c" in usage(tmp_path, {"build.rs": f"fn main() {{ {body} }}", **files})


def test_a_module_needs_the_features_that_it_is_declared_under(tmp_path):
    files = {
        "src/lib.rs": '#[cfg(feature = "x")]\npub mod a;\n#[cfg(feature = "y")]\nmod c;\n#[cfg(windows)]\nmod c;',
        "src/a/mod.rs": '#[cfg(feature = "y")] mod b;',
        "src/a/b.rs": "",
        "src/c.rs": "",
    }
    needs = {path: found.needs for path, found in usage(tmp_path, files).items()}
    assert needs == {"src/a/mod.rs": (("x",),), "src/a/b.rs": (("x", "y"),), "src/c.rs": ()}


def test_what_an_inline_test_module_names_is_not_in_use(tmp_path):
    code = '#[cfg(test)]\nmod tests {\n    const C: &str = include_str!("../up/tests/t.c");\n}\n'
    assert usage(tmp_path, {"src/lib.rs": code}) == {}


@pytest.mark.parametrize(
    "files",
    [
        {"build.rs": 'fn main() { println!("cargo:rustc-cfg=feature=\\"x\\""); }'},
        {"src/b.rs": '#[path = "a.rs"] mod again;'},
        {"src/lib.rs": '#[cfg(feature = "x")]\n#[macro_use] extern crate b;\nmod a;'},
    ],
)
def test_a_module_that_may_be_built_without_its_feature_needs_none(tmp_path, files):
    files = {"src/lib.rs": '#[cfg(feature = "x")]\nmod a;', "src/a.rs": "", **files}
    assert usage(tmp_path, files)["src/a.rs"].needs == ()
