"""The fakes fail as scripted, and the real clients accept what they serve."""

import json
import os
import subprocess
import sys
from http.client import IncompleteRead
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest

from tests.support.registries.go import GoProxy
from tests.support.registries.npm import NpmRegistry
from tests.support.registries.python import PythonIndex
from tests.support.registries.server import Fault
from tests.support.tools import need


def get(url, **headers):
    try:
        with urlopen(Request(url, headers=headers)) as response:
            return response.read()
    except HTTPError as error:
        with error:
            return error.code


def test_faults_come_in_order_and_then_the_file():
    with NpmRegistry() as registry:
        package = registry.publish("left", "1.0.0")
        faults = (Fault.NOT_FOUND, Fault.TOO_MANY_REQUESTS, Fault.CUT_CONNECTION, Fault.WRONG_BYTES)
        registry.fail_next(package.path, *faults)
        assert [get(package.url), get(package.url)] == [404, 429]
        with pytest.raises(IncompleteRead):
            get(package.url)
        assert get(package.url) == registry.tampered(package.content) != package.content
        assert get(package.url) == package.content
        assert registry.times_asked(package.path) == 5


def test_a_token_is_required():
    with NpmRegistry(token="invented") as registry:
        package = registry.publish("left", "1.0.0")
        answers = [get(package.url, Authorization=f"Bearer {token}") for token in ("wrong", "invented")]
        assert [get(package.url), *answers] == [401, 401, package.content]


def test_pip_downloads_a_wheel_with_a_password(tmp_path, monkeypatch):
    monkeypatch.delenv("PIP_NO_INDEX")
    with PythonIndex(token="invented") as index:
        wheel = index.publish("Left.Pad", "1.0", ["License-Expression: MIT"], licence_files={"LICENSE": "Terms."})
        options = ["--disable-pip-version-check", "--index-url", index.index_url.replace("//", "//user:invented@")]
        subprocess.run([sys.executable, "-m", "pip", "download", *options, "left-pad"], cwd=tmp_path, check=True)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [wheel.content]


def test_npm_downloads_a_scoped_package(tmp_path):
    with NpmRegistry() as registry:
        package = registry.publish("@acme/left", "1.0.0", license="MIT")
        subprocess.run([need("npm"), "pack", "--registry", registry.url, "@acme/left"], cwd=tmp_path, check=True)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [package.content]


@pytest.mark.parametrize("tampered", [False, True])
def test_go_computes_the_same_checksum_unless_the_bytes_are_wrong(tampered, tmp_path):
    with GoProxy() as proxy:
        module = proxy.publish("example.test/Left", "v1.0.0", {"left.go": "package left\n"})
        if tampered:
            proxy.fail_always(module.path, Fault.WRONG_BYTES)
        env = os.environ | {"GOPROXY": proxy.url, "GOMODCACHE": str(tmp_path / "cache"), "GOFLAGS": "-modcacherw"}
        command = [need("go"), "mod", "download", "-json", "example.test/Left@v1.0.0"]
        downloaded = json.loads(subprocess.check_output(command, cwd=tmp_path, env=env))
    assert (downloaded["Sum"] != module.checksum) is tampered
