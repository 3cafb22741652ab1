"""Writes an installed repository of invented packages, of any size."""

import json
import random
from collections.abc import Iterator, Mapping
from itertools import cycle
from pathlib import Path

from benchmarks.shell import CHECKOUT

MODULE_CACHE = ".gomodcache"
DIRECT_SHARE = 10
SHORTCUTS = 2

Graph = dict[str, list[str]]


def generate(repository: Path, packages: int, components: int) -> None:
    """The components take the three ecosystems in turn, and share no package."""
    for number, write in zip(range(components), cycle([_python, _npm, _go])):
        graph = _graph(f"part{number}", packages // components)
        direct = list(graph)[: max(1, len(graph) // DIRECT_SHARE)]
        for path, text in write(graph, direct):
            file = repository / path if path.startswith(MODULE_CACHE) else repository / f"part{number}" / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)


def _graph(prefix: str, size: int) -> Graph:
    """A binary tree, so that everything is reached, with shortcuts, so that it is reached in many ways."""
    names = [f"{prefix}-lib{index}" for index in range(size)]
    pick = random.Random(prefix)
    graph = {}
    for index, name in enumerate(names):
        later = names[index + 1 :]
        graph[name] = sorted({*names[2 * index + 1 : 2 * index + 3], *pick.sample(later, min(SHORTCUTS, len(later)))})
    return graph


def _licence(name: str) -> str:
    """Each package's text differs, as real ones do by their copyright lines."""
    terms = (CHECKOUT / "LICENSE").read_text().partition("Permission is hereby")
    return f"MIT License\n\nCopyright (c) 2020 the {name} authors\n\n{terms[1]}{terms[2]}"


def _python(graph: Graph, direct: list[str]) -> Iterator[tuple[str, str]]:
    def entry(name: str, source: str, needs: list[str]) -> str:
        edges = "".join(f'    {{ name = "{need}" }},\n' for need in needs)
        return f'[[package]]\nname = "{name}"\nversion = "1.0.0"\nsource = {{ {source} }}\ndependencies = [\n{edges}]\n'

    registry = 'registry = "https://registry.example.test/simple"'
    entries = [entry("app", 'virtual = "."', direct), *(entry(name, registry, graph[name]) for name in graph)]
    yield "pyproject.toml", f'[project]\nname = "app"\nversion = "1.0.0"\ndependencies = {json.dumps(direct)}\n'
    yield "uv.lock", "\n".join(['version = 1\nrequires-python = ">=3.11"\n', *entries])
    yield ".venv/pyvenv.cfg", "include-system-site-packages = false\nversion = 3.11.0\n"
    for name, needs in graph.items():
        info = f".venv/lib/python3.11/site-packages/{name.replace('-', '_')}-1.0.0.dist-info"
        headers = f"Metadata-Version: 2.4\nName: {name}\nVersion: 1.0.0\nLicense-Expression: MIT\n"
        yield f"{info}/METADATA", headers + "License-File: LICENSE\n" + "".join(f"Requires-Dist: {n}\n" for n in needs)
        yield f"{info}/licenses/LICENSE", _licence(name)


def _npm(graph: Graph, direct: list[str]) -> Iterator[tuple[str, str]]:
    def manifest(name: str, needs: list[str]) -> Mapping[str, object]:
        return {"name": name, "version": "1.0.0", "license": "MIT", "dependencies": dict.fromkeys(needs, "^1.0.0")}

    entries = {"": manifest("app", direct)} | {f"node_modules/{name}": manifest(name, graph[name]) for name in graph}
    yield "package.json", json.dumps(entries[""], indent=2)
    yield "package-lock.json", json.dumps({"name": "app", "lockfileVersion": 3, "packages": entries}, indent=2)
    for name in graph:
        yield f"node_modules/{name}/package.json", json.dumps(entries[f"node_modules/{name}"], indent=2)
        yield f"node_modules/{name}/LICENSE", _licence(name)


def _go(graph: Graph, direct: list[str]) -> Iterator[tuple[str, str]]:
    def go_mod(name: str, needs: list[str]) -> str:
        requirements = "".join(f"\texample.test/{need} v1.0.0\n" for need in needs)
        return f"module example.test/{name}\n\ngo 1.24\n\nrequire (\n{requirements})\n"

    def source(needs: list[str]) -> str:
        return "package lib\n\n" + "".join(f'import _ "example.test/{need}"\n' for need in needs)

    yield "go.mod", go_mod("app", list(graph))
    yield "app.go", source(direct)
    for name, needs in graph.items():
        folder = f"{MODULE_CACHE}/example.test/{name}@v1.0.0"
        yield f"{folder}/go.mod", go_mod(name, needs)
        yield f"{folder}/lib.go", source(needs)
        yield f"{folder}/LICENSE", _licence(name)
