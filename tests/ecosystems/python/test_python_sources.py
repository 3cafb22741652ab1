"""`fetch` takes a distribution from where its package manager would. `index` is the public one, with an MIT twin."""

import hashlib
import json

import pytest

from tests.licences.texts.samples import MIT, full_text
from tests.support.fetching import entries, fetch, pylock_project, recorded
from tests.support.registries.python import PythonIndex
from tests.support.registries.server import Fault
from tests.support.repository import distribution, gate, packages, write

SECRET = "invented-secret"
GPL = "GPL-3.0-only"
PROJECT = '[project]\nname = "app"\nversion = "1"\ndependencies = ["left==1.0"]\n'


@pytest.fixture
def private(index):
    index.twin = index.publish("left", "1.0", ["License-Expression: MIT"])
    with PythonIndex() as private:
        private.wheel = private.publish("left", "1.0", [f"License-Expression: {GPL}"])
        yield private


def filled(root, files, private):
    name = private.wheel.path.rpartition("/")[2]
    words = {"INDEX": private.index_url, "WHEEL": private.wheel.url, "HASH": private.wheel.checksum, "FILE": name}
    for word, value in words.items():
        files = {path: text.replace(f"<{word}>", value) for path, text in files.items()}
    return write(root, {**files, f"wheels/{name}": private.wheel.content})


def uv_lock(registry, wheel):
    package = f'name = "left"\nversion = "1.0"\nsource = {{ registry = "{registry}" }}\nwheels = [{{ {wheel} }}]\n'
    return {"uv.lock": f"version = 1\n[[package]]\n{package}"}


UV_INDEX = '[[tool.uv.index]]\nname = "our-index"\nurl = "<INDEX>"\n'
PDM_LOCK = """[metadata]\nlock_version = "4.5"\n[[package]]\nname = "left"\nversion = "1.0"
files = [{ file = "<FILE>", hash = "<HASH>" }]\n"""
PRIVATE = {
    "an option in an included file": {"requirements.txt": "left==1.0\n-r more.cfg", "more.cfg": "-i <INDEX>"},
    "an option in the including file": {
        "requirements/a.txt": "left==1.0",
        "requirements/b.txt": "-i <INDEX>\n-r a.txt",
    },
    "a dev list with no option": {"requirements-dev.txt": "left==1.0", "requirements.txt": "-i <INDEX>\nleft==1.0"},
    "a folder of wheels": {"requirements.txt": "left==1.0\n--no-index\n-f wheels"},
    "a constraint's address": {"requirements.txt": "-c limits.cfg\nleft", "limits.cfg": "left @ <WHEEL>"},
    "a project that a list installs": {"requirements.txt": "-i <INDEX>\n-e .", "pyproject.toml": PROJECT},
    "uv's index": {"pyproject.toml": PROJECT + UV_INDEX},
    "uv's source": {
        "pyproject.toml": f'{PROJECT}{UV_INDEX}explicit = true\n[tool.uv.sources]\nleft.index = "our-index"'
    },
    "uv's folder": {"pyproject.toml": PROJECT, "uv.toml": 'find-links = ["wheels"]\nno-index = true'},
    "uv's locked folder": uv_lock("wheels", 'path = "<FILE>"'),
    "Poetry's source": {"pyproject.toml": PROJECT + '[[tool.poetry.source]]\nname = "ours"\nurl = "<INDEX>"'},
    "PDM's source": {
        "pyproject.toml": PROJECT + '[[tool.pdm.source]]\nname = "a"\nurl = "<INDEX>"',
        "pdm.lock": PDM_LOCK,
    },
    "Pipenv's source": {"Pipfile": '[[source]]\nname = "ours"\nurl = "<INDEX>"\n[packages]\nleft = "==1.0"'},
}


@pytest.mark.parametrize("case", PRIVATE)
def test_the_private_package_is_recorded_and_the_public_index_is_not_asked(case, tmp_path, index, private):
    fetch(filled(tmp_path, PRIVATE[case], private))
    assert (packages(tmp_path)["left"].licence, index.requests) == (GPL, [])


REFUSED = {
    "a list that pip or uv may install": {"requirements.txt": "left==1.0", "uv.toml": 'index-url = "<INDEX>"'},
    "two lists": {"requirements.txt": "left==1.0", "requirements-prod.txt": "-i <INDEX>\nleft==1.0"},
    "no index at all": {"requirements.txt": "--no-index\nleft==1.0"},
    "a constraints file that is not here": {"requirements.txt": "-c <INDEX>/limits.txt\nleft==1.0"},
    "a constraint with a marker": {"requirements.txt": "-c c\nleft==1.0", "c": "left @ <WHEEL> ; os_name != 'x'"},
    "a variable that is not set": {"requirements.txt": "--extra-index-url ${OUR_INDEX}\nleft==1.0"},
    "a wrong hash in the address": {"requirements.txt": f"left @ <WHEEL>#sha256={'0' * 64}"},
    "an address that fails": {"requirements.txt": "left @ <INDEX>/<FILE> --hash=<HASH>"},
    "uv's git source": {"pyproject.toml": PROJECT + '[tool.uv.sources]\nleft.git = "https://git.example.test/left"'},
    "uv's folder that is gone": uv_lock("gone", 'path = "<FILE>"'),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_source_that_cannot_be_told_or_reached_is_refused(case, tmp_path, index, private):
    assert "licencegate: left 1.0: " in fetch(filled(tmp_path, REFUSED[case], private), status=2)
    assert (recorded(tmp_path), index.requests) == ([], [])


def test_poetry_asks_the_public_index_before_a_supplemental_source(tmp_path, index, private):
    source = '[[tool.poetry.source]]\nname = "ours"\nurl = "<INDEX>"\npriority = "supplemental"'
    said = fetch(filled(tmp_path, {"pyproject.toml": PROJECT + source}, private), status=2)
    assert "the source ours in pyproject.toml" in said and "--registry" in said


def test_the_flag_can_send_some_packages_one_way_and_the_rest_another(tmp_path, index, private):
    index.publish("right", "1.0")
    filled(tmp_path, {"requirements.txt": "left==1.0\nright==1.0", "uv.toml": 'index-url = "<INDEX>"'}, private)
    fetch(
        tmp_path,
        f"--registry=le*={private.index_url}",
        f"--registry=python={index.index_url}",
        "--registry=npm=" + private.url,
    )
    assert (packages(tmp_path)["left"].licence, recorded(tmp_path)) == (GPL, ["left", "right"])


@pytest.mark.parametrize("case", ["uv's source", "uv's locked folder"])
def test_a_flag_for_all_takes_no_package_from_an_index_of_its_own(case, tmp_path, index, private):
    fetch(filled(tmp_path, PRIVATE[case], private), f"--registry={index.index_url}")
    assert (packages(tmp_path)["left"].licence, index.requests) == (GPL, [])


def test_the_flag_needs_no_setting_and_takes_only_an_address(tmp_path, index, private):
    assert "takes an address" in fetch(write(tmp_path, {"requirements.txt": "left==1.0"}), "--registry=ours", status=2)
    fetch(tmp_path, f"--registry={private.index_url}")
    assert (packages(tmp_path)["left"].licence, index.requests) == (GPL, [])


@pytest.mark.parametrize("option", ["--extra-index-url <INDEX>", "--find-links wheels"])
def test_twins_in_two_places_need_a_hash(option, tmp_path, index, private):
    assert "--hash" in fetch(filled(tmp_path, {"requirements.txt": f"{option}\nleft==1.0"}, private), status=2)
    fetch(filled(tmp_path, {"requirements.txt": f"{option}\nleft==1.0 --hash=<HASH>"}, private))
    assert packages(tmp_path)["left"].licence == GPL


def test_an_extra_index_may_lack_a_package_or_have_the_same_file(tmp_path, index, private):
    for server, name in ((index, "only-public"), (index, "both"), (private, "both"), (private, "only-private")):
        server.publish(name, "1.0")
    listed = "--extra-index-url <INDEX>\nonly-public==1.0\nboth==1.0\nonly-private==1.0"
    fetch(filled(tmp_path, {"requirements.txt": listed}, private))
    assert recorded(tmp_path) == ["both", "only-private", "only-public"]


@pytest.mark.parametrize("files", [{"requirements.txt": "--extra-index-url <INDEX>\nleft==1.0"}, PRIVATE["uv's index"]])
def test_an_index_that_refuses_is_not_passed_over(files, tmp_path, index, private):
    private.token = SECRET
    fetch(filled(tmp_path, files, private), status=2)
    assert recorded(tmp_path) == []


def test_uv_goes_on_to_the_public_index_for_a_name_that_its_own_lacks(tmp_path, index, private):
    private.fail_always("/simple/left/", Fault.NOT_FOUND)
    fetch(filled(tmp_path, PRIVATE["uv's index"], private))
    assert packages(tmp_path)["left"].licence == "MIT"


def test_two_components_cannot_share_an_entry_for_twins(tmp_path, index, private):
    files = {"a/requirements.txt": "left==1.0", "b/requirements.txt": "-i <INDEX>\nleft==1.0"}
    assert "different files" in fetch(filled(tmp_path, files, private), status=2)
    assert recorded(tmp_path) == []


def test_a_failed_address_falls_back_only_to_the_locked_registry(tmp_path, index, private):
    fetch(filled(tmp_path, uv_lock("<INDEX>", 'url = "<INDEX>/moved/<FILE>", hash = "<HASH>"'), private))
    assert (packages(tmp_path)["left"].licence, index.requests) == (GPL, [])


def test_what_an_installed_package_requires_by_address_is_not_taken_from_an_index(tmp_path, index, private):
    write(tmp_path, distribution("outer", "1.0", f"Requires-Dist: left @ {private.wheel.url}"))
    assert "left cannot be fetched" in fetch(write(tmp_path, {"requirements.txt": "outer==1.0"}))
    assert index.requests == []


@pytest.mark.parametrize("name", ["uv.lock", "pylock.toml"])
def test_a_variable_is_not_expanded_where_the_package_manager_would_not(name, tmp_path, private, monkeypatch):
    monkeypatch.setenv("DEPLOY_KEY", SECRET)
    address = private.url + "/${DEPLOY_KEY}"
    if name == "uv.lock":
        filled(tmp_path, uv_lock(address, f'url = "{address}/<FILE>", hash = "<HASH>"'), private)
    else:
        pylock_project(tmp_path, "left", private.wheel._replace(url=address), "wheel")
    fetch(tmp_path, status=2)
    assert private.requests and SECRET not in str(private.requests)


def test_uvs_credentials_go_to_the_index_of_their_name(tmp_path, private, monkeypatch):
    private.token = SECRET
    monkeypatch.setenv("UV_INDEX_OUR_INDEX_USERNAME", "user")
    monkeypatch.setenv("UV_INDEX_OUR_INDEX_PASSWORD", SECRET)
    files = {"pyproject.toml": PROJECT + UV_INDEX, **uv_lock("<INDEX>", 'url = "<WHEEL>", hash = "<HASH>"')}
    fetch(filled(tmp_path / "app", files, private))
    with PythonIndex() as other:
        other.wheel = other.publish("left", "1.0")
        fetch(filled(filled(tmp_path / "b", files, private), {"uv.lock": files["uv.lock"]}, other))
        assert "authorization" not in other.requests[0].headers


@pytest.mark.parametrize(("name", "options"), [("blake2b", {}), ("blake2b", {"digest_size": 32}), ("sha3_256", {})])
def test_other_hashes(name, options, tmp_path, private):
    for content, status in ((b"other", 2), (private.wheel.content, 0)):
        checksum = f"{name}:{getattr(hashlib, name)(content, **options).hexdigest()}"
        fetch(filled(tmp_path, uv_lock("<INDEX>", f'url = "<WHEEL>", hash = "{checksum}"'), private), status=status)


@pytest.mark.parametrize("way", ["nothing", "PIP_CERT", "REQUESTS_CA_BUNDLE", "--trusted-host"])
def test_a_companys_own_certificate(way, tmp_path, index, certificate, monkeypatch):
    for variable in ("PIP_CERT", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"):
        monkeypatch.delenv(variable, raising=False)
    if way.isupper():
        monkeypatch.setenv(way, str(certificate))
    with PythonIndex(certificate=certificate) as secure:
        option = "--trusted-host 127.0.0.1" if way.startswith("-") else ""
        listed = f"{option}\nleft @ {secure.publish('left', '1.0').url}"
        fetch(write(tmp_path, {"requirements.txt": listed}), status=2 if way == "nothing" else 0)


@pytest.mark.parametrize(("is_locked", "gaps"), [(False, ["what left requires"]), (True, [])])
def test_requirements_that_only_a_build_would_tell_are_missing(is_locked, gaps, tmp_path, index):
    sdist = index.publish_sdist("left", "1.0", ["License-Expression: MIT", "Dynamic: Requires-Dist"])
    fetch(pylock_project(tmp_path, "left", sdist) if is_locked else write(tmp_path, {"requirements.txt": "left==1.0"}))
    assert entries(tmp_path)[0]["requires"] == ["?"]
    assert [name for name, found in packages(tmp_path).items() if found.verdict == "missing"] == gaps


@pytest.mark.parametrize(
    ("kind", "name"), [("sdist", "TERMS"), ("sdist", "legal/terms.txt"), ("wheel", "license-policy")]
)
def test_a_declared_licence_file_is_read_by_any_name(kind, name, tmp_path, index):
    files, headers = {name: full_text("GPL-3.0"), "AUTHORS": MIT}, ["License-Expression: MIT"]
    if kind == "sdist":
        found = index.publish_sdist("left", "1.0", [*headers, *(f"License-File: {one}" for one in files)], files)
    else:
        found = index.publish("left", "1.0", headers, None, files)
    fetch(pylock_project(tmp_path, "left", found, kind))
    assert packages(tmp_path)["left"].licence == f"MIT AND {GPL}"


PNPM = "lockfileVersion: '9.0'\npackages:\n  other@1.0.0: {}\nsnapshots:\n  left@ADDRESS: {}\n"


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("requirements.txt", "ADDRESS"),
        ("requirements.txt", "-e git+ADDRESS/repository.git@v1"),
        ("requirements.txt", "left = ADDRESS"),
        ("pyproject.toml", '[project]\nname = "app"\ndependencies = ["ADDRESS"]'),
        ("pnpm-lock.yaml", PNPM),
        ("pnpm-lock.yaml", "lockfileVersion: ADDRESS"),
        ("package-lock.json", '{"lockfileVersion": 3, "packages": {"node_modules/left": {"version": "ADDRESS"}}}'),
    ],
)
@pytest.mark.parametrize(
    "address", [f"https://a:{SECRET}@h.test/{SECRET}/{SECRET}?{SECRET}", f"https://user.test:1/{SECRET}@h.test"]
)
def test_no_part_of_an_address_that_can_hold_a_secret_is_shown(file, text, address, tmp_path):
    write(tmp_path, {file: text.replace("ADDRESS", address)})
    done = gate("check", tmp_path, "--format=cyclonedx")
    assert done.returncode and SECRET[:8] not in json.dumps([done.stdout, done.stderr])
