"""`pytest --licences`, and the `licence_report` fixture. The gate itself is imported only when one is used."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from typing import Any

import pytest

import licencegate

_REPORT: pytest.StashKey[licencegate.Report] = pytest.StashKey()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("licencegate", "dependency licences")
    group.addoption("--licences", "--licenses", action="store_true", help="add one licence test for each component")
    group.addoption("--licences-dir", metavar="DIR", help="the repository to judge (default: pytest's rootdir)")
    group.addoption("--licences-policy", metavar="FILE_OR_PRESET", help="the policy (default: the repository's own)")
    group.addoption("--licences-floor", metavar="FILE", help="a second policy, which the repository's cannot loosen")


def _printable(text: str) -> str:
    from licencegate.reports.escaping import printable

    return printable(text)


def _report(config: pytest.Config) -> licencegate.Report:
    if _REPORT not in config.stash:
        try:
            path = config.getoption("licences_dir") or config.rootpath
            config.stash[_REPORT] = licencegate.audit(
                path, policy=config.getoption("licences_policy"), floor=config.getoption("licences_floor")
            )
        except licencegate.GateError as error:
            raise pytest.fail.Exception(f"licencegate: {_printable(str(error))}", pytrace=False) from None
    return config.stash[_REPORT]


@pytest.fixture(scope="session")
def licence_report(pytestconfig: pytest.Config) -> licencegate.Report:
    """The repository's licence report. It is scanned once a session."""
    return _report(pytestconfig)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(
    collector: pytest.Collector,
) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
    report = yield
    if isinstance(collector, pytest.Session) and collector.config.getoption("licences") and report.passed:
        report.result.append(Licences.from_parent(collector, name="licences", nodeid="licences"))
    return report


def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> None:
    if (report := config.stash.get(_REPORT, None)) and (report.warnings or report.unread):
        terminalreporter.section("licence warnings")
        for warning in (*report.warnings, *(f"not read: {found.file}; {found.reason}" for found in report.unread)):
            terminalreporter.line(_printable(warning))


class Licences(pytest.Collector):
    def collect(self) -> Iterator[pytest.Item]:
        try:
            report = _report(self.config)
        except pytest.fail.Exception:
            # One failing test, and not a collection error, which would keep the user's own tests from running.
            yield LicenceTest.from_parent(self, name="scan", part=None)
            return
        for component in report.components:
            name = _printable(f"{component.name}[{component.ecosystem}]")
            yield LicenceTest.from_parent(self, name=name, part=licencegate.Report((component,)))
        if any(project.fails for project in report.unread):
            yield LicenceTest.from_parent(self, name="unread", part=licencegate.Report((), unread=report.unread))


class LicenceTest(pytest.Item):
    def __init__(self, *, part: licencegate.Report | None, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._part = part

    def runtest(self) -> None:
        from licencegate.reports.check.text import render

        report = self._part or _report(self.config)
        if not report.passed:
            pytest.fail(render(report), pytrace=False)

    def reportinfo(self) -> tuple[str, None, str]:
        return str(self.config.rootpath), None, f"licences of {self.name}"
