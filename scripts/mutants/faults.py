"""The deliberate faults. Each is one replacement in one file, with the tests that ought to notice it."""
# ruff: noqa: E501

import ast
from pathlib import Path
from typing import NamedTuple

SEAL = "tests/seal.py"
SEAL_GUARDS = "tests/test_seal.py"


class Fault(NamedTuple):
    name: str
    file: str
    old: str
    new: str
    tests: str


_EVALUATION = "licencegate/policy/evaluation.py"
_SCALES = "licencegate/policy/shipped.py"
_USE = "licencegate/evidence/use/__init__.py"
_FINDINGS = "licencegate/evidence/shipped/findings.py"
_USE_TESTS = "tests/evidence/shipped/test_use.py"
_JUDGING = "licencegate/policy/judging.py"
_CONCLUSION = "licencegate/licences/conclusion.py"
_BORROWING = "licencegate/policy/borrowing.py"
_FLOOR = "tests/policy/test_floor.py"
_WAYS_ROUND = "tests/policy/test_ways_round_the_floor.py"
_CARGO = "licencegate/ecosystems/cargo"
_CARGO_PROJECTS = "tests/ecosystems/cargo/test_cargo_projects.py"
_SBOM = "licencegate/ecosystems/sbom"
_SBOM_TESTS = "tests/ecosystems/sbom"
_MEMORY = "licencegate/scan/memory.py"
_MEMORY_TESTS = "tests/scan/test_memory.py"
_CONFORMANCE = "tests/ecosystems/test_conformance.py"

PRODUCT = [
    Fault("OR read as AND", _EVALUATION, 'if expression.operator == "AND":', "if True:", "tests/policy"),
    Fault("AND read as OR", _EVALUATION, 'if expression.operator == "AND":', "if False:", "tests/policy"),
    Fault("or-later ignored", _EVALUATION, "offered = spdx.versions(term.licence)", "offered = (spdx.only(term.licence),)", "tests/policy"),
    Fault("a star allows unidentified terms", _EVALUATION, "None if term.licence.startswith(spdx.REF) else ", "", "tests/policy"),
    Fault("a vague name taken at its best", _EVALUATION, "ruling = max(rulings", "ruling = min(rulings", "tests/policy"),
    Fault("GPL dropped from the deny-list", "policies/default.toml", '["GPL", ', "[", "tests/policy"),
    Fault("LGPL dropped from the deny-list", "policies/default.toml", '"LGPL", ', "", "tests/policy"),
    Fault("AGPL dropped from the deny-list", "policies/default.toml", ', "AGPL"]', "]", "tests/policy"),
    Fault("missing passes", "licencegate/model.py", '"unknown", "missing")', '"unknown")', "tests/policy"),
    Fault("missing taken for another platform", _JUDGING, " and here not in rules.scopes:", ":", "tests/policy"),
    Fault("an expiry ignored", "licencegate/policy/entries.py", "self.expires is None or today <= self.expires", "True", "tests/policy"),
    Fault("an exception covers any licence", _EVALUATION, "if covers(e, expression))", ")", "tests/policy"),
    Fault("an exception covers any version", "licencegate/policy/entries.py", "and self._matches_version(subject)", "", "tests/policy"),
    Fault("bundled = fail ignored",   "licencegate/policy/shipped.py", 'if self.mode == "fail":', "if False:", "tests/policy"),
    Fault("the manifest believed over the file", _CONCLUSION, "elif first_hand:", "elif False:", "tests/licences/test_conclusion.py"),
    Fault("a rider dropped", _CONCLUSION, "applying += _riders(", "_riders(", "tests/licences/test_conclusion.py"),
    Fault("a link followed out of its package", "licencegate/evidence/collector.py", "if may_be_link and self._escapes(path):", "if False:", "tests/licences/test_conclusion.py"),
    Fault("an unreached entry taken for dev", "licencegate/ecosystems/walk.py", '.floor or "runtime"', '.floor or "dev"', "tests/ecosystems/test_walk.py"),
    Fault("an unreached entry dropped", "licencegate/ecosystems/walk.py", "seeds = _seeds(graph, reached)", "seeds = []", _CONFORMANCE),
    Fault("the npm reader drops an entry", "licencegate/ecosystems/npm/package_lock.py", 'table(lock["packages"]).items()', 'list(table(lock["packages"]).items())[:-2]', _CONFORMANCE),
    Fault("the Poetry reader drops an entry", "licencegate/ecosystems/python/poetry_lock.py", 'array(lock.get("package"))', 'array(lock.get("package"))[:-1]', _CONFORMANCE),
    Fault("the pylock reader drops an entry", "licencegate/ecosystems/python/pylock.py", 'array(lock.get("packages"))', 'array(lock.get("packages"))[:-1]', _CONFORMANCE),
    Fault("the floor's verdicts dropped", "licencegate/scan/floor.py", "for package in other.packages:", "for package in ():", _FLOOR),
    Fault("the floor trusts every kind", _BORROWING, "map(field_of, floor.rules.trust)", '("exceptions", "first_party")', _FLOOR),
    Fault("the floor asks nothing of an exception", _BORROWING, "theirs.exceptions if not _lacks(entry, floor.rules)", "theirs.exceptions", _FLOOR),
    Fault("the floor's folder stops at a project", _BORROWING, "reaches_below=True", "reaches_below=False", _FLOOR),
    Fault("the floor's folder misses a member", "licencegate/scan/folder_rules.py", "return is_elsewhere or ", "return ", _WAYS_ROUND),
    Fault("the floor looks only where it is told", _BORROWING, "if any(section.rules.python or section.rules.sbom for section in own.sections):", "if False:", _WAYS_ROUND),
    Fault("the floor trusts any glob", _BORROWING, "return bool(rest) and", "return False and", _WAYS_ROUND),
    Fault("uninspected = fail ignored", "licencegate/scan/verdicts.py", 'one.rules.uninspected == "fail"', "False", _WAYS_ROUND),
    Fault("Cargo: a dependency taken for dev", f"{_CARGO}/linking.py", 'if kind == "normal":', "if False:", _CARGO_PROJECTS),
    Fault("Cargo: a library's source taken for a build tool", f"{_CARGO}/linking.py", "if carries_source(one.crate)]", "if False]", "tests/ecosystems/cargo"),
    Fault("Cargo: a stale lockfile believed", f"{_CARGO}/linking.py", "return is_right_source and allows(requirement.range, crate.version)", "return is_right_source", "tests/ecosystems/cargo"),
    Fault("Cargo: another release's vendored copy believed", f"{_CARGO}/sources.py", "if not (stated and (checksum or crate.is_from_git)) or", "if True or", "tests/ecosystems/cargo/test_cargo_evidence.py"),
    Fault("Cargo: any vendor folder believed", f"{_CARGO}/config.py", "if _defines(keys, source))", "if keys)", _WAYS_ROUND),
    Fault("SBOM: a list of licences read as a choice", f"{_SBOM}/licences.py", '"alternative" if is_choice else', '"alternative" if True else', _SBOM_TESTS),
    Fault("SBOM: a nameless licence dropped", f"{_SBOM}/licences.py", "if normalise(value) is None and not", "if False and not", _SBOM_TESTS),
    Fault("SBOM: a package with no licence passed over", f"{_SBOM}/survey.py", "elif is_bare and element.kind in _NOT_PACKAGES:", "elif not element.licences:", _SBOM_TESTS),
    Fault("SBOM: every package taken for dev", f"{_SBOM}/survey.py", "scope = stated or link.scope", 'scope = "dev"', _SBOM_TESTS),
    Fault("cache: a report outlives a changed file", _MEMORY, "(stamps | in_packages).items()", "in_packages.items()", _MEMORY_TESTS),
    Fault("cache: a report outlives a changed package", _MEMORY, "(stamps | in_packages).items()", "stamps.items()", _MEMORY_TESTS),
    Fault("cache: a report outlives a changed variable", _MEMORY, "if not (is_same and all(", "if not (all(", _MEMORY_TESTS),
    Fault("cache: a report serves other options", "licencegate/scan/__init__.py", ", replace(options, workers=0, progress=None, later=None))", ")", _MEMORY_TESTS),
    Fault("cache: an inspection outlives its content", "licencegate/scan/inspections.py", "content == (trace := read_again(place, seed, small, spans)).digest()", "(trace := read_again(place, seed, small, spans))", "tests/evidence/shipped/test_end_to_end.py"),
    Fault("cache: a report can run code", _MEMORY, 'if module == Report.__module__:', "return super().find_class(module, name)\n        if True:", _MEMORY_TESTS),
    Fault("cache: one in the repository is used", "licencegate/scan/options.py", "if options.cache and not is_inside", "if options.cache", "tests/scan/test_cache.py"),
    Fault("a damaged cache believed", "licencegate/scan/cache.py", "if expected == _checksum(body).encode():", "if body.endswith(b'}'):", "tests/scan/test_cache.py"),
    Fault("use: a reference overrules no name", _USE, "if path in steps or path in (steps := self._from_the_rest):", "if path in steps:", _USE_TESTS),
    Fault("use: references followed only one step", _USE, "pending.append(found)", "pass", _USE_TESTS),
    Fault("use: a name presumes nothing", "licencegate/evidence/file_names.py", "return _spare_folder(folder, form) or next(", "return next(", _USE_TESTS),
    Fault("use: a build script that names nothing builds nothing", f"{_CARGO}/use.py", "if is_lost or path in unnamed", "if path in unnamed", "tests/ecosystems/cargo/test_cargo_use.py"),
    Fault("use: an else branch takes its if's features", f"{_CARGO}/build_script.py", "both(branch, false), None", "both(branch, true), None", "tests/ecosystems/cargo/test_cargo_use.py"),
    Fault("inspection: an archive is not opened", _FINDINGS, "self.inner[path] = self._inspect_inner(PackageFiles(top, paths))", "pass", _USE_TESTS),
    Fault("inspection: an unread file passes", _FINDINGS, "self.entries.append(Bundled(UNREAD,", "list([]).append(Bundled(UNREAD,", _USE_TESTS),
    Fault("inspection: a small file is never read closely", _FINDINGS, "(may_state(data) or ", "(", _USE_TESTS),
    Fault("inspection: a system library fails", _SCALES, "if entry.system:", "if False:", _USE_TESTS),
    Fault("inspection: an exception's files ignored", _SCALES, "if not one.files or covers_file(one.files, entry.path)", "if True", _USE_TESTS),
    Fault("source: a vendored project taken for our own", "licencegate/ecosystems/source/survey.py", " and not is_vendored(folder)", "", "tests/ecosystems/source"),
    Fault("image: a digest is not checked", "licencegate/files/image_formats.py", "if expected not in (None, found):", "if False:", "tests/images/test_image_forms.py"),
    Fault("image: a replaced program keeps its owner", "licencegate/files/layers.py", "if at not in recording", "if False", "tests/images/test_image_applications.py"),
]  # fmt: skip


def seal_faults(checkout: Path) -> list[Fault]:
    """Each row of the seal's tables, and each step of `Seal.apply`, removed."""
    source = (checkout / SEAL).read_text("utf-8")
    lines = source.splitlines(keepends=True)
    nodes: list[ast.AST | None] = []
    for node in ast.parse(source).body:
        if isinstance(node, ast.Assign):
            nodes += getattr(node.value, "elts", None) or getattr(node.value, "keys", [])
        elif isinstance(node, ast.ClassDef):
            nodes += (step for method in node.body if getattr(method, "name", "") == "apply" for step in method.body)
    faults = []
    for number in (node.lineno - 1 for node in nodes if node):
        without = "".join(lines[:number] + lines[number + 1 :])
        faults.append(Fault(f"the seal without {lines[number].strip()}", SEAL, source, without, SEAL_GUARDS))
    return faults
