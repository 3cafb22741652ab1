"""A well-formed lockfile or manifest with a value of the wrong kind is read, or refused in one line that names it."""

import copy
import json
import random
import shutil
import tomllib

import pytest
import yaml

import licencegate
from licencegate.files.parsing import load_json
from tests.ecosystems.npm import builders as npm
from tests.ecosystems.python.builders import document
from tests.support.conformance.formats import NPM, PYTHON
from tests.support.conformance.scenario import FIXTURES

ROUNDS = 20
WRONG = [7, True, "", "x", [], [7], ["x"], [[]], [{}], {}, {"x": 7}, {"": ""}, {"x": {}}]
JSON = (lambda text: load_json(text.encode(), "", relaxed=True), json.dumps, [*WRONG, None, [None]])
TOML = (tomllib.loads, document, WRONG)
YAML = (lambda text: list(yaml.safe_load_all(text))[-1], npm.yaml, [*WRONG, None])
LANGUAGES = {
    **dict.fromkeys(["package.json", "package-lock.json", "bun.lock", "Pipfile.lock"], JSON),
    **dict.fromkeys(["pyproject.toml", "uv.lock", "poetry.lock", "pdm.lock", "pylock.toml", "Pipfile"], TOML),
    **dict.fromkeys(["pnpm-lock.yaml", "pnpm-workspace.yaml", "yarn.lock", ".yarnrc.yml"], YAML),
}
FILES = [
    path.relative_to(FIXTURES)
    for fmt in (*NPM, *PYTHON)
    for path in sorted((FIXTURES / fmt.name).rglob("*"))
    if path.name in LANGUAGES and (fmt.name, path.name) != ("yarn-classic", "yarn.lock")
]


def places(value, path=()):
    """The path of every value inside another."""
    for key, item in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        yield (*path, key)
        yield from places(item, (*path, key))


def replaced(data, path, value):
    holder = result = copy.deepcopy(data)
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    return result


@pytest.mark.parametrize("relative", FILES, ids=str)
def test_a_wrong_value_is_read_or_refused_by_name(tmp_path, relative):
    project = shutil.copytree(FIXTURES / relative.parts[0], tmp_path / relative.parts[0])
    nothing_installed = tmp_path / "site-packages"
    nothing_installed.mkdir()
    file = tmp_path / relative
    load, dump, values = LANGUAGES[file.name]
    data = load(file.read_text())
    file.write_text(dump(data))
    assert licencegate.audit(project, python=nothing_installed).packages, "it must be read before it is damaged"

    paths, chance = list(places(data)), random.Random(str(relative))
    faults = []
    for _ in range(min(ROUNDS, len(paths))):
        path, value = chance.choice(paths), chance.choice(values)
        file.write_text(dump(replaced(data, path, value)))
        try:
            licencegate.audit(project, python=nothing_installed, cache=False)
        except Exception as error:
            if not (isinstance(error, licencegate.GateError) and file.name in str(error) and "\n" not in str(error)):
                faults.append((path, value, repr(error)))
    assert faults == []
