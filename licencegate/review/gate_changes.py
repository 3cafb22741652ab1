"""What a change does to the policy and to `licences.lock`, which is how a gate gets loosened."""

from collections.abc import Iterator, Sequence

from licencegate.evidence.records import FILE, Record, Records
from licencegate.model import Report, Setting
from licencegate.policy.keys import KEYS, Key
from licencegate.review.changes import GateChange
from licencegate.review.record_differences import demands


def policy_changes(base: Sequence[Setting], head: Sequence[Setting]) -> Iterator[GateChange]:
    """A component is compared in the keys that it sets itself on either side."""
    old, new = ({(found.component, found.key): found.values for found in side} for side in (base, head))
    for component, key in dict.fromkeys((*new, *old)) if old else ():
        if key in KEYS and (None, key) not in old:
            # A report that an earlier release saved, before there was such a key.
            continue
        was, now = old.get((None, key), ()), new.get((None, key), ())
        before, after = old.get((component, key), was), new.get((component, key), now)
        subject, row = f"{key} of {component}" if component else key, KEYS.get(key)
        if row and not row.kind.is_single:
            # What a component only inherits is shown once, for the whole repository.
            top = (was, now) if component else ((), ())
            yield from _listed_changes(subject, row, "adds", _gained(before, after, _gained(*top)))
            yield from _listed_changes(subject, row, "drops", _gained(after, before, _gained(*top[::-1])))
        elif before != after:
            yield _single_change(subject, row, *(", ".join(side) or "unset" for side in (before, after)))


def _gained(before: Sequence[str], after: Sequence[str], but: Sequence[str] = ()) -> list[str]:
    return [value for value in after if value not in before and value not in but]


def _listed_changes(subject: str, row: Key, verb: str, values: list[str]) -> Iterator[GateChange]:
    for listed in filter(None, values if row.kind.is_tables else [", ".join(values)]):
        yield GateChange(subject, f"{verb} {listed}", row.loosened_by in (verb, "either"))


def _single_change(subject: str, row: Key | None, before: str, after: str) -> GateChange:
    """With no `row` it is a component's path, and only a new component loosens nothing."""
    order = row.kind.strictest_first if row else ()
    is_ranked = before in order and after in order
    loosens = order.index(before) < order.index(after) if is_ranked else bool(row or before != "unset")
    return GateChange(subject, f"{before} → {after}", loosens)


def record_changes(base: Records, head: Records, report: Report) -> Iterator[GateChange]:
    """A published version never changes, so an edit to its entry is suspect. Only newly imported Go folders are not."""
    old: dict[tuple[str, ...], list[Record]] = {}
    for record in base:
        old.setdefault(record.key[:3], []).append(record)
    for after in head:
        earlier = old.get(after.key[:3], [])
        if earlier and after not in earlier:
            before = next((record for record in earlier if record.checksum == after.checksum), earlier[0])
            if change := _difference(before, after):
                yield GateChange(f"{FILE}: {after.name} {after.version}", change, loosens=True)
    # A new entry decides a verdict on its own word. Without its entry another platform's package is skipped.
    for component, package in report:
        dropped = old.get((component.ecosystem, package.name, package.version or ""))
        if package.recorded and not dropped and package.verdict != "skipped":
            change = f"a new entry says {package.licence or 'no licence'}, so it is {package.verdict}"
            yield GateChange(f"{FILE}: {package.label}", change, loosens=False)
        if dropped and not package.evidence:
            change = f"its entry ({_licences(dropped[0])}) is gone or no longer fits, in {component.name}"
            yield GateChange(f"{FILE}: {package.label}", change, loosens=not package.fails)


def _difference(before: Record, after: Record) -> str | None:
    said, says = _licences(before), _licences(after)
    if said != says:
        return f"{said} → {says}"
    if before.checksum != after.checksum:
        return "its checksum changed"
    if before.inspected_as < after.inspected_as and before.requires == after.requires:
        # A later release has renewed it, and reads the same files more closely.
        return None if demands(before) <= demands(after) else "it is renewed, and less of what it ships counts"
    if (before.dossier, before.requires, before.manifest) != (after.dossier, after.requires, after.manifest):
        return "its recorded evidence changed"
    kept = (after.shipped or {}).items()
    if after.inspected_as < before.inspected_as or not (before.shipped or {}).items() <= kept:
        return "what it is recorded to ship changed"
    if any(after.imports.get(folder, paths) != paths for folder, paths in before.imports.items()):
        return "its recorded imports changed"
    return None


def _licences(record: Record) -> str:
    files = (document.recorded.licence for document in record.dossier.documents if document.recorded)
    named = dict.fromkeys(filter(None, (*(found.value for found in record.dossier.declarations), *files)))
    return ", ".join(named) or "no licence"
