"""The policy keys that would say that a failing part of a project does not ship."""

from collections.abc import Iterable, Iterator

from licencegate.model import Offer, Package
from licencegate.reports.escaping import toml_string


def settings(packages: Iterable[Package]) -> dict[str, str]:
    """For each key, the line of a policy that leaves out all that is offered for these packages."""
    lines = {}
    for key, offers in _by_key(packages).items():
        names, among = {offer.name for offer in offers}, {name for offer in offers for name in offer.among}
        lines[key] = f"{key} = [{', '.join(map(toml_string, sorted(among - names if among else names)))}]"
    return lines


def sentences(packages: list[Package]) -> Iterator[str]:
    lines = settings(packages)
    for key, offers in _by_key(packages).items():
        names = ", ".join(sorted({offer.name for offer in offers}))
        if any(offer.among for offer in offers):
            yield f"If you do not ship {names}, of the project's {key}, give this component: {lines[key]}"
        else:
            yield f"If you do not ship {names}, add to the top of the policy: {lines[key]}"


def _by_key(packages: Iterable[Package]) -> dict[str, list[Offer]]:
    found: dict[str, list[Offer]] = {}
    # A floor does not take a repository's word for what ships.
    for offer in (offer for package in packages if package.decided_by != "floor" for offer in package.offers):
        found.setdefault(offer.key, []).append(offer)
    return found
