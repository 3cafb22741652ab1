"""A real Debian from debootstrap, in the forms that skopeo writes. It needs root, and the network the first time."""

import json
import tempfile
from pathlib import Path

import pytest

from benchmarks.images import save, set_up
from benchmarks.shell import run
from benchmarks.toolbox import tool
from tests.support.images import report, wheel
from tests.support.repository import write
from tests.support.tools import need

pytestmark = pytest.mark.live
FOLDER = Path(tempfile.gettempdir(), "licencegate-images")


@pytest.fixture
def image(tmp_path):
    need("debootstrap")
    set_up(FOLDER, "base")
    application = write(tmp_path / "application", wheel("plain", "GPL-2.0-only", site="site-packages"))
    save(tmp_path / "image.tar", {".": FOLDER / "debian", "srv": application})
    return tmp_path / "image.tar"


def system(found):
    return {name: p for name, p in found["by_name"].items() if p["scope"] == "system"}


def test_one_failure_and_the_packages_of_dpkg_query(image):
    found, fields = report(image), "${Package}|${Version}|${source:Package} ${source:Version}\n"
    assert [name for name, p in found["by_name"].items() if p["fails"]] == ["plain"]
    assert (found["warnings"], found["unread"]) == ([], [])
    listed = run("dpkg-query", f"--admindir={FOLDER}/debian/var/lib/dpkg", "-W", "-f", fields).splitlines()
    assert sorted(f"{name}|{p['version']}|{p['source_package']}" for name, p in system(found).items()) == sorted(listed)
    assert sum(p["verdict"] == "allowed" for p in system(found).values()) >= 0.9 * len(listed)


def test_syft_gives_the_same_purls(image, monkeypatch):
    monkeypatch.setenv("SYFT_CHECK_FOR_APP_UPDATE", "false")
    theirs = json.loads(run(tool("syft"), f"docker-archive:{image}", "--output", "json"))["artifacts"]
    purls = (one["purl"].partition("&distro")[0] for one in theirs if one["type"] == "deb")
    assert sorted(p["purl"].partition("&distro")[0] for p in system(report(image)).values()) == sorted(purls)


@pytest.mark.parametrize(
    ("form", "options"),
    [("oci-archive", ()), ("oci", ("--dest-compress-format", "zstd")), ("docker-archive", ())],
)
def test_what_skopeo_writes_reads_the_same(image, form, options, tmp_path):
    run(tool("skopeo"), "--insecure-policy", "copy", *options, f"docker-archive:{image}", f"{form}:{tmp_path}/copy")

    def facts(path):
        return [
            (p["purl"], p["licence"], p["verdict"], p["layer"]["instruction"]) for p in report(path)["by_name"].values()
        ]

    assert facts(tmp_path / "copy") == facts(image)
