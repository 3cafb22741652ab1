import pytest

from tests.support.repository import gate, go_app, npm_app, under, write

OWN_TEST = {"test_own.py": "def test_own():\n    assert 1 + 1 == 2\n"}


@pytest.fixture
def project(pytester):
    write(pytester.path, {**go_app({"fine": "MIT"}), **under("web", npm_app({"strict": "GPL-3.0-only"})), **OWN_TEST})
    return pytester


def test_each_component_is_a_test_that_fails_as_the_command_does(project):
    result = project.runpytest_subprocess("--licences", "-v")
    result.assert_outcomes(passed=2, failed=1)
    result.stdout.fnmatch_lines(["*root[[]go[]] PASSED*", "*web[[]npm[]] FAILED*"])
    assert gate("check", project.path, "--component", "web").stdout in result.stdout.str()


def test_the_tests_are_added_when_one_file_is_named(project):
    project.runpytest_subprocess("--licences", "test_own.py::test_own").assert_outcomes(passed=2, failed=1)


def test_a_scan_that_cannot_run_is_one_failing_test(project):
    result = project.runpytest_subprocess("--licences", "--licences-policy=strikt")
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(['licencegate: *did you mean "strict"*'])


def test_the_fixture_gives_the_report(project):
    project.makepyfile(test_own="def test(licence_report):\n    assert licence_report.failures[0].name == 'strict'")
    project.runpytest_subprocess().assert_outcomes(passed=1)


def test_unasked_the_plugin_imports_nothing_of_the_gate(project):
    loaded = "sorted(name for name in sys.modules if name.startswith('licencegate'))"
    project.makepyfile(
        test_own=f"import sys\ndef test():\n    assert {loaded} == ['licencegate', 'licencegate.pytest_plugin']"
    )
    project.runpytest_subprocess().assert_outcomes(passed=1)


def test_every_direct_dependency_of_this_repository_has_a_reason(licence_report):
    direct = [package for package in licence_report.packages if package.direct]
    assert licence_report.passed and direct
    assert [package.name for package in direct if not package.why] == []
