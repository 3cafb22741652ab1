import subprocess

import pytest

from licencegate import GateError, audit
from tests.ecosystems.maven.builds import dependency, jar, pom
from tests.support.repository import packages, under, write
from tests.support.tools import need

LOCK = """# A comment.
test.example:report:1=compileClasspath,runtimeClasspath,testRuntimeClasspath
test.example:pdf:5=runtimeClasspath
test.example:pdf:6=integrationTestRuntimeClasspath
test.example:android:1=latestReleaseRuntimeClasspath
test.example:servlet:1=compileClasspath
test.example:style:1=checkstyle
empty=annotationProcessor
"""


def cached(artifact, version, needs=(), licence="MIT", files=()):
    folder, stem = f"caches/modules-2/files-2.1/test.example/{artifact}/{version}", f"{artifact}-{version}"
    return {f"{folder}/a1/{stem}.pom": pom(artifact, version, needs, [licence]), f"{folder}/b2/{stem}.jar": jar(files)}


@pytest.fixture
def _cache(tmp_path_factory, monkeypatch):
    files = cached("report", "1", [dependency("pdf", "4"), dependency("servlet")]) | cached(
        "pdf", "5", licence="AGPLv3"
    )
    monkeypatch.setenv("GRADLE_USER_HOME", str(write(tmp_path_factory.mktemp("gradle"), files)))


@pytest.mark.usefixtures("_cache")
@pytest.mark.parametrize("lockfile", [LOCK, "\ufeff" + LOCK.replace("\n", "\r\n")])
def test_scopes_chains_and_evidence(tmp_path, lockfile):
    found = {one.label.partition(":")[2]: one for one in audit(write(tmp_path, {"gradle.lockfile": lockfile})).packages}
    assert {label: one.verdict for label, one in found.items()} == {
        "report 1": "allowed",
        "pdf 5": "denied",
        "android 1": "missing",
        **dict.fromkeys(["pdf 6", "servlet 1", "style 1"], "skipped"),
    }
    assert (found["pdf 5"].via, found["pdf 5"].inspected) == (("test.example:report", "test.example:pdf"), True)
    assert found["android 1"].remedy == "gradle dependencies"


@pytest.mark.usefixtures("_cache")
def test_what_the_script_names_is_direct(tmp_path):
    files = {"gradle.lockfile": LOCK, "build.gradle": "dependencies { runtimeOnly 'test.example:pdf:5' }"}
    assert [one.direct for one in audit(write(tmp_path, files)).failures if one.verdict == "denied"] == [True]


def test_each_project_that_is_not_locked_is_unread(tmp_path):
    locked = {"build.gradle": "", "gradle.lockfile": "empty=runtimeClasspath"}
    files = {"settings.gradle": "", "build.gradle": "", **under("services/api", locked), "web/build.gradle.kts": ""}
    [unread] = audit(write(tmp_path, files)).unread
    assert unread.path == "web" and "lockAllConfigurations()" in unread.reason and "--write-locks" in unread.reason
    assert [one.path for one in audit(write(tmp_path, {"build.gradle": "dependencies {}"})).unread] == [".", "web"]


def test_only_a_builds_own_logic_is_dev(tmp_path):
    files = dict.fromkeys(
        ["app/buildSrc/gradle.lockfile", "buildSrc/gradle.lockfile"], "a:b:1=runtimeClasspath\nempty="
    )
    assert [one.scope for one in audit(write(tmp_path, files | {"app/settings.gradle": ""})).packages] == [
        "dev",
        "runtime",
    ]


def test_a_lockfile_with_no_runtime_class_path_hides_nothing(tmp_path):
    report = audit(write(tmp_path, {"gradle.lockfile": "test.example:a:1=compileClasspath\nempty=\n"}))
    assert ([one.scope for one in report.packages], len(report.unread)) == (["runtime"], 1)


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"gradle.lockfile": "empty=testRuntimeClasspath"}, "no runtime class path"),
        ({"build.gradle.kts": 'dependencies {\n  api("new:one:1")\n}'}, "lacks new:one,"),
        ({"settings.gradle": "include ':a:b'", "a/b/src/main/B.java": "", "c/src/main/C.java": ""}, "--write-locks"),
        ({"build.gradle": "dependencies {\n  // api 'a:b:1'\n  constraints {\n    api 'c:d:1'\n  }\n}"}, None),
        ({"build.gradle": "dependencies { }\nsubprojects {\n  dependencies { api 'a:b:1' }\n}"}, None),
        ({"build.gradle": "dependencies { api 'a:b:1' }", "settings.gradle": "includeBuild '../b'"}, None),
    ],
)
def test_what_ships_and_is_not_locked_is_unread(tmp_path, files, reason):
    unread = audit(write(tmp_path, {"gradle.lockfile": "empty=runtimeClasspath"} | files)).unread
    assert [reason in one.reason for one in unread] == [True] * bool(reason)


def test_both_builds_of_one_folder_are_read(tmp_path):
    files = {
        "gradle.lockfile": "test.example:a:1=runtimeClasspath\nempty=",
        "pom.xml": pom("app", needs=[dependency("b")]),
    }
    assert list(packages(write(tmp_path, files))) == ["test.example:a", "test.example:b"]


@pytest.mark.parametrize(
    ("lockfile", "words"),
    [
        ("", "cut short"),
        (LOCK.partition("empty")[0], "cut short"),
        ("a:b=c\nempty=", "line 1"),
        (f"<<<<<<< ours\n{LOCK}", "conflict"),
    ],
)
def test_a_bad_lockfile(tmp_path, lockfile, words):
    with pytest.raises(GateError, match=rf"^gradle\.lockfile .*{words}"):
        audit(write(tmp_path, {"gradle.lockfile": lockfile}))


SCRIPT = """
plugins { id 'java' }
repositories { mavenCentral() }
dependencyLocking { lockAllConfigurations() }
dependencies {
    implementation platform('org.springframework.boot:spring-boot-dependencies:3.5.16')
    implementation 'org.springframework.boot:spring-boot-starter-web'
    implementation 'io.netty:netty-transport-native-epoll::linux-x86_64'
    runtimeOnly 'com.h2database:h2'
    compileOnly 'org.projectlombok:lombok'
    testImplementation 'org.springframework.boot:spring-boot-starter-test'
}
tasks.register('listed') {
    def shipped = configurations.runtimeClasspath
    doLast {
        shipped.files
        shipped.incoming.resolutionResult.allComponents.drop(1).each { println it.moduleVersion }
    }
}
"""


@pytest.mark.live
def test_what_ships_is_gradles_runtime_class_path(tmp_path):
    root = write(tmp_path, {"build.gradle": SCRIPT, "settings.gradle": ""})
    command = [need("gradle"), "--no-daemon", "--quiet"]
    subprocess.run([*command, "dependencies", "--write-locks"], cwd=root, check=True, capture_output=True)
    listed = subprocess.run([*command, "listed"], cwd=root, check=True, capture_output=True, text=True).stdout
    shipped = [one for one in audit(root).packages if one.scope == "runtime"]
    assert {f"{one.name}:{one.version}" for one in shipped} == set(listed.split())
    assert all(one.licence and one.inspected for one in shipped)
