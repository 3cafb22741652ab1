"""What is worth a look in the packages that pass. One that fails is already being looked at."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from licencegate.licences import categories, kinship
from licencegate.licences.expression import parse, terms
from licencegate.model import CATEGORIES, Bundled, Component, Layer, Package, Remark, some


def package_warnings(components: Sequence[Component]) -> Iterator[str]:
    """A line for each package whose code is under a licence that is not allowed, and one for each lesser matter."""
    passing = [
        (one, p)
        for one in components
        for p in one.packages
        if p.verdict in ("allowed", "excepted") and p.scope != "system"
    ]
    for component, package in passing:
        if found := [e for e in package.bundled if e.effect == "warns" and e.kind in ("code", "library")]:
            first = max(found, key=_weight)
            others = dict.fromkeys(_named(entry) for entry in found if entry.licence != first.licence)
            also = f"; also {', '.join(others)}" if others else ""
            remark = Remark(f"{package.label} in {component.name} {first}{also}")
            remark.about = component.path, package.purl
            yield remark
    yield from _of_paperwork(package for _, package in passing)
    for about, applies in _LESSER_MATTERS.items():
        if names := [package.name for _, package in passing if applies(package)]:
            yield _naming(about, names)


def _of_paperwork(packages: Iterable[Package]) -> Iterator[Remark]:
    """A line for each licence that is the most demanding in some package's."""
    names: dict[str, list[str]] = {}
    for package in packages:
        if found := [e for e in package.bundled if e.effect == "warns" and e.kind in ("aside", "paper")]:
            first = max(found, key=_weight)
            names.setdefault(first.licence, []).append(package.name + f" for {first.component}" * bool(first.component))
    for licence, named in sorted(names.items()):
        yield _naming(f"{licence} is in the data, docs or paperwork of {{}}; licencegate why shows it", named)


def _naming(about: str, names: Iterable[str]) -> Remark:
    distinct = list(dict.fromkeys(names))
    count = f"{len(distinct):,} package{'s' * (len(distinct) > 1)}"
    remark = Remark(about.replace("{}", f"{count} ({', '.join(distinct)})"))
    remark.brief = about.replace("{}", f"{count} ({some(distinct)})")
    return remark


def deleted_warnings(deleted: Iterable[tuple[Component, Layer]]) -> Iterator[str]:
    for package, later in ((p, layer) for one, layer in deleted for p in one.packages if p.verdict == "denied"):
        added = f" ({package.layer.instruction})" if package.layer and package.layer.instruction else ""
        yield (
            f"{package.label} is denied: {package.reason}. It is deleted by {later}, "
            f"but {package.layer}{added} still ships it"
        )


def _weight(entry: Bundled) -> tuple[int, bool, bool]:
    """The most demanding licence leads, and one with no exception before one that has it."""
    category = categories.of_expression(parse(entry.licence))
    return CATEGORIES.index(category), " WITH " not in entry.licence, bool(entry.component)


def _named(entry: Bundled) -> str:
    return f"{entry.licence} ({entry.component})" if entry.component else entry.licence


def _may_set_terms(package: Package) -> bool:
    """A passage in the text of a branch that was not elected sets no terms for whoever takes the other."""
    if not (package.unexplained and package.licence):
        return False
    offered = {term.licence for term in terms(parse(package.licence))}
    elected = {term.licence for term in terms(parse(package.elected or package.licence))}
    declined = {
        found.source
        for found in package.evidence
        if any(kinship.supports(found.value, branch) for branch in offered - elected)
        and not any(kinship.supports(found.value, branch) for branch in elected)
    }
    return any(passage.may_set_terms and passage.source not in declined for passage in package.unexplained)


_LESSER_MATTERS: dict[str, Callable[[Package], object]] = {
    "the licence files of {} hold text that nothing explains; licencegate why shows it": _may_set_terms,
    "a limit kept files in {} from being read whole; licencegate why names them": lambda p: p.unread_files,
    "an earlier release recorded {}, so what is shipped was not inspected in full; run: licencegate fetch": lambda p: (
        p.outdated
    ),
}
