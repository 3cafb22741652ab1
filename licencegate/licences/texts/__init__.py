"""What a licence file says."""

from collections.abc import Callable, Sequence

from licencegate.dossier import Finding, Reading
from licencegate.licences import spdx


def read_texts(texts: Sequence[str], workers: int = 1, tick: Callable[[], None] | None = None) -> list[Reading]:
    """One reading a text, in order. `tick` is called once for each text that is done."""
    from licenseclassifier import identify_license

    readings = []
    for text in texts:
        findings = tuple(
            Finding(licence, "text", text.count("\n", 0, match.start) + 1, text.count("\n", 0, match.end - 1) + 1)
            for match in identify_license(text, coverage_threshold=0)
            if (licence := spdx.licence_id(match.id))
        )
        readings.append(Reading(" AND ".join(dict.fromkeys(f.licence for f in findings)) or None, findings))
        if tick:
            tick()
    return readings
