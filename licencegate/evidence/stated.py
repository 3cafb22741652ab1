"""A licence as a POM, a jar's manifest or an SBOM states it: a name, an address, or both."""

import re
from typing import NamedTuple

from licencegate.licences import kinship, spdx
from licencegate.licences.expression import Expression, Term, terms
from licencegate.licences.names import normalise

_ADDRESS = re.compile(r"\w++://\S+")
_CLAUSE = re.compile(r'(?:"[^"]*+"|,(?=\s*[Vv](?:ersion|\.|\s|\d))|[^,"])++')
_LINK = re.compile(r';\s*link\s*=\s*"?([^",;]+)')


class Stated(NamedTuple):
    name: str
    """An id, an expression or a loose name."""
    address: str = ""
    text: bytes = b""

    @property
    def spelt(self) -> str:
        """An address stands in for a name, or gives one its version. A GNU licence's applies beside any other name."""
        name, address, _ = self
        licence = normalise(name)
        is_vague = kinship.is_vague(str(licence))
        is_settled = is_identified(licence) and not is_vague
        if not address or (is_settled and "gpl" not in address.lower()):
            return name
        from licencegate.licences.mentions import addressed

        there = normalise((addressed(address) or "").removesuffix("?"))
        if is_settled:
            is_other = isinstance(there, Term) and spdx.is_gnu(there.licence) and "GPL" not in str(licence)
            return f"({licence}) AND {there}" if is_other else name
        if not is_identified(there):
            return name
        version = re.search(r"\d[\d.]*", str(there))
        settles = is_vague and kinship.settles(str(there), str(licence))
        if licence is None or settles or (version and normalise(f"{name} {version[0]}") == there):
            return str(there)
        return name


def is_identified(licence: Expression | None) -> bool:
    return licence is not None and all(spdx.is_identified(term.licence) for term in terms(licence))


def is_bundle_header(written: str) -> bool:
    """Whether a name is a jar's `Bundle-License`, as tools copy it into an SBOM."""
    return bool(_LINK.search(written)) or all(_ADDRESS.fullmatch(part.strip()) for part in written.split(","))


def in_bundle_header(written: str) -> list[Stated]:
    """`Bundle-License` is a list of names or addresses, each of which may have a `link`."""
    found = []
    for clause in _CLAUSE.findall(written):
        name, link = clause.partition(";")[0].strip(' "'), _LINK.search(clause)
        found.append(Stated("", name) if _ADDRESS.fullmatch(name) else Stated(name, link[1] if link else ""))
    return found
