"""The cache never changes a report."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from licencegate import audit, scan
from licencegate.licences import texts
from tests.licences.texts.samples import BSD_3, MIT, full_text
from tests.support.repository import gate, go_app, npm_app, under, write


@pytest.fixture
def repository(tmp_path):
    files = {"node_modules/a/LICENSE": MIT + "No commercial use.", "node_modules/b/LICENSE": BSD_3}
    web = under("web", {**npm_app({"a": "MIT", "b": "BSD"}), **files})
    return write(tmp_path / "repository", {**go_app({"c": "GPL-3.0"}), **web})


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache/licencegate"


@pytest.fixture(autouse=True)
def _scan_every_time(monkeypatch):
    monkeypatch.setattr(scan, "remembered", lambda folder, question, host, afresh, options: afresh(host))


def report(repository, *options):
    # A remembered report would hide what the cache of readings does.
    os.utime(repository)
    done = gate("check", repository, "--format", "json", *options)
    assert done.returncode == 1 and not done.stderr
    return done.stdout


def test_the_report_is_the_same_in_every_state_of_the_cache(repository, cache):
    expected = report(repository, "--no-cache")
    assert not cache.exists()
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(report, [repository] * 3)) == [expected] * 3
    (file,) = cache.glob("readings-*")
    warm = file.read_bytes()
    assert report(repository) == expected
    for damaged in (b"", warm[:-20], warm.replace(b"GPL-3.0-only", b"MIT"), b"\xff" * 100):
        file.write_bytes(damaged)
        assert report(repository) == expected
    file.unlink()
    os.mkfifo(file)
    assert report(repository) == expected


def test_a_cache_that_cannot_be_written_is_no_error(repository, cache):
    # Unlike a permission, a file in the folder's place stops root too.
    write(cache.parent, {cache.name: "in the way"})
    assert report(repository) == report(repository, "--no-cache")


def test_a_warm_scan_reads_no_text_and_an_edit_is_noticed(repository, cache, monkeypatch):
    cold = audit(repository)
    with monkeypatch.context() as patch:
        patch.delattr(texts, "read_texts")
        assert audit(repository) == cold
    write(repository, {"web/node_modules/b/LICENSE": full_text("BSD-4-Clause")})
    assert audit(repository).packages[-1].licence == "BSD-4-Clause"


def test_nothing_is_written_in_the_repository_even_where_the_cache_is_set_to_be(repository, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(repository / ".cache"))
    before = sorted(repository.rglob("*"))
    report(repository)
    assert sorted(repository.rglob("*")) == before


def test_the_report_does_not_depend_on_where_the_repository_is(repository, tmp_path):
    expected = report(repository)
    assert report(repository.rename(tmp_path / "déjà vu [2]")) == expected
