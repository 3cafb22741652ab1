import json
import os

import pytest

from licencegate import GateError, audit
from tests.ecosystems.maven.builds import (
    LOCAL,
    app,
    bom,
    dependency,
    listed_versions,
    parent,
    pom,
    published,
    section,
    stem,
    tags,
)
from tests.review.sample import commit
from tests.support.repository import gate, under, write

AGPL = ["GNU Affero General Public License v3"]


def found(root, *fields, **options):
    """By artifact."""
    rows = {
        one.name.partition(":")[2]: [getattr(one, field) for field in fields] for one in audit(root, **options).packages
    }
    return {name: row[0] if len(row) == 1 else tuple(row) for name, row in rows.items()}


def profile(name, activation, *needs):
    return tags(profile=tags(id=name, activation=activation) + section(needs))


def test_chains_scopes_and_purls(tmp_path):
    needs = dependency("report"), dependency("unit", scope="test")
    files = published("report", needs=[dependency("pdf"), dependency("servlet")]) | published("pdf", licences=AGPL)
    files |= published("unit", needs=[dependency("pdf")]) | published("servlet", licences=AGPL)
    root = write(tmp_path, files | app(*needs, manages=[dependency("servlet", scope="provided")]))
    assert found(root, "verdict", "direct", "via") == {
        "report": ("allowed", True, ("test.example:report",)),
        "pdf": ("denied", False, ("test.example:report", "test.example:pdf")),
        "servlet": ("skipped", False, ("test.example:report", "test.example:servlet")),
        "unit": ("skipped", True, ("test.example:unit",)),
    }
    assert found(root, "required_by")["pdf"] == ("pkg:maven/test.example/report@1", "pkg:maven/test.example/unit@1")


@pytest.mark.parametrize(
    ("files", "name", "words"),
    [
        (app(dependency("a")), "a", "mvn dependency:resolve"),
        (app(dependency("a")) | published("a", parent=parent("family")), "a", "test.example:family 1"),
        (app(dependency("a")) | published("a", manages=[bom("list")]), "a", "test.example:list 1"),
        (app(parent=parent("family")), "family", "mvn dependency:resolve"),
        (app(manages=[bom("list")]), "list", "mvn dependency:resolve"),
        (app(dependency("a", None)) | published("a"), "a", "no POM here gives its version"),
        (app(dependency("a", "${unset}")) | published("a"), "a", "a property that is not set"),
        (app(dependency("a", "[1,)")) | published("a"), "a", "no list of its versions"),
        (app(dependency("a", "../../b/1")) | published("b"), "a", "no evidence"),
        (app(dependency("a", scope="system", systemPath="${basedir}/a.jar")), "a", "systemPath"),
    ],
)
def test_what_is_not_here_is_missing_and_never_guessed(tmp_path, files, name, words):
    verdict, reason = found(write(tmp_path, files), "verdict", "reason")[name]
    assert verdict == "missing" and words in reason


@pytest.mark.parametrize("loser", [{}, {f"{stem('a', '2')}.pom": "<html/>"}, published("a", "2", [dependency("gone")])])
def test_what_only_a_losing_version_needs_may_be_absent_or_broken(tmp_path, loser):
    files = app(dependency("a"), dependency("b")) | published("a") | published("b", needs=[dependency("a", "2")])
    report = audit(write(tmp_path, files | loser))
    assert [(one.version, one.verdict) for one in report.packages] == [("1", "allowed")] * 2 and not report.warnings


def test_ranges_that_cannot_be_met(tmp_path):
    files = published("b", needs=[dependency("a", "[2,)")]) | listed_versions("a", "1", "2")
    root = write(tmp_path, app(dependency("a", "[1]"), dependency("b")) | files | published("a") | published("a", "2"))
    assert "no version of it is within all of [1], [2,)" in found(root, "reason")["a"]


def test_a_first_party_package_with_no_pom_is_not_passed_in_silence(tmp_path):
    report = audit(write(tmp_path, app(dependency("ours")) | {"licencegate.toml": 'first-party = ["test.example:*"]'}))
    assert any("may have more dependencies" in str(warning) for warning in report.warnings)


def modules():
    own = parent("app")
    files = app(packaging="pom", modules=tags(module="core") + tags(module="web/build.xml"))
    files["core/pom.xml"] = pom("core", needs=[dependency("pdf"), dependency("logs")], parent=own)
    files["web/build.xml"] = pom("web", needs=[dependency("core", "${project.version}", without=["pdf"])], parent=own)
    return files | published("pdf", licences=AGPL) | published("logs")


def test_modules_are_one_component_and_first_party(tmp_path):
    copied = {"core/target/classes/META-INF/maven/a/b/pom.xml": pom("b", needs=[dependency("gone")])}
    report = audit(write(tmp_path, modules() | copied))
    assert [(one.path, one.ecosystem, len(one.packages)) for one in report.components] == [(".", "maven", 2)]
    assert [(one.location.file, one.location.line) for one in report.failures] == [("core/pom.xml", 1)]


def test_a_module_with_its_own_rules_has_only_what_it_resolves(tmp_path):
    report = audit(write(tmp_path, modules() | {"licencegate.toml": "[components.web]"}))
    assert {one.path: len(one.packages) for one in report.components} == {".": 2, "web": 1}


def test_a_module_that_is_scanned_alone_finds_the_others(tmp_path):
    files = modules()
    files["pom.xml"] = files["pom.xml"].replace("web/build.xml", "web")
    root = write(tmp_path, files | {"web/pom.xml": files["web/build.xml"]})
    assert found(root / "web", "verdict") == {"logs": "allowed"}


def test_an_absent_module_and_a_sample_project_are_unread(tmp_path):
    files = app(modules=tags(module="gone")) | {"src/it/sample/pom.xml": "<project>@template@"}
    assert [one.file for one in audit(write(tmp_path, files)).unread] == ["pom.xml", "src/it/sample/pom.xml"]


def test_a_profile_that_is_not_active_is_named_and_can_be_turned_on(tmp_path, monkeypatch):
    root = write(tmp_path, app(profiles=profile("prod", None, dependency("pdf"))) | published("pdf", licences=AGPL))
    assert audit(root).passed and "-Pprod" in str(audit(root).warnings)
    monkeypatch.setenv("MAVEN_ARGS", "-B -P other,prod")
    assert found(root, "verdict") == {"pdf": "denied"}


@pytest.mark.parametrize(
    ("jdk", "expected"),
    [
        ("1.8.0_402", {"old": "missing", "here": "denied"}),
        ("21.0.2", {"new": "missing"}),
        (None, {"new": "missing", "old": "skipped", "here": "denied"}),
    ],
)
def test_profiles_go_by_the_jdk_and_with_none_by_any(tmp_path, monkeypatch, jdk, expected):
    old = profile("old", tags(jdk="(,9)"), dependency("old"), dependency("here"))
    files = app(dependency("a")) | published("a", parent=parent("family")) | published("here", licences=AGPL)
    files |= published("family", profiles=old + profile("new", tags(jdk="[9,)"), dependency("new")))
    monkeypatch.setenv("JAVA_HOME", str(tmp_path / ".jdk"))
    release = {".jdk/release": f'JAVA_VERSION="{jdk}"\n'} if jdk else {}
    assert found(write(tmp_path, files | release), "verdict") == expected | {"a": "allowed"}


@pytest.mark.parametrize("way", ["MAVEN_OPTS", "settings", "home"])
def test_the_ways_to_the_local_repository(tmp_path, monkeypatch, way):
    monkeypatch.setenv("HOME", str(home := tmp_path / "home"))
    releases = {name.removeprefix(".m2/"): content for name, content in published("a").items()}
    write(home / (".m2/repository" if way == "home" else "my cache"), releases)
    if way == "MAVEN_OPTS":
        monkeypatch.setenv("MAVEN_OPTS", f'-Xmx1g -Dmaven.repo.local="{home}/my cache"')
    elif way == "settings":
        write(home, {".m2/settings.xml": tags(settings=tags(localRepository="${user.home}/my cache"))})
    root = write(tmp_path / "project", {"pom.xml": pom("app", needs=[dependency("a")])})
    done = gate("check", root, "--format", "json")
    assert done.returncode == 0 and str(home) not in done.stdout


def test_a_pom_cannot_print_a_variable(tmp_path, monkeypatch):
    monkeypatch.setenv("DEPLOY", "hunter2hunter2")
    monkeypatch.setenv("WANTED", "2.0.1")
    needs = dependency("a", "${env.DEPLOY}"), dependency("b", "${env.WANTED}")
    report = gate("list", write(tmp_path, app(*needs)), "--format", "json").stdout
    assert "hunter2" not in report and "test.example/b@2.0.1" in report


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_poms_as_they_are_really_published(tmp_path, encoding):
    odd = pom("a", licences=["\r\n MIT\r\n"], name="Bjørn&nbsp;&oslash;", build="<Xlint:all/>")
    content = f'\n<?xml version="1.0" encoding="{encoding}"?>\r\n<!DOCTYPE project>{odd}\n-->'.encode(encoding)
    assert found(write(tmp_path, app(dependency("a")) | {f"{stem('a')}.pom": content}), "licence") == {"a": "MIT"}


def doubling(first):
    return tags(p0=first, **{f"p{n}": f"${{p{n - 1}}}" * 2 for n in range(1, 60)})


def moved(artifact):
    return tags(relocation=tags(artifactId=artifact))


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(20))
BAD = {
    "parents": app(parent=parent("a")) | published("a", parent=parent("b")) | published("b", parent=parent("a")),
    "properties of pom.xml are a cycle": app(dependency("a", "${x}"), properties=tags(x="${y}", y="1.${x}")),
    "expand to over": app(dependency("a", "${p59}"), properties=doubling("x")),
    "nested too deeply": app(
        dependency("a", "${p0}"), properties=tags(**{f"p{n}": f"${{p{n + 1}}}" for n in range(5000)})
    ),
    "BOMs": app(manages=[bom("a")]) | published("a", manages=[bom("b")]) | published("b", manages=[bom("a")]),
    "relocations": app(dependency("a"))
    | published("a", distributionManagement=moved("b"))
    | published("b", distributionManagement=moved("a")),
    "XML entities": {"pom.xml": f'<!DOCTYPE project [<!ENTITY e0 "x">{LAUGHS}]>{pom("app", name="&e20;")}'},
    "entities": {
        "pom.xml": f'<!DOCTYPE project [<!ENTITY e SYSTEM "other.txt">]>{pom("app", name="&e;")}'.encode("utf-16")
    },
    "not valid XML": {"pom.xml": pom("app")[:-20]},
    "merge conflict": {"pom.xml": "<project>\n<<<<<<< ours\n</project>"},
    "no <project>": {"pom.xml": "<html/>"},
    "XML tags": {"pom.xml": "<project>" + "<a>" * 500_000},
}


@pytest.mark.parametrize("words", BAD)
def test_bad_input_gets_one_line(tmp_path, words):
    with pytest.raises(GateError, match=rf"\A[^\n]*{words}[^\n]*\Z"):
        audit(write(tmp_path, BAD[words]))


def test_modules_that_list_each_other_or_lie_behind_a_link_end(tmp_path):
    root = write(tmp_path, app(modules=tags(module="."), packaging="pom"))
    assert audit(root).passed
    os.symlink(".", root / "again")
    with pytest.raises(GateError, match=r"symbolic links|cycle"):
        audit(write(root, app(modules=tags(module="again"))))


def test_diff_why_init_and_the_floor(tmp_path):
    releases = published("pdf") | published("pdf", "5", licences=AGPL) | {".gitignore": ".m2"}
    root = tmp_path / "repository"
    commit(write(root, releases), app(dependency("pdf")))
    write(root, app(dependency("pdf", "5")))
    done = gate("diff", root, "--base", "HEAD", "--format", "json")
    [changed] = json.loads(done.stdout)["changed"]
    assert (done.returncode, changed["before"]["licence"], changed["licence"]) == (1, "MIT", "AGPL-3.0-only")
    assert "pdf-5.pom" in gate("why", "test.example:pdf", root).stdout
    assert gate("init", root).returncode == 0 and "test.example:pdf" in (root / "licencegate.toml").read_text()
    write(tmp_path, {"floor.toml": 'extends = "default"', "repository/licencegate.toml": 'ecosystems = ["npm"]\n'})
    write(root, {"package.json": {}})
    assert audit(root).passed and not audit(root, floor=tmp_path / "floor.toml").passed


def test_an_sbom_stands_for_the_modules_and_must_list_what_they_name(tmp_path):
    logs = {"name": "logs", "purl": "pkg:maven/test.example/logs@1", "licenses": [{"expression": "MIT"}]}
    old = logs | {"name": "pdf", "purl": "pkg:maven/test.example/pdf@0.9"}
    document = {"bomFormat": "CycloneDX", "specVersion": "1.6", "components": [logs, old]}
    policy = '[components.all]\npath = "."\nsbom = "bom.json"'
    apart = under("apart", {"pom.xml": pom("apart", needs=[dependency("logs")])})
    report = audit(write(tmp_path, modules() | apart | LOCAL | {"bom.json": document, "licencegate.toml": policy}))
    assert [(one.path, one.ecosystem) for one in report.components] == [(".", "sbom"), ("apart", "maven")]
    assert [(one.purl, one.verdict) for one in report.failures] == [("pkg:maven/test.example/pdf@1", "missing")]
