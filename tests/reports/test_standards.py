"""The formats that others define, held to their makers' validators."""

import csv
import io
import json
import re
from xml.etree import ElementTree

import jsonschema
from cyclonedx.schema import SchemaVersion
from cyclonedx.validation.json import JsonStrictValidator
from spdx_tools.spdx.parser.jsonlikedict.json_like_dict_parser import JsonLikeDictParser
from spdx_tools.spdx.validation.document_validator import validate_full_spdx_document

import licencegate
from tests.reports.built_tools import built
from tests.review.sample import npm_lock
from tests.support.repository import gate, npm_app, write


def written(root, name):
    return gate("check", root.name, "--format", name, cwd=root.parent).stdout


def test_cyclonedx(varied):
    text = written(varied, "cyclonedx")
    assert JsonStrictValidator(SchemaVersion.V1_6).validate_str(text) is None
    bom = json.loads(text)
    libraries = {library["purl"]: library for library in bom["components"]}
    assert len(libraries) == len(bom["components"])
    assert libraries.keys() == {package.purl for package in licencegate.audit(varied).packages}
    assert libraries["pkg:npm/jszip@1.0.0"]["licenses"][0]["expression"] == "MIT OR GPL-3.0-or-later"
    assert libraries["pkg:npm/linter@1.0.0"]["scope"] == "excluded"
    assert {"ref": "pkg:npm/top@1.0.0", "dependsOn": ["pkg:npm/leaf@1.0.0"]} in bom["dependencies"]


def test_spdx(varied):
    document = JsonLikeDictParser().parse(json.loads(written(varied, "spdx")))
    assert [found.validation_message for found in validate_full_spdx_document(document, "SPDX-2.3")] == []
    concluded = {package.name: str(package.license_concluded) for package in document.packages}
    assert (concluded["paramiko"], concluded["absent"]) == ("LGPL-2.1-only", "NOASSERTION")
    assert "LicenseRef-BSD" in [found.license_id for found in document.extracted_licensing_info]


def test_sarif(varied):
    log = json.loads(written(varied, "sarif"))
    jsonschema.validate(log, json.loads(built("sarif-schema.json").read_bytes()))
    for rule in log["runs"][0]["tool"]["driver"]["rules"]:
        assert all(rule[required]["text"] for required in ("shortDescription", "fullDescription", "help"))
    results = {result["message"]["text"].split()[0]: result for result in log["runs"][0]["results"]}
    assert (results["paramiko"]["level"], results["eclipse"]["level"]) == ("error", "warning")
    assert results["absent"]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": f"{varied.name}/api/requirements.txt"},
        "region": {"startLine": 3},
    }


def test_github_annotates_the_line(varied):
    line = f"::error file={varied.name}/api/requirements.txt,line=1,title=paramiko 1.0 is denied%3A LGPL-2.1-only::LGPL"
    assert line in written(varied, "github")


def test_junit_has_a_case_for_each_package(varied):
    report, suites = licencegate.audit(varied), ElementTree.fromstring(written(varied, "junit"))
    assert len(suites.findall("*/testcase")) == int(suites.get("tests")) == len(report.packages)
    assert [case.get("name") for case in suites.findall("*/testcase[failure]")] == [p.label for p in report.failures]


def test_csv_has_a_row_for_each_package(varied):
    rows = csv.DictReader(io.StringIO(written(varied, "csv")))
    expected = [(package.purl, package.verdict) for package in licencegate.audit(varied).packages]
    assert [(row["purl"], row["verdict"]) for row in rows] == expected


def test_markdown_fits_in_a_comment(tmp_path):
    locked = {f"{'long' * 50}{number}": ("1.0.0", "GPL-3.0-only") for number in range(200)}
    text = written(write(tmp_path, npm_lock(locked, locked)), "markdown")
    assert text.startswith("## Licence check failed: 200 denied\n")
    assert "more, which the JSON format lists" in text
    assert len(text) < 65536


def test_the_page_charts_agpl_or_commercial_code_under_the_agpl(tmp_path):
    header = "// SPDX-License-Identifier: AGPL-3.0-only OR LicenseRef-Proprietary\nrun();\n"
    write(tmp_path, {**npm_app({"lib": "MIT"}), "node_modules/lib/index.js": header})
    page = gate(tmp_path, "--format", "html").stdout
    assert re.findall(r'class="bar bad"><span title="([^"]*)"', page) == ["AGPL-3.0-only"]
