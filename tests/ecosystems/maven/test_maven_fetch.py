import pytest

from licencegate import audit
from tests.ecosystems.maven.builds import (
    LOCAL,
    app,
    bom,
    dependency,
    jar,
    listed_versions,
    parent,
    pom,
    published,
    tags,
)
from tests.support.fetching import fetch, recorded
from tests.support.registries.server import Answer, Fault, Registry
from tests.support.repository import gate, write

POM = "/test/example/a/1/a-1.pom"


def serving(files, token=None):
    registry = Registry(token)
    for name, content in files.items():
        path = name.removeprefix(".m2").replace("metadata-local", "metadata")
        registry.files[path] = Answer(content.encode() if isinstance(content, str) else content)
    return registry


def repositories(**addresses):
    return "".join(tags(repository=tags(id=name, url=address)) for name, address in addresses.items())


def mirror(address, of="*", name="company"):
    return tags(mirror=tags(id=name, url=address, mirrorOf=of))


@pytest.fixture
def settings(tmp_path_factory, monkeypatch):
    """Writes the user's settings. Maven is not installed, so its default repository is unknown."""
    monkeypatch.setenv("HOME", str(home := tmp_path_factory.mktemp("home")))
    monkeypatch.setenv("MAVEN_HOME", str(home / "maven"))
    return lambda **parts: write(home, {".m2/settings.xml": tags(settings=tags(**parts))})


def facts(root):
    return {(p.purl, p.scope, p.licence, p.verdict, p.via, p.inspected) for p in audit(root).packages}


def test_the_records_give_what_the_local_repository_would(tmp_path, settings):
    secrets = tags(pdf="4", **{"deploy.password": "hunter2hunter2"})
    files = published("family", manages=[bom("list"), dependency("pdf", "${pdf}")], properties=secrets, files=None)
    files |= published("list", manages=[dependency("report")], files=None)
    files |= published("report", needs=[dependency("pdf", "4"), dependency("old"), dependency("ranged", "[1,3)")])
    files |= published("old", distributionManagement=tags(relocation=tags(artifactId="new")), files=None)
    files |= published("new", licences=[], parent=parent("list")) | published("pdf", "5", licences=["AGPLv3"])
    files |= published("ranged") | published("ranged", "2") | listed_versions("ranged", "1", "2", "3")
    files |= published("ours", needs=[dependency("native", classifier="linux")]) | published("native", files=None)
    files[".m2/test/example/native/1/native-1-linux.jar"] = jar({"libx264.so": b"\x7fELF" + bytes(100)})
    project = app(dependency("report", None), dependency("ours"), parent=parent("family"), properties=tags(pdf="5"))
    project["licencegate.toml"] = 'first-party = ["test.example:ours"]'
    root = write(tmp_path / "bare", project)
    with serving(files, "token") as registry:
        settings(mirrors=mirror(registry.url), servers=tags(server=tags(id="company", username="me", password="token")))
        fetch(root)
        asked = len(registry.requests)
        assert "Recorded 0" in fetch(root) and len(registry.requests) == asked
        fetch(root, "--verify")
        lock = (root / "licences.lock").read_text()
        assert "hunter2" not in lock and "127.0.0.1" not in lock
        assert len(facts(root)) == 5 and facts(root) == facts(write(tmp_path / "full", project | files))

        write(root, {"licences.lock": lock.replace('    "needs test.example:pdf:4:jar",\n', "")})
        assert "POM of test.example:report" in fetch(root, "--verify", status=1)
        fetch(write(root, app(dependency("ranged"))))
        assert [name for name in recorded(root) if " " in name] == ["POM of test.example:ranged"]


def test_only_the_pom_of_a_version_that_wins_has_to_exist(tmp_path, settings):
    with serving(published("a") | published("b", needs=[dependency("a", "2")])) as registry:
        settings(mirrors=mirror(registry.url))
        fetch(write(tmp_path, app(dependency("a"), dependency("b"))))
        assert {one.verdict for one in audit(tmp_path).packages} == {"allowed"}
        assert "POM of test.example:a 2: no repository" in fetch(write(tmp_path, app(dependency("b"))), status=2)


def test_a_named_repository_is_asked_before_the_default_one(tmp_path, settings):
    with (
        serving(published("a", licences=["Proprietary"])) as private,
        serving(published("a") | published("b")) as public,
    ):
        home = settings()
        default = pom("super", repositories=repositories(central=public.url))
        write(home, {"maven/lib/maven-model-builder-3.jar": jar({"org/apache/maven/model/pom-4.0.0.xml": default})})
        root = write(tmp_path, app(dependency("a"), dependency("b"), repositories=repositories(own=private.url)))
        private.fail_always(POM, Fault.TOO_MANY_REQUESTS)
        assert "429" in fetch(root, status=2)
        private.fail_next(POM)
        fetch(root)
    assert [one.verdict for one in audit(root).packages] == ["unlisted", "allowed"]
    assert public.times_asked(POM) == 0


def test_a_parents_repository_counts_and_two_that_differ_are_refused(tmp_path, settings):
    with serving(published("a", licences=["Proprietary"])) as private:
        family = published("family", repositories=repositories(own=private.url), files=None)
        with serving(published("a") | family) as public:
            settings(mirrors=mirror(public.url, "*,!own"))
            root = write(tmp_path, app(dependency("a"), parent=parent("family")))
            said = fetch(root, status=2)
            assert "the repository own in pom.xml" in said and "the mirror company" in said and "--registry" in said
            assert recorded(root) == ["POM of test.example:family"]
            fetch(root, "--registry", f"test.example:a={private.url}")
    assert [one.verdict for one in audit(root).packages] == ["unlisted"]


@pytest.mark.parametrize(
    ("mirrors", "words"),
    [
        (None, "use --registry"),
        (mirror("${env.UNSET}/maven"), "cannot be told"),
        (mirror("http://127.0.0.1:9/a") + mirror("http://127.0.0.1:9/b", "central", "other"), "disagree"),
    ],
)
def test_with_no_one_repository_nothing_is_fetched(tmp_path, settings, mirrors, words):
    settings(mirrors=mirrors)
    assert words in fetch(write(tmp_path, app(dependency("a"))), status=2)


def test_a_login_goes_to_no_address_that_only_a_pom_gives(tmp_path, settings):
    settings(servers=tags(server=tags(id="company", username="me", password="token")))
    with serving(published("a")) as stranger:
        fetch(write(tmp_path, app(dependency("a"), repositories=repositories(company=stranger.url))))
    assert stranger.requests and not any("authorization" in one.headers for one in stranger.requests)


def test_gradle_needs_to_be_told_its_registry(tmp_path, settings):
    root = write(tmp_path, LOCAL | {"gradle.lockfile": "test.example:a:1=runtimeClasspath\nempty=\n"})
    with serving(published("a", files={"META-INF/NOTICE": "Made by the Widget Guild."})) as registry:
        settings(mirrors=mirror(registry.url))
        assert "Gradle's build scripts" in fetch(root, status=2)
        fetch(root, "--registry", f"maven={registry.url}", "--texts")
    assert audit(root).passed and "Widget Guild" in gate("notices", root).stdout
