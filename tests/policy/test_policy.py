from dataclasses import replace
from datetime import date, timedelta

import pytest

from licencegate import GateError, audit
from licencegate.host import Host
from licencegate.scan import scan
from licencegate.scan.options import Options
from tests.licences.texts.samples import MIT, full_text
from tests.support.repository import go_app, npm_app, packages, under, write

TODAY = date(2030, 6, 1)
EXCEPTION = '[[exceptions]]\npackage = "lesser"\nlicence = "LGPL"\nreason = "Linked."\n'


def judged(root, policy, licences, **files):
    write(root, {**npm_app(licences), "licencegate.toml": policy, **files})
    return scan(Options(str(root)), replace(Host.current(), today=TODAY))


def verdicts(report):
    return {package.name: package.verdict for package in report.packages}


@pytest.mark.parametrize(
    ("licence", "default", "no_gpl", "web_runtime", "strict"),
    [
        ("MIT", "allowed", "allowed", "allowed", "allowed"),
        ("Zlib", "allowed", "allowed", "unlisted", "allowed"),
        ("MPL-2.0", "allowed", "allowed", "allowed", "denied"),
        ("EPL-2.0", "unlisted", "allowed", "unlisted", "denied"),
        ("BSD-4-Clause", "unlisted", "allowed", "unlisted", "unlisted"),
        ("GPL-2.0-only", "denied", "denied", "denied", "denied"),
        ("LGPL-2.1-or-later", "denied", "denied", "denied", "denied"),
        ("AGPL-3.0-only", "denied", "denied", "denied", "denied"),
        ("Frobnicate", "unknown", "unknown", "unknown", "unknown"),
    ],
)
def test_the_presets(tmp_path, licence, default, no_gpl, web_runtime, strict):
    write(tmp_path, npm_app({"one": licence}))
    found = [packages(tmp_path, policy=name)["one"].verdict for name in (None, "no-gpl", "web-runtime", "strict")]
    assert found == [default, no_gpl, web_runtime, strict]


def test_strict_allows_what_default_does_but_for_copyleft(tmp_path):
    write(tmp_path, npm_app({}))
    default, strict = (
        next(set(s.values) for s in audit(tmp_path, policy=name).policy if s.key == "allow")
        for name in ("default", "strict")
    )
    assert default - strict == {"MPL-2.0", "MPL-2.0-no-copyleft-exception", "OFL-1.1"} and strict < default


@pytest.mark.parametrize(
    ("days", "verdict", "warning"),
    [(31, "excepted", None), (30, "excepted", "ends on"), (0, "excepted", "ends on"), (-1, "denied", "ended on")],
)
def test_an_exception_lasts_to_the_end_of_its_day(tmp_path, days, verdict, warning):
    report = judged(tmp_path, f"{EXCEPTION}expires = {TODAY + timedelta(days)}", {"lesser": "LGPL-3.0-only"})
    assert verdicts(report) == {"lesser": verdict}
    assert [warning in found for found in report.warnings] == ([True] if warning else [])


@pytest.mark.parametrize(
    ("narrowing", "licence", "verdict"),
    [
        ("", "LGPL-2.1-or-later", "excepted"),
        ("", "LGPL", "excepted"),
        ("", "MIT OR LGPL-3.0-only", "allowed"),
        ("", "GPL-3.0-only", "denied"),
        ("", "LGPL-3.0-only AND EPL-2.0", "unlisted"),
        ("", "LGPL-3.0-only WITH No-Sale", "unknown"),
        ('version = "1.*"', "LGPL-3.0-only", "excepted"),
        ('version = "1.0.1"', "LGPL-3.0-only", "denied"),
        ('ecosystem = "go"', "LGPL-3.0-only", "denied"),
        ('component = "root"', "LGPL-3.0-only", "excepted"),
        ('component = "web"', "LGPL-3.0-only", "denied"),
    ],
)
def test_an_exception_covers_only_what_it_names(tmp_path, narrowing, licence, verdict):
    report = judged(tmp_path, EXCEPTION + narrowing, {"lesser": licence, "other": "LGPL-3.0-only"})
    assert verdicts(report) == {"lesser": verdict, "other": "denied"}


def test_a_clarification_wins_and_is_still_judged(tmp_path):
    entry = '[[clarifications]]\npackage = "{}"\nlicence = "{}"\nreason = "Asked."\n'
    policy = entry.format("silent", "isc") + entry.format("wrong", "GPL-3.0")
    report = judged(tmp_path, policy, {"silent": None, "wrong": "MIT"})
    assert [(p.licence, p.verdict) for p in report.packages] == [("ISC", "allowed"), ("GPL-3.0-only", "denied")]
    assert report.packages[0].evidence[0].source == "clarification 1 in licencegate.toml"


def test_idle_entries_are_warnings(tmp_path):
    report = judged(
        tmp_path, f'also-allow = ["GPL"]\n{EXCEPTION}[reasons]\ngone = "Why."\nkept = "Why."', {"kept": "MIT"}
    )
    assert report.passed and report.packages[0].why == "Why."
    assert [warning.split(" (")[0] for warning in report.warnings] == [
        'allowing GPL in licencegate.toml has no effect: the preset "default" denies GPL',
        "the exception for lesser matches no package",
        "the reason for gone matches no package",
    ]


def test_a_misspelt_package_gets_a_suggestion(tmp_path):
    report = judged(tmp_path, EXCEPTION.replace("lesser", "Lesser"), {"lesser": "LGPL-3.0-only"})
    assert not report.passed and report.warnings[0].endswith('did you mean "lesser"?')


def test_warn_softens_only_the_verdicts_that_it_names(tmp_path):
    report = judged(tmp_path, 'warn = ["unknown"]', {"silent": None, "eclipse": "EPL-2.0"})
    assert [package.name for package in report.failures] == ["eclipse"]


def test_a_missing_package_fails(tmp_path):
    write(tmp_path, {name: text for name, text in npm_app({"ghost": "MIT"}).items() if "node_modules" not in name})
    report = audit(tmp_path)
    assert not report.passed and report.summary["missing"] == 1 and report.failures[0].remedy == "npm ci"


def test_only_the_scopes_named_are_judged(tmp_path):
    write(tmp_path, npm_app({"linter": "GPL-3.0-only"}, dev=["linter"]))
    assert packages(tmp_path)["linter"].verdict == "skipped"
    write(tmp_path, {"licencegate.toml": 'scopes = ["runtime", "dev"]'})
    assert packages(tmp_path)["linter"].verdict == "denied"


@pytest.mark.parametrize(
    ("setting", "verdict", "warnings"), [("warn", "allowed", 1), ("fail", "denied", 0), ("ignore", "allowed", 0)]
)
def test_a_denied_licence_inside_a_package(tmp_path, setting, verdict, warnings):
    files = under("node_modules/one", {"LICENSE": MIT, "lib/codec/COPYING": full_text("LGPL-2.1")})
    report = judged(tmp_path, f'bundled = "{setting}"', {"one": "MIT"}, **files)
    assert verdicts(report) == {"one": verdict} and len(report.warnings) == warnings


def test_a_bundled_choice_with_an_allowed_branch_raises_no_warning(tmp_path):
    files = {"node_modules/one/lib/LICENSE": "SPDX-License-Identifier: MIT OR GPL-2.0-only"}
    report = judged(tmp_path, "", {"one": "ISC"}, **files)
    assert report.packages[0].bundled[0].licence == "MIT OR GPL-2.0-only" and not report.warnings


def test_each_component_has_its_own_rules(tmp_path):
    policy = """
        [components.server]
        path = "."
        allow = ["*"]
        [components.shop]
        path = "apps"
        extends = "web-runtime"
    """
    apps = {**under("apps/a", npm_app({"z": "Zlib"})), **under("tools", npm_app({"z": "Zlib", "e": "EPL-2.0"}))}
    write(tmp_path, {**go_app({"e": "EPL-2.0"}), **apps, "licencegate.toml": policy})
    found = [(component.name, package.verdict) for component, package in audit(tmp_path)]
    assert found == [("server", "allowed"), ("apps/a", "unlisted"), ("tools", "unlisted"), ("tools", "allowed")]
    assert [component.path for component in audit(tmp_path, components=["server", "./tools/"]).components] == [
        ".",
        "tools",
    ]


def test_an_inherited_component_follows_the_file_that_extends_it(tmp_path):
    base = 'allow = ["MIT"]\n[components.web]\npath = "web"\nalso-allow = ["ISC"]'
    own = f'extends = "legal/base.toml"\nalso-allow = ["Zlib"]\n{EXCEPTION}'
    app = npm_app({"a": "ISC", "b": "Zlib", "c": "Apache-2.0", "lesser": "LGPL-3.0-only"})
    write(tmp_path, {**under("web", app), "legal/base.toml": base, "licencegate.toml": own})
    assert verdicts(audit(tmp_path)) == {"a": "allowed", "b": "allowed", "c": "unlisted", "lesser": "excepted"}


def test_the_policy_file_outranks_pyproject(tmp_path):
    write(tmp_path, {**npm_app({"one": "MIT"}), "pyproject.toml": '[tool.licencegate]\nallow = ["ISC"]'})
    assert not audit(tmp_path).passed
    assert judged(tmp_path, 'allow = ["MIT"]', {"one": "MIT"}).passed


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        ('alow = ["MIT"]', 'unknown key "alow"; did you mean "allow"'),
        ('allow = ["Apache2"]', 'unknown licence "Apache2"; did you mean "Apache-2.0"'),
        ('allow = ["Apache 2.0"]', 'did you mean "Apache-2.0"'),
        ('deny = ["GLP"]', 'unknown licence "GLP"'),
        ('deny = ["*"]', "deny"),
        ('allow = "MIT"', "must be a list"),
        ('allow = ["MIT OR ISC"]', "one by one"),
        ('allow = ["MIT WITH nothing"]', "unknown licence exception"),
        ('warn = ["denied"]', "not one of unlisted, unknown, missing"),
        ('scopes = ["runtme"]', 'did you mean "runtime"'),
        ("scopes = []", "would judge nothing"),
        ('require-reasons = "yes"', "true or false"),
        ('extends = "strikt"', 'did you mean "strict"'),
        ('extends = "gone.toml"', "no policy file gone.toml"),
        ('extends = "./licencegate.toml"', "loop"),
        (EXCEPTION.replace("Linked.", " "), "reason: must not be empty"),
        (EXCEPTION + 'expires = "soon"', "must be a date"),
        (EXCEPTION + 'license = "MIT"', "given twice"),
        ('[exceptions]\npackage = "x"', "two brackets"),
        ('[reasons]\nexample.test = "Why."', "name in quotes"),
        ('[components.web]\npath = "../web"', "outside the repository"),
        ('[components.web]\npath = "."\necosystem = "go"', 'no go component at "."'),
        ('[components.a]\npath = "."\n[components.b]\npath = "./"', "same path"),
        ("allow = [", "not valid TOML"),
    ],
)
def test_a_bad_policy_is_refused_with_its_cause(tmp_path, policy, message):
    with pytest.raises(GateError, match=r"licencegate\.toml") as refusal:
        judged(tmp_path, policy, {"one": "MIT"})
    assert message in str(refusal.value) and "\n" not in str(refusal.value)
