"""Downloads from a lockfile's own addresses, and what goes wrong with them."""

import base64
import os
import pty
import signal
import subprocess
import sys
import threading
from http import HTTPStatus

import pytest

from licencegate.errors import GateError
from licencegate.files import download
from licencegate.host import Host
from tests.licences.texts.samples import MIT
from tests.support.fetching import entries, fetch, npm_project, recorded
from tests.support.registries.npm import NpmRegistry
from tests.support.registries.server import Answer, Fault
from tests.support.repository import packages, write

pytestmark = pytest.mark.usefixtures("no_tools")

SECRET = "invented-secret"


@pytest.fixture
def server():
    with NpmRegistry() as server:
        yield server


def publish(server, *names):
    return {name: server.publish(name, "1.0.0", {"LICENSE": MIT}, license="MIT") for name in names}


def test_check_uses_the_record_offline_and_says_so(tmp_path, server):
    npm_project(tmp_path, publish(server, "left"))
    assert packages(tmp_path)["left"].verdict == "missing"
    assert fetch(tmp_path) == "Recorded 1; licences.lock holds 1.\n"
    asked = len(server.requests)
    left = packages(tmp_path)["left"]
    assert (left.verdict, left.licence, len(server.requests)) == ("allowed", "MIT", asked)
    assert [found.source for found in left.evidence] == ["licences.lock: package.json", "licences.lock: LICENSE"]
    assert sorted(os.listdir(tmp_path)) == ["licences.lock", "package-lock.json", "package.json"]


@pytest.mark.parametrize("fault", [Fault.TOO_MANY_REQUESTS, Fault.CUT_CONNECTION])
def test_a_passing_fault_is_tried_again(fault, tmp_path, server):
    releases = publish(server, "left")
    server.fail_next(releases["left"].path, fault, fault)
    fetch(npm_project(tmp_path, releases))
    assert recorded(tmp_path) == ["left"]


@pytest.mark.parametrize(
    ("fault", "attempts", "cause"),
    [
        (Fault.NOT_FOUND, 1, "the server answered 404"),
        (Fault.TOO_MANY_REQUESTS, 3, "the server answered 429"),
        (Fault.CUT_CONNECTION, 3, "the connection failed"),
        (Fault.WRONG_BYTES, 1, "what was downloaded does not have the lockfile's checksum"),
    ],
)
def test_a_lasting_fault_costs_one_package(fault, attempts, cause, tmp_path, server):
    fetch(npm_project(tmp_path, publish(server, "earlier")))
    releases = publish(server, "broken", "sound")
    server.fail_always(releases["broken"].path, fault)
    assert f"licencegate: broken 1.0.0: {cause}" in fetch(npm_project(tmp_path, releases), status=2)
    assert server.times_asked(releases["broken"].path) == attempts
    assert recorded(tmp_path) == ["earlier", "sound"]
    assert packages(tmp_path)["broken"].verdict == "missing"


def test_the_tarball_of_another_version_is_refused(tmp_path, server):
    npm_project(tmp_path, {"left": server.publish("left", "2.0.0", license="MIT")})
    assert "does not hold that version" in fetch(tmp_path, status=2)


@pytest.mark.parametrize(("password", "status"), [(SECRET, 0), (f"wrong-{SECRET}", 2)])
def test_a_password_in_an_address_is_used_and_never_repeated(password, status, tmp_path):
    with NpmRegistry(token=SECRET) as server:
        left = publish(server, "left")["left"]
        address = left.url.replace("//", f"//user:{password}@") + f"?signature={SECRET}"
        said = fetch(npm_project(tmp_path, {"left": left._replace(url=address)}), status=status)
    assert recorded(tmp_path) == ([] if status else ["left"])
    assert SECRET not in said + str(entries(tmp_path))


@pytest.mark.parametrize(("machine", "status"), [("machine 127.0.0.1", 0), ("default", 2)])
def test_netrc_is_used_only_for_a_host_that_it_names(machine, status, tmp_path, monkeypatch):
    monkeypatch.setenv("NETRC", str(write(tmp_path, {"netrc": f"{machine} login user password {SECRET}\n"}) / "netrc"))
    with NpmRegistry(token=SECRET) as server:
        fetch(npm_project(tmp_path, publish(server, "left")), status=status)
        assert ("authorization" in server.requests[0].headers) is (status == 0)


def test_an_npm_lockfile_cannot_ask_for_a_variable(tmp_path, server, monkeypatch):
    monkeypatch.setenv("DEPLOY_KEY", SECRET)
    left = publish(server, "left")["left"]
    fetch(npm_project(tmp_path, {"left": left._replace(url=server.url + "/${DEPLOY_KEY}.tgz")}), status=2)
    assert [request.path for request in server.requests] == ["/${DEPLOY_KEY}.tgz"]


def test_an_archive_is_read_from_the_repository_and_nowhere_else(tmp_path, server):
    left = publish(server, "left")["left"]
    write(tmp_path, {"left.tgz": left.content, "app/archives/left.tgz": left.content})
    app = npm_project(tmp_path / "app", {"left": left._replace(url="file:../left.tgz")})
    assert "nor in the repository" in fetch(app, status=2)
    fetch(npm_project(app, {"left": left._replace(url="file:archives/left.tgz")}))
    assert recorded(app) == ["left"]


def test_downloads_overlap(tmp_path, server, monkeypatch):
    together = threading.Barrier(3, timeout=60)
    answer = server.answer
    monkeypatch.setattr(server, "answer", lambda request: (together.wait(), answer(request))[1])
    fetch(npm_project(tmp_path, publish(server, "a", "b", "c")))
    assert recorded(tmp_path) == ["a", "b", "c"]


def test_an_interruption_keeps_what_was_had_and_what_was_done(tmp_path, server, monkeypatch):
    """The progress line on a terminal is also what tells the test that a package is done."""
    app, scratch = tmp_path / "app", tmp_path / "scratch"
    scratch.mkdir()
    fetch(npm_project(app, publish(server, "earlier")))
    releases = publish(server, "quick", "stuck")
    npm_project(app, releases)
    released, answer = threading.Event(), server.answer

    def stalling(request):
        if request.path == releases["stuck"].path:
            released.wait(60)
        return answer(request)

    monkeypatch.setattr(server, "answer", stalling)
    start = "from licencegate.cli import console, run; console._QUIET_SECONDS = console._REDRAW_SECONDS = 0; run()"
    screen, terminal = pty.openpty()
    environ = os.environ | {"TMPDIR": str(scratch), "TERM": "xterm"}
    start = f"import signal; signal.signal(signal.SIGINT, signal.default_int_handler); {start}"
    with subprocess.Popen([sys.executable, "-c", start, "fetch", app], stderr=terminal, env=environ) as process:
        os.close(terminal)
        shown = b""
        while b"Fetching: 1 of 2" not in shown:
            shown += os.read(screen, 1000)
        process.send_signal(signal.SIGINT)
    released.set()
    os.close(screen)
    assert (process.returncode, recorded(app), os.listdir(scratch)) == (130, ["earlier", "quick"], [])


@pytest.mark.parametrize("is_same_host", [True, False])
def test_a_login_follows_a_redirect_only_on_its_own_host(is_same_host, tmp_path, server):
    with NpmRegistry(token=SECRET) as private:
        left = publish(private if is_same_host else server, "left")["left"]
        private.files["/moved"] = Answer(b"", status=HTTPStatus.FOUND, location=left.url)
        fetch(
            npm_project(tmp_path, {"left": left._replace(url=private.url.replace("//", f"//a:{SECRET}@") + "/moved")})
        )
    assert not any("authorization" in request.headers for request in server.requests)


def test_a_server_that_drips_is_given_up(tmp_path, server, monkeypatch):
    monkeypatch.setattr(download, "_PERIOD_SECONDS", 0.5)
    left = publish(server, "left")["left"]
    server.fail_always(left.path, Fault.DRIP)
    with pytest.raises(GateError, match=r"too slow|no answer"):
        download.Downloader(Host.current()).get(left.url, str(tmp_path / "file"))


def test_a_tools_complaint_shows_no_path():
    said = download.complaint("pip", f"503 after connection broken by 'Reset': /{SECRET}/simple/left/")
    assert "503" in str(said) and SECRET not in str(said)


def test_the_proxy_is_chosen_again_after_a_redirect(tmp_path, server, monkeypatch):
    with NpmRegistry() as proxy, NpmRegistry() as storage:
        left = publish(proxy, "left")["left"]
        server.files["/moved"] = Answer(b"", status=HTTPStatus.FOUND, location=storage.url + left.path)
        monkeypatch.setenv("http_proxy", proxy.url.replace("//", "//user:p%40ss@"))
        monkeypatch.setenv("no_proxy", server.url.removeprefix("http://"))
        fetch(npm_project(tmp_path, {"left": left._replace(url=server.url + "/moved")}))
    (request,) = proxy.requests
    assert request.headers["proxy-authorization"] == "Basic " + base64.b64encode(b"user:p@ss").decode()
    assert (recorded(tmp_path), storage.requests) == (["left"], [])


@pytest.mark.parametrize(("location", "cause"), [("/moved", "in a loop"), ("file:///left.tgz", "connection failed")])
def test_a_redirect_that_leads_nowhere_costs_one_package(location, cause, tmp_path, server):
    left = publish(server, "left")["left"]
    server.files["/moved"] = Answer(b"", status=HTTPStatus.FOUND, location=location)
    assert cause in fetch(npm_project(tmp_path, {"left": left._replace(url=server.url + "/moved")}), status=2)
