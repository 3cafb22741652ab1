"""One report out of two: a package fails if it fails either the repository's policy or the floor."""

from dataclasses import replace

from licencegate.model import PROBLEMS, Component, Package, Report


def held_to_floor(own: Report, floor: Report, name: str) -> Report:
    """`floor` is the same repository as the floor judges it, and `name` is what to call the floor."""
    ours, theirs = ({(c.path, c.ecosystem): c for c in report.components} for report in (own, floor))
    keys = sorted(ours.keys() | theirs.keys(), key=lambda key: (key[0] != ".", key))
    unread = {(found.path, found.file): found for found in own.unread}
    for found in floor.unread:
        reason = f"{found.reason}, which fails the floor {name}" if found.fails else found.reason
        if found.fails or (found.path, found.file) not in unread:
            unread[found.path, found.file] = replace(found, reason=reason)
    return replace(
        own,
        components=tuple(_component(ours.get(key), theirs.get(key), name) for key in keys),
        warnings=tuple(dict.fromkeys((*own.warnings, *floor.warnings))),
        unread=tuple(found for _, found in sorted(unread.items())),
    )


def _component(own: Component | None, floor: Component | None, name: str) -> Component:
    packages = (
        {_key(package): _decided(package, "policy", "the repository's policy") for package in own.packages}
        if own
        else {}
    )
    for package in floor.packages if floor else ():
        earlier = packages.get(_key(package))
        # Where both fail, the floor is named, since no change to the repository's policy would help.
        if earlier is None or package.fails or _gravity(package) > _gravity(earlier):
            packages[_key(package)] = _decided(package, "floor", f"the floor {name}")
    both = [component for component in (own, floor) if component]
    return replace(
        both[0],
        packages=tuple(sorted(packages.values(), key=lambda package: (package.name, package.version or ""))),
        scopes=tuple(dict.fromkeys(scope for component in both for scope in component.scopes)),
        requires_reasons=any(component.requires_reasons for component in both),
    )


def _key(package: Package) -> tuple[str, str | None, str]:
    """An SBOM can give two versions one purl."""
    return package.name, package.version, package.purl


def _gravity(package: Package) -> tuple[int, ...]:
    verdict, warnings = package.verdict, sum(found.effect != "listed" for found in package.bundled)
    return (
        package.fails,
        verdict in PROBLEMS,
        verdict == "excepted",
        verdict != "skipped",
        warnings + len(package.unexplained),
    )


def _decided(package: Package, which: str, name: str) -> Package:
    if package.verdict not in PROBLEMS:
        return replace(package, decided_by=which) if which == "floor" else package
    return replace(package, reason=f"under {name}, {package.reason}", decided_by=which)
