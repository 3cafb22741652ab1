"""Whether the installed version is the one that a manifest asks for."""

import pytest

import licencegate
from tests.ecosystems.npm.builders import installed, manifest
from tests.support.repository import write

INSIDE = [
    "",
    "*",
    "x",
    "latest",
    "1",
    "1.x",
    "1.2.*",
    "^1",
    "~1.2",
    "~> 1.2.0",
    ">= 1.2.3 <2",
    "<=1.2",
    ">1.2.2",
    "v1.2.3",
]
INSIDE += ["1.0.0 - 1.2", "^2 || ^1.1", ">1.2.3-rc.1", "owner/repo#v2", "npm:thing@^1", "npm:^1.0.0"]
OUTSIDE = [
    "2",
    "^2",
    "2.x",
    "~1.1",
    "^0.1",
    "^1.3.0",
    ">=2 <3",
    "<1.2.3",
    ">1.2",
    "0.1 - 1.1",
    "^2 || ^3",
    "1.2.3-rc.1",
]
OUTSIDE += ["npm:other@1.2.3"]


@pytest.mark.parametrize("wanted", INSIDE + OUTSIDE)
def test_a_version_is_evidence_only_inside_the_range(tmp_path, wanted):
    write(tmp_path, {"package.json": manifest(needs={"thing": wanted})} | installed("thing", "1.2.3"))
    assert licencegate.audit(tmp_path).passed == (wanted in INSIDE)
