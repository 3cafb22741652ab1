"""`fetch --texts`."""

import pytest

from licencegate.evidence.texts import tidy
from tests.licences.texts.samples import BSD_3, MIT
from tests.support.fetching import entries, fetch, npm_project
from tests.support.registries.npm import NpmRegistry
from tests.support.repository import gate, packages, write


@pytest.fixture
def releases(no_tools):
    with NpmRegistry() as registry:
        about = {"homepage": "https://me:secret@example.test/one", "author": "Example Ltd <hello@example.test>"}
        yield {
            "one": registry.publish("one", "1.0.0", {"LICENSE": MIT}, license="MIT", **about),
            "two": registry.publish("two", "1.0.0", {"LICENSE": MIT.replace("\n", "\r\n")}, license="MIT"),
            "three": registry.publish("three", "1.0.0", {"LICENSE": BSD_3}, license="BSD-3-Clause"),
            "bare": registry.publish("bare", "1.0.0", license="ISC"),
        }


def kept(root):
    return sorted(file.read_text().strip() for file in root.glob("licences.texts/*"))


def test_each_distinct_text_is_kept_once(tmp_path, releases):
    fetch(npm_project(tmp_path, releases))
    assert kept(tmp_path) == []
    assert "Recorded 4;" in fetch(tmp_path, "--texts")
    assert kept(tmp_path) == sorted([MIT.strip(), BSD_3.strip()])
    assert "Recorded 0;" in fetch(tmp_path, "--texts")


def test_the_address_and_the_supplier_are_recorded(tmp_path, releases):
    fetch(npm_project(tmp_path, releases))
    one = next(entry for entry in entries(tmp_path) if entry["name"] == "one")
    assert (one["supplier"], one["copyright"]) == ("Example Ltd", ["Copyright (c) 2024 The Example Authors"])
    assert one["url"] == packages(tmp_path)["one"].url == "https://example.test/one"


def test_a_plain_fetch_keeps_the_folder_in_step(tmp_path, releases):
    fetch(npm_project(tmp_path, {"one": releases["one"]}), "--texts")
    write(tmp_path, {"licences.texts/README": "Ours."})
    fetch(npm_project(tmp_path, {"three": releases["three"]}))
    assert kept(tmp_path) == sorted([BSD_3.strip(), "Ours."])


def test_an_altered_text_is_fetched_again(tmp_path, releases):
    fetch(npm_project(tmp_path, {"one": releases["one"]}), "--texts")
    next(tmp_path.glob("licences.texts/*")).write_text("Anything goes.")
    fetch(tmp_path)
    assert kept(tmp_path) == [MIT.strip()]


def test_nothing_is_written_through_a_link(tmp_path, releases):
    root = npm_project(tmp_path / "repository", releases)
    (tmp_path / "elsewhere").mkdir()
    (root / "licences.texts").symlink_to(tmp_path / "elsewhere")
    assert "is a link" in fetch(root, "--texts", status=2)
    assert list((tmp_path / "elsewhere").iterdir()) == []


def test_an_entry_cannot_name_a_file_elsewhere(tmp_path, releases):
    fetch(npm_project(tmp_path, releases), "--texts")
    lock = tmp_path / "licences.lock"
    lock.write_text(lock.read_text().replace('file = "', 'file = "../'))
    done = gate("notices", tmp_path)
    assert done.returncode == 2 and "is not the name of a kept text" in done.stderr


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16"])
def test_a_holders_name_reaches_the_notices_in_any_usual_encoding(tmp_path, encoding):
    licence = MIT.replace("The Example Authors", "Jörg Müller").encode(encoding)
    manifest = '{"name": "one", "version": "1.0.0", "license": "MIT"}'
    files = {"node_modules/one/package.json": manifest, "node_modules/one/LICENSE": licence}
    write(tmp_path, {"package.json": '{"dependencies": {"one": "1.0.0"}}', **files})
    assert "Copyright (c) 2024 Jörg Müller" in gate("notices", tmp_path).stdout


def test_a_recorded_remark_is_still_no_warning(tmp_path, no_tools):
    licence = MIT + "\nMany thanks to Jo, whose patience is endless.\n"
    with NpmRegistry() as registry:
        fetch(npm_project(tmp_path, {"one": registry.publish("one", "1.0.0", {"LICENSE": licence}, license="MIT")}))
    assert [passage.may_set_terms for passage in packages(tmp_path)["one"].unexplained] == [False]


@pytest.mark.parametrize("content", [b"", b"\xef\xbb\xbf"])
def test_an_empty_text_draws_no_warning(content, caplog):
    assert (tidy(content), caplog.text) == (b"", "")
