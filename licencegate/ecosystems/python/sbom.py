"""The components in a wheel's own SBOM (PEP 770), as CycloneDX or SPDX JSON."""

from collections.abc import Iterator

from licencegate.ecosystems.python.names import python_name
from licencegate.errors import GateError
from licencegate.evidence.bills import read_bill
from licencegate.files.parsing import load_json, shape_of
from licencegate.licences.dossier import Declaration, Part


def sbom_parts(content: bytes, source: str, own_name: str) -> Iterator[Part]:
    """The PEP fixes no format, so a file in any other is passed over."""
    if not content.lstrip().startswith(b"{") or b'"licen' not in content:
        return
    document = load_json(content, source)
    try:
        with shape_of(source):
            bill = read_bill(document)
    except GateError:
        return
    # SPDX may describe several packages, and CycloneDX's one subject is the wheel or its native part.
    for element in (*(subject for subject in bill.subjects if subject.scope is None), *bill.elements):
        stated = element.licences or [licence for _, licence in element.inside]
        names = [licence.name for licence in stated if licence.name]
        if names and element.scope in (None, "runtime") and python_name(element.name) != own_name:
            yield Part(element.name, tuple(Declaration("expression", name, source) for name in names))
