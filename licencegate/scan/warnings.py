"""What is worth a look in the packages that pass. One that fails is already being looked at."""

from collections.abc import Callable, Iterator, Sequence

from licencegate.model import Component, Package


def package_warnings(components: Sequence[Component]) -> Iterator[str]:
    """A line for each package whose code is under a licence that is not allowed, and one for each lesser matter."""
    passing = [(one, p) for one in components for p in one.packages if p.verdict in ("allowed", "excepted")]
    for component, package in passing:
        if found := [e for e in package.bundled if e.effect == "warns" and e.kind in ("code", "library")]:
            others = dict.fromkeys(entry.licence for entry in found if entry.licence != found[0].licence)
            also = f"; also {', '.join(others)}" if others else ""
            yield f"{package.label} in {component.name} {found[0]}{also}"
    for about, applies in _LESSER_MATTERS.items():
        if names := list(dict.fromkeys(package.name for _, package in passing if applies(package))):
            count = f"{len(names):,} package{'s' * (len(names) > 1)}"
            yield about.format(f"{count} ({', '.join(names)})")


_LESSER_MATTERS: dict[str, Callable[[Package], object]] = {
    "data, docs or paperwork in {} has a licence that is not allowed; licencegate why shows it": lambda package: any(
        entry.effect == "warns" and entry.kind in ("aside", "paper") for entry in package.bundled
    ),
    "the licence files of {} hold text that nothing explains; licencegate why shows it": lambda p: p.unexplained,
    "a limit kept files in {} from being read whole; licencegate why names them": lambda p: p.unread_files,
    "an earlier release recorded {}, so what is shipped was not inspected; run: licencegate fetch": lambda package: (
        not package.inspected and package.recorded
    ),
}
