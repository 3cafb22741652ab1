"""What installers and `COPY` put in an image."""

import json
import subprocess
import zlib

import pytest

from tests.ecosystems.go.modules import go_mod
from tests.licences.texts.samples import MIT, full_text
from tests.support.images import SITE, archive, debian, node_package, report, saved, verdicts, wheel
from tests.support.packing import Link, zipped
from tests.support.registries.go import GoProxy
from tests.support.repository import distribution, gate, under, write
from tests.support.tools import need

PROGRAM = b"\x7fELF" + bytes(100)
GPL_PROGRAM = PROGRAM + b"License GPLv3+: GNU GPL version 3 or later\nThis is free software.\0"
GPL_HEADER = "# SPDX-License-Identifier: GPL-3.0-only\n"


@pytest.fixture
def image(tmp_path):
    return lambda *layers, **settings: archive(tmp_path, saved(debian(), *layers, **settings))


def applications(image, *arguments):
    return {name: found for name, found in verdicts(image, *arguments).items() if name != "shell"}


def test_python_packages_are_found_anywhere_and_inspected(image):
    files = wheel("a", "MIT", {"a/b.py": GPL_HEADER}) | wheel("lambda", "MIT", site="opt/lib/python3.12")
    files |= wheel("b", "MIT", site="app/.venv/lib/python3.12/site-packages") | wheel("top", "ISC", site=".")
    files |= {"opt/lib/python3.12/requirements.txt": "-r nowhere.txt\n", "app/pyproject.toml": "not TOML"}
    files |= {"app/src/mine.egg-info/PKG-INFO": "Name: mine\n"}
    allowed = dict.fromkeys(("lambda", "b", "top"), "allowed runtime")
    assert applications(image(files)) == {"a": "denied runtime", **allowed}


def test_a_conda_package_speaks_for_its_files(image):
    record = {"name": "readline", "version": "8.2", "license": "GPL-3.0-only", "files": ["lib/libreadline.so.8"]}
    files = {"conda-meta/readline-8.2.json": json.dumps(record), "lib/libreadline.so.8": PROGRAM}
    files |= wheel("a", "MIT", site="lib/python3.12/site-packages")
    assert applications(image(under("opt/conda", files))) == {"readline": "denied runtime", "a": "allowed runtime"}


def test_the_hosts_python_gives_no_evidence(image):
    files = wheel("a", "MIT")
    files[f"{SITE}/a-1.0.dist-info/METADATA"] = "Name: a\nVersion: 1.0\nLicense: MIT\nRequires-Dist: pytest\n"
    assert applications(image(files)) == {"a": "allowed runtime"}


def test_all_of_node_modules_ships_and_nothing_that_is_only_locked(image):
    manifest = {"name": "app", "dependencies": {"a": "1.0.0"}, "devDependencies": {"tool": "1.0.0", "gone": "1.0.0"}}
    files = {"app/package.json": json.dumps(manifest), "app/bun.lockb": b"\0"}
    files |= node_package("app/node_modules/a", "MIT", dependencies={"@s/b": "1.0.0"})
    files |= node_package("app/node_modules/a/node_modules/@s/b", "GPL-3.0-only")
    files |= node_package("app/node_modules/a/test/node_modules/fixture", None)
    files |= node_package("app/node_modules/tool", "AGPL-3.0-only")
    found = report(image(files))["by_name"]
    assert {name: (p["verdict"], p["scope"], p["via"]) for name, p in found.items() if name != "shell"} == {
        "a": ("allowed", "runtime", ["a"]),
        "@s/b": ("denied", "runtime", ["a", "@s/b"]),
        "tool": ("denied", "runtime", ["tool"]),
    }


def test_a_store_ships_what_no_link_leads_to(image):
    files = node_package("app/node_modules/.pnpm/a@1.0.0/node_modules/a", "MIT")
    files |= node_package("app/node_modules/.pnpm/old@1.0.0/node_modules/old", "GPL-3.0-only")
    files["app/node_modules/a"] = Link("/app/node_modules/.pnpm/a@1.0.0/node_modules/a")
    assert applications(image(files)) == {"a": "allowed runtime", "old": "denied runtime"}


def test_a_languages_own_tools_are_of_the_system(image):
    files = wheel("setuptools", "MIT", {"setuptools/vendored.py": GPL_HEADER})
    files |= node_package("usr/local/lib/node_modules/npm", "Artistic-2.0")
    files |= node_package("usr/local/lib/node_modules/npm/node_modules/inner", "CC-BY-SA-3.0")
    files |= node_package("usr/local/lib/node_modules/manager", "AGPL-3.0-only")
    files |= under("usr/local/lib/python3.11", {"os.py": "OS routines for NT or Posix", "old.py": GPL_HEADER})
    files |= under("opt/java/openjdk", {"release": 'JAVA_VERSION="21.0.1"', "lib/jrt-fs.jar": zipped({"A.class": ""})})
    files |= {"opt/java/openjdk/legal/java.base/LICENSE": full_text("GPL-2.0"), "opt/other/bin/node": GPL_PROGRAM}
    system = dict.fromkeys(("setuptools", "npm", "inner", "cpython", "jdk"), "allowed system")
    denied = dict.fromkeys(("manager", "opt/other/bin/node"), "denied runtime")
    assert applications(image(files)) == system | denied


def test_a_system_package_owns_its_files_until_a_layer_replaces_one(tmp_path):
    site = "usr/lib/python3/dist-packages"
    own = {"usr/bin/a": GPL_PROGRAM, "usr/bin/b": PROGRAM, **wheel("apt", "GPL-2.0-only", site=site)}
    base = debian(owned={"shell": own}) | {"bin": Link("usr/bin")}
    base["var/lib/dpkg/info/shell.list"] = base["var/lib/dpkg/info/shell.list"].replace("/usr/bin/", "/bin/")
    later = {"usr/bin/a": GPL_PROGRAM, "usr/bin/b": GPL_PROGRAM, **wheel("plain", "GPL-2.0-only", site=site)}
    assert applications(archive(tmp_path, saved(base, later))) == {
        "apt": "allowed system",
        "plain": "denied runtime",
        "usr/bin/b": "denied runtime",
    }


def test_what_no_package_owns_is_judged_as_a_repositorys_files_are(image, tmp_path):
    files = {"root/.local/bin/tool": GPL_PROGRAM, "app/build/server": PROGRAM, "app/LICENSE": MIT}
    files |= {"opt/x/LICENSE": full_text("AGPL-3.0"), "opt/x/x": PROGRAM, "app/lib/libreadline.so.8": PROGRAM}
    write(tmp_path, {"LICENSE": MIT})
    denied = dict.fromkeys(("root/.local/bin/tool", "opt/x", "app/lib/libreadline.so.8"), "denied runtime")
    assert applications(image(files)) == denied
    write(tmp_path, {"licencegate.toml": 'first-party = ["opt/x"]\nexclude = ["root/**", "app/lib"]'})
    assert applications(image(files)) == {}


def jar(name, licence):
    pom = f"<project><groupId>org.{name}</groupId><artifactId>{name}</artifactId><version>1</version>"
    pom += f"<licenses><license><name>{licence}</name></license></licenses>" * bool(licence)
    return zipped({f"META-INF/maven/org.{name}/{name}/pom.xml": f"{pom}</project>", f"org/{name}/A.class": ""})


def test_jars_are_packages_but_for_the_one_that_is_run(image):
    boot = zipped({"BOOT-INF/classes/A.class": "", "BOOT-INF/lib/inner-1.jar": jar("inner", "GPL-3.0-only")})
    files = {"app/mine.jar": jar("mine", ""), "app/lib/a-1.jar": jar("a", "MIT"), "srv/boot.jar": boot}
    found = report(image(files | {"app/lib/cut.jar": b"PK\3\4"}, Entrypoint=["java", "-jar", "mine.jar"]))
    assert {name: p["verdict"] for name, p in found["by_name"].items()} == {
        "shell": "allowed",
        "org.a:a": "allowed",
        "org.inner:inner": "denied",
    }
    assert found["by_name"]["org.inner:inner"]["layer"]["number"] == 2
    assert [one["file"] for one in found["unread"]] == ["app/lib/cut.jar"]


def test_other_installers_are_unread(image):
    files = {f"usr/local/bundle/specifications/{name}-1.gemspec": "" for name in "ab"} | {"app/A.deps.json": "{}"}
    unread = [one["file"] for one in report(image(files))["unread"]]
    assert unread == ["app/A.deps.json", "usr/local/bundle/specifications/a-1.gemspec"]


def test_an_ecosystem_that_the_policy_leaves_out_is_unread(image, tmp_path):
    write(tmp_path, {"licencegate.toml": 'ecosystems = ["npm"]\nunread = "fail"'})
    found = report(image(wheel("a", "GPL-2.0-only")))
    assert (list(found["by_name"]), len(found["unread"]), found["passed"]) == (["shell"], 1, False)


def test_a_denied_package_that_is_deleted_is_a_warning(image):
    files = wheel("gone", "GPL-2.0-only") | wheel("fine", "MIT") | {"opt/tool": GPL_PROGRAM}
    files |= node_package("app/node_modules/old", "AGPL-3.0-only")
    deleting = {"usr/local/.wh.lib": "", "opt/.wh..wh..opq": ""}
    found = report(image(files, deleting, node_package("app/node_modules/old", "MIT", version="2.0.0")))
    assert found["passed"] and list(found["by_name"]) == ["shell", "old"]
    assert [warning.split()[0] for warning in found["warnings"]] == ["gone", "opt/tool", "old"]
    assert "deleted by layer 3" in found["warnings"][0] and "(RUN step 2) still ships it" in found["warnings"][0]


def test_the_system_may_be_trimmed_and_edited(tmp_path):
    base = debian(owned={"shell": {"usr/bin/a": GPL_PROGRAM, "etc/a.sh": GPL_HEADER}})
    found = report(archive(tmp_path, saved(base, {"usr/bin/.wh.a": "", "etc/a.sh": f"{GPL_HEADER}edited\n"})))
    assert (list(found["by_name"]), found["warnings"]) == (["shell"], [])


def test_a_project_that_was_installed_from_its_folder_is_first_party(image):
    def installed(name, folder):
        origin = json.dumps({"url": f"file:///{folder}", "dir_info": {"editable": True}})
        files = distribution(name, files={"direct_url.json": origin, "RECORD": ""}, site=SITE)
        return files | {f"{folder}/pyproject.toml": f'[project]\nname = "{name}"\nversion = "1.0"\n'}

    fork = {"src/fork/COPYING": full_text("GPL-3.0"), "src/fork/a.py": ""}
    assert applications(image(installed("mine", "app") | installed("fork", "src/fork") | fork)) == {
        "fork": "denied runtime"
    }


def test_yarns_zip_files_are_read_from_the_images_cache(image):
    lock = (
        '__metadata:\n  version: 8\n\n"app@workspace:.":\n  version: 0.0.0-use.local\n  resolution: "app@workspace:."\n'
    )
    lock += '\n"a@npm:1.0.0":\n  version: 1.0.0\n  resolution: "a@npm:1.0.0"\n'
    files = under("app", {"package.json": '{"name": "app"}', "yarn.lock": lock, ".pnp.cjs": ""})
    files["root/.yarn/berry/cache/a-npm-1.0.0-0123456789-10c0.zip"] = zipped(
        node_package("node_modules/a", "GPL-3.0-only") | {"node_modules/a/LICENSE": full_text("GPL-3.0")}
    )
    assert applications(image(files)) == {"a": "denied runtime"}


def test_fetch_leaves_what_is_installed_alone(image, tmp_path):
    done = gate("fetch", "--all", image(wheel("a", "MIT") | node_package("node_modules/b", "MIT")), cwd=tmp_path)
    assert (done.returncode, "Recorded 0" in done.stdout + done.stderr) == (0, True)


def test_a_rust_program_that_records_nothing_is_unread(image, tmp_path):
    source = write(tmp_path, {"mine.rs": "fn main() {}"}) / "mine.rs"
    subprocess.run([need("rustc"), "-C", "strip=symbols", source], cwd=tmp_path, check=True)
    assert [one["file"] for one in report(image({"mine": (tmp_path / "mine").read_bytes()}))["unread"]] == ["mine"]


def test_a_change_of_owner_deletes_nothing(image):
    files = wheel("plain", "GPL-2.0-only") | {"opt/tool": GPL_PROGRAM}
    found = report(image(files, files))
    assert (found["summary"]["denied"], found["warnings"]) == (2, [])


def test_a_floor_judges_an_image_too(image, tmp_path):
    write(tmp_path, {"licencegate.toml": "system-deny = []", "floor.toml": 'also-system-deny = ["GPL"]'})
    assert verdicts(image(), "--floor", "floor.toml") == {"shell": "denied system"}


def test_a_go_programs_modules_come_from_the_cache_or_from_fetch(image, tmp_path, monkeypatch):
    need("go")
    code = {"lib.go": "package lib\n\n//go:noinline\nfunc F() { println() }\n", "LICENSE": full_text("GPL-3.0")}
    main = 'package main\n\nimport "example.test/lib"\n\nfunc main() { lib.F() }\n'
    source = write(tmp_path / "source", {"go.mod": go_mod("lib"), "main.go": main})
    with GoProxy() as proxy:
        proxy.publish("example.test/lib", "v1.0.0", code)
        for name, value in {"GOPROXY": proxy.url, "GOSUMDB": "off", "GOFLAGS": "-mod=mod -modcacherw"}.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setenv("GOMODCACHE", str(tmp_path / "cache"))
        subprocess.run(["go", "build", "-o", "server", "."], cwd=source, check=True, capture_output=True)
        built = image({"usr/bin/server": (source / "server").read_bytes()})
        assert verdicts(built)["example.test/lib"] == "denied runtime"
        monkeypatch.setenv("GOMODCACHE", str(tmp_path / "empty"))
        assert "Run: licencegate fetch image.tar" in gate("check", "image.tar", cwd=tmp_path).stdout
        assert gate("fetch", "image.tar", cwd=tmp_path).returncode == 0
    assert verdicts(built)["example.test/lib"] == "denied runtime"


def test_a_rust_program_has_the_crates_that_cargo_auditable_recorded(image, tmp_path, monkeypatch):
    need("objcopy")
    crates = [
        {"name": "mine", "version": "0.1.0", "source": "local", "root": True, "dependencies": [1, 2, 3]},
        {"name": "strong", "version": "1.0.0", "source": "default"},
        {"name": "builder", "version": "1.0.0", "source": "default", "kind": "build"},
        {"name": "forked", "version": "1.0.0", "source": "git"},
    ]
    write(tmp_path, {"record": zlib.compress(json.dumps({"packages": crates}).encode())})
    command = "objcopy -I binary -O elf64-little --rename-section .data=.dep-v0 record mine"
    subprocess.run(command.split(), cwd=tmp_path, check=True)
    for name, licence in {"strong": "GPL-3.0-only", "forked": "MIT"}.items():
        manifest = f'[package]\nname = "{name}"\nversion = "1.0.0"\nlicense = "{licence}"\n'
        write(tmp_path / f"cargo/registry/src/example-1/{name}-1.0.0", {"Cargo.toml": manifest, "src/lib.rs": ""})
    monkeypatch.setenv("CARGO_HOME", str(tmp_path / "cargo"))
    assert applications(image({"mine": (tmp_path / "mine").read_bytes()})) == {
        "strong": "denied runtime",
        "builder": "skipped dev",
        "forked": "missing runtime",
    }


@pytest.mark.parametrize("later", [{}, {"a/__init__.py": ""}, {"a/.wh.__init__.py": "", "a/__init__.pyc": ""}])
def test_a_package_still_ships_when_only_its_metadata_is_deleted(image, later):
    slimmed = image(wheel("a", "GPL-3.0-only"), {f"{SITE}/.wh.a-1.0.dist-info": ""}, under(SITE, later))
    found = report(slimmed)
    assert (found["by_name"]["a"]["verdict"], found["warnings"], found["unread"]) == ("denied", [], [])


@pytest.mark.parametrize(
    "files",
    [
        {f"{SITE}/a/__init__.py": "", f"{SITE}/a/b.py": "", f"{SITE}/_virtualenv.py": ""},
        {f"{SITE}/a.py": ""},
        {f"{SITE}/a.cpython-311-x86_64-linux-gnu.so": PROGRAM},
        {f"{SITE}/namespace/a/__init__.pyc": ""},
        {f"app/META-INF/maven/org.example/{name}/pom.xml": "<project/>" for name in "ab"},
    ],
)
def test_what_looks_like_a_package_and_has_no_owner_is_unread(image, files):
    assert [one["file"] for one in report(image(files))["unread"]] == [next(iter(files))]


def test_a_system_with_no_database_is_unread(image):
    found = report(image({"var/lib/.wh.dpkg": ""}, wheel("a", "MIT")))
    assert [one["file"] for one in found["unread"]] == ["etc/os-release"]


def test_deleting_the_docs_hides_no_system_packages_licence(image):
    assert verdicts(image(debian({"shell": "AGPL-3+"}), {"usr/share/.wh.doc": ""})) == {"shell": "denied system"}


def test_what_a_later_layer_adds_to_a_toolchain_is_not_the_toolchains(image):
    jdk = {
        "usr/lib/jvm/knob/release": 'JAVA_VERSION="17"',
        "usr/lib/jvm/knob/lib/own.js": GPL_HEADER.replace("#", "//"),
    }
    added = {"usr/lib/jvm/knob/lib/ext/added.py": GPL_HEADER}
    assert applications(image(jdk, added)) == {"jdk": "unknown system", min(added): "denied runtime"}


@pytest.mark.parametrize("file", ["app/app.pex", "usr/local/bin/app"])
def test_an_application_in_one_zip_file_is_read(image, file):
    packed = b"#!/usr/bin/env python3\n" + zipped({".deps/a/a/__init__.py": GPL_HEADER})
    assert applications(image({file: packed})) == {file: "denied runtime"}


@pytest.mark.parametrize("command", ["java -jar -Dmode=live /app/own.jar", "java -jar ${APP}"])
def test_the_jar_that_is_run_may_follow_options_or_be_in_a_variable(image, command):
    files = {"app/own.jar": zipped({"META-INF/MANIFEST.MF": "Main-Class: A\n", "A.class": ""})}
    assert applications(image(files, Cmd=["sh", "-c", command], Env=["APP=/app/own.jar"])) == {}


def test_an_exported_root_may_have_a_manifest_of_its_own(tmp_path):
    assert verdicts(archive(tmp_path, debian() | {"manifest.json": "{}"})) == {"shell": "allowed system"}


def test_a_new_python_in_the_base_changes_no_package(image, tmp_path):
    write(tmp_path, {"old.json": gate("check", image(wheel("a", "MIT")), "--format", "json", cwd=tmp_path).stdout})
    new = image(wheel("a", "MIT", site=SITE.replace("3.11", "3.12")))
    assert "0 added, 0 changed, 0 removed" in gate("diff", new, "--base", "old.json", cwd=tmp_path).stdout


@pytest.mark.parametrize("folder", ["opt/app/lib/python3.11", "usr/lib/jvm/mine", "var/log/app"])
def test_a_folders_name_does_not_give_its_files_to_the_system(image, folder):
    assert applications(image({f"{folder}/a.py": GPL_HEADER})) == {f"{folder}/a.py": "denied runtime"}


def test_a_trimmed_standard_library_is_still_one(image):
    library = under("usr/local/lib/python3.11", {"os.pyc": b"\0OS routines for NT", "old.py": GPL_HEADER})
    found = report(image(library, {"usr/local/lib/python3.11/.wh.old.py": ""}))
    assert (list(found["by_name"]), found["warnings"]) == (["shell"], [])


def test_a_clone_whose_manifest_has_a_denied_licence_is_judged_unless_that_is_the_repositorys(image, tmp_path):
    files = node_package("opt/clone", "GPL-3.0-only") | {"usr/local/lib/node_modules/clone": Link("/opt/clone")}
    files |= node_package("app", "UNLICENSED") | node_package("srv/site", "ISC")
    assert applications(image(files)) == {"opt/clone": "denied runtime"}
    write(tmp_path, {"COPYING": full_text("GPL-3.0")})
    assert applications(image(files)) == {}


@pytest.mark.parametrize(
    "own", [{"package.json": "{,}"}, {"package.json": '{"dependencies": 1}'}, {"pnpm-workspace.yaml": "a: ["}]
)
def test_what_is_installed_is_judged_though_the_projects_own_files_are_broken(image, own):
    files = under("app", own) | node_package("app/node_modules/a", "GPL-3.0-only")
    assert applications(image(files)) == {"a": "denied runtime"}


def test_a_stand_in_for_a_deleted_package_is_not_that_package(image):
    stand_in = under(SITE, {".wh.a-1.0.dist-info": "", "a/__init__.py": "pass"})
    found = report(image(wheel("a", "GPL-3.0-only"), stand_in))
    assert (found["passed"], len(found["warnings"]), len(found["unread"])) == (True, 1, 1)


def installed_from(folder, licence):
    origin = json.dumps({"url": f"file:///{folder}", "dir_info": {}})
    return wheel("a", licence) | {f"{SITE}/a-1.0.dist-info/direct_url.json": origin}


@pytest.mark.parametrize(
    ("there", "licence", "verdict"),
    [
        ({"main.py": ""}, "MIT", "allowed"),
        ({"pyproject.toml": '[project]\nname = "mine"\n'}, "MIT", "allowed"),
        ({"setup.py": "setup()"}, "GPL-3.0-only", "denied"),
    ],
)
def test_what_was_installed_from_a_folder_is_judged_unless_that_is_the_companys(image, there, licence, verdict):
    assert applications(image(installed_from("app", licence), under("app", there))) == {"a": f"{verdict} runtime"}


def test_the_installed_copy_of_the_companys_project_is_not_unread(image):
    found = report(image(installed_from("app", "MIT") | {"app/pyproject.toml": '[project]\nname = "a"\n'}))
    assert (list(found["by_name"]), found["unread"]) == (["shell"], [])


def test_a_jar_beside_a_linked_java_runtime_is_not_the_jdks(image):
    files = {"release": 'JAVA_VERSION="21"', "lib/jrt-fs.jar": jar("fs", ""), "lib/a.jar": jar("a", "GPL-3.0-only")}
    assert applications(image(under("app", files))) == {"jdk": "unknown system", "org.a:a": "denied runtime"}


@pytest.mark.parametrize(
    ("folder", "settings"),
    [("srv/demo", {}), ("home/test", {}), ("demo", {"WorkingDir": "/demo"}), ("a/docs", {"Cmd": ["a/docs/a.py"]})],
)
def test_the_name_of_an_applications_folder_does_not_make_it_an_example(image, folder, settings):
    files = under(folder, {"a.py": GPL_HEADER, "tests/b.py": GPL_HEADER})
    assert applications(image(files, **settings)) == {f"{folder}/a.py": "denied runtime"}


@pytest.mark.parametrize(("word", "judged"), [("app.jar", []), ("/app/own-*.jar", []), ("/app/*.jar", ["org.own:own"])])
def test_the_jar_that_is_run_may_be_named_by_a_link_or_by_a_glob_that_fits_no_other(image, word, judged):
    files = {"own-1.jar": jar("own", ""), "app.jar": Link("own-1.jar"), "a-1.jar": jar("a", "MIT")}
    found = applications(image(under("app", files), Cmd=["sh", "-c", f"java -jar {word}"], WorkingDir="/app"))
    assert sorted(found) == ["org.a:a", *judged]


def test_a_failure_in_an_installers_cache_says_to_empty_it(image, tmp_path):
    cached = zipped({"a.py": GPL_HEADER})
    assert "installer's cache" in gate(image({"root/.cache/pip/http/0a1b": cached}), cwd=tmp_path).stdout
