"""One report out of two: a package fails if it fails either the repository's policy or the floor."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from licencegate.model import PROBLEMS, Component, Package, Report
from licencegate.policy.entries import Override, names_package


def held_to_floor(own: Report, floor: Report, name: str, refused: Mapping[Override, str]) -> Report:
    """`floor` is the same repository as the floor judges it, and `name` is what to call the floor.

    `refused` says why it does not count some of the repository's exceptions.
    """
    unread = {(found.path, found.file): found for found in own.unread}
    for found in floor.unread:
        reason = f"{found.reason}, which fails the floor {name}" if found.fails else found.reason
        if found.fails or (found.path, found.file) not in unread:
            unread[found.path, found.file] = replace(found, reason=reason)
    ours = _each(_without_members_set_apart(own, floor), lambda package: _under(package, "the repository's policy"))
    return replace(
        _joined(ours, _each(floor, lambda package: _by_floor(package, name, refused))),
        warnings=(*own.warnings, *floor.warnings),
        unread=tuple(found for _, found in sorted(unread.items())),
    )


def with_problems_of(report: Report, other: Report) -> Report:
    """`other` looked for evidence elsewhere. What it could not find is no problem, since `report` has looked too."""
    found = (replace(c, packages=tuple(p for p in c.failures if p.verdict != "missing")) for c in other.components)
    return _joined(report, Report(tuple(component for component in found if component.packages)))


def _each(report: Report, change: Callable[[Package], Package]) -> Report:
    changed = (replace(one, packages=tuple(map(change, one.packages))) for one in report.components)
    return replace(report, components=tuple(changed))


def _under(package: Package, policy: str) -> Package:
    return replace(package, reason=f"under {policy}, {package.reason}") if package.verdict in PROBLEMS else package


def _by_floor(package: Package, name: str, refused: Mapping[Override, str]) -> Package:
    reason = package.reason
    for entry, why in refused.items() if package.offending else ():
        if names_package(entry.package, package.name, package.ecosystem):
            reason += f"; the floor does not count {entry.origin}, since {why}"
    return _under(replace(package, reason=reason, decided_by="floor"), f"the floor {name}")


def _without_members_set_apart(own: Report, floor: Report) -> Report:
    """Where only the floor has rules for a member, its packages are shown with the member and not twice."""
    known = {(one.path, one.ecosystem) for one in own.components}
    apart = {_key(p): _gravity(p) for one, p in floor if (one.path, one.ecosystem) not in known}
    kept = {(one.path, *_key(package)) for one, package in floor}

    def stays(one: Component, package: Package) -> bool:
        return package.fails or (one.path, *_key(package)) in kept or apart.get(_key(package), ()) < _gravity(package)

    components = (replace(one, packages=tuple(p for p in one.packages if stays(one, p))) for one in own.components)
    return replace(own, components=tuple(components)) if apart else own


def _joined(first: Report, second: Report) -> Report:
    components = {(one.path, one.ecosystem): one for one in first.components}
    for other in second.components:
        one = components.setdefault((other.path, other.ecosystem), other)
        packages = {_key(package): package for package in one.packages}
        for package in other.packages:
            # Where both fail, the floor is named, since no change to the repository's policy would help.
            if package.fails or _gravity(package) > _gravity(packages.setdefault(_key(package), package)):
                packages[_key(package)] = package
        components[other.path, other.ecosystem] = replace(
            one,
            packages=tuple(sorted(packages.values(), key=lambda package: (package.name, package.version or ""))),
            scopes=tuple(dict.fromkeys((*one.scopes, *other.scopes))),
            requires_reasons=one.requires_reasons or other.requires_reasons,
        )
    return replace(
        first, components=tuple(components[key] for key in sorted(components, key=lambda k: (k[0] != ".", k)))
    )


def _key(package: Package) -> tuple[str, str | None, str]:
    """An SBOM can give two versions one purl."""
    return package.name, package.version, package.purl


def _gravity(package: Package) -> tuple[int, ...]:
    verdict, warnings = package.verdict, sum(found.effect != "listed" for found in package.bundled)
    return (
        package.fails,
        verdict in PROBLEMS,
        bool(package.unclarified and package.unclarified.fails),
        verdict == "excepted",
        verdict != "skipped",
        warnings + len(package.unexplained),
    )
