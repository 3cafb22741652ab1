"""The clarifications that licencegate ships."""

import pytest

from licencegate.evidence import reviewed
from licencegate.host import Host
from licencegate.licences import spdx
from licencegate.licences.dossier import Declaration, Document, Dossier
from licencegate.licences.expression import parse, terms
from licencegate.review.verifying import verify
from licencegate.scan import fetching
from licencegate.scan.options import Options
from tests.support.fetching import pylock_project
from tests.support.repository import SITE, distribution, packages, write

CLASSIFIER = "License :: OSI Approved :: GNU General Public License (GPL)"
COPYING = "Copyright 2020 A. Person. All of it is under the ISC licence, but for editor.el, which is under the GPL."


@pytest.fixture(autouse=True)
def review(monkeypatch):
    read = Dossier((Declaration("classifier", CLASSIFIER, ""),), (Document("own", "", COPYING.encode()),))
    monkeypatch.setitem(
        reviewed.REVIEWED, "left", reviewed.ReviewedPackage("it is not shipped", {reviewed.digest(read): "ISC"})
    )


def installed(root, text=COPYING, code=""):
    files = {"licenses/COPYING": text, "RECORD": "left/code.py,,\n"}
    left = distribution("left", "1.0", f"Classifier: {CLASSIFIER}", files=files)
    return packages(write(root, {"requirements.txt": "left==1.0", f"{SITE}/left/code.py": code, **left}))["left"]


def test_a_review_holds_across_years_and_is_shown_as_one(tmp_path):
    left = installed(tmp_path, COPYING.replace("2020", "2020-2031"))
    assert (left.verdict, left.licence, left.unexplained, left.bundled) == ("allowed", "ISC", (), ())
    assert left.evidence[0].source == "licencegate's reviewed clarification (it is not shipped)"


def test_a_changed_licence_file_ends_the_review(tmp_path):
    assert installed(tmp_path, COPYING.replace("editor.el", "code.py")).verdict == "denied"


def test_shipped_code_still_fails_a_reviewed_package(tmp_path):
    left = installed(tmp_path, code="# SPDX-License-Identifier: GPL-3.0-only\nimport os\n")
    assert (left.verdict, left.licence, left.bundled[0].licence) == ("denied", "ISC", "GPL-3.0-only")


def test_a_review_is_recorded_and_verified(tmp_path, index):
    wheel = index.publish("left", "1.0", [f"Classifier: {CLASSIFIER}"], None, {"COPYING": COPYING})
    options = Options(str(pylock_project(tmp_path, "left", wheel, "wheel")))
    fetching.fetch(options, Host.current(), everything=False)
    left = packages(tmp_path)["left"]
    assert (left.licence, "reviewed clarification" in left.evidence[0].source) == ("ISC", True)
    assert verify(options, Host.current()).summary == "Verified 1 in licences.lock."


def test_every_row_names_spdx_licences():
    licences = (licence for review in reviewed.REVIEWED.values() for licence in review.licences.values())
    assert all(spdx.licence_id(term.licence) == term.licence for licence in licences for term in terms(parse(licence)))
