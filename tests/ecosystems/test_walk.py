import random

import pytest

from licencegate.ecosystems.graph import Edge, Entry, Graph
from licencegate.ecosystems.walk import inventory


def graph_of(edges, **floors):
    graph = Graph()
    for name, targets in edges.items():
        kind = "member" if name.startswith("app") else "package"
        graph[name] = Entry(name, "1", "lock", kind, name if kind == "member" else None, floor=floors.get(name))
        graph[name].edges = [Edge(*target) if isinstance(target, tuple) else Edge(target) for target in targets]
    return graph


def walked(graph, folder=None, separate=()):
    return {item.name: (item.scope, " ".join(item.via)) for item in inventory(graph, separate)[folder]}


def test_the_chain_stays_within_the_widest_scope():
    graph = graph_of({"app": ["a", ("c", "dev")], "a": ["b"], "b": ["c"], "c": ["a"]})
    assert walked(graph)["c"] == ("runtime", "a b c")


def test_what_no_edge_reaches_is_runtime_and_so_is_what_it_needs():
    graph = graph_of({"app": [("tool", "dev")], "needed": [], "tool": ["needed"], "orphan": ["needed"]})
    assert walked(graph) == {
        "needed": ("runtime", "orphan needed"),
        "orphan": ("runtime", "orphan"),
        "tool": ("dev", "tool"),
    }


def test_a_lockfile_can_widen_a_scope_and_never_narrow_one():
    graph = graph_of({"app": ["a", ("b", "dev")], "a": [], "b": [], "c": []}, a="dev", b="runtime", c="dev")
    assert {name: scope for name, (scope, _) in walked(graph).items()} == {"a": "runtime", "b": "runtime", "c": "dev"}


def test_a_package_is_needed_here_only_along_edges_for_this_platform():
    graph = graph_of({"app": [("a", "runtime", False), ("b", "dev")], "a": ["b"], "b": []})
    assert [(item.scope, item.here) for item in inventory(graph)[None]] == [("runtime", None), ("runtime", "dev")]


def test_a_separate_member_takes_what_only_it_reaches():
    graph = graph_of({"app": ["both"], "app2": ["both", "own", ("tool", "dev")], "both": [], "own": [], "tool": []})
    assert list(walked(graph, None, ["app2"])) == ["both"]
    assert list(walked(graph, "app2", ["app2"])) == ["both", "own", "tool"]


@pytest.mark.parametrize("seed", range(20))
def test_scopes_and_chains_agree_with_a_plain_search(seed):
    chance = random.Random(seed)
    names = [f"p{number}" for number in range(25)]
    edges = {name: chance.sample(names, chance.randint(0, 2)) for name in names}
    direct = {scope: chance.sample(names, 3) for scope in ("runtime", "dev")}
    found = walked(graph_of({"app": [(name, scope) for scope in direct for name in direct[scope]], **edges}))

    def distances(level):
        reached = {}
        for distance in range(1, len(names) + 1):
            reached = dict.fromkeys(level, distance) | reached
            level = [target for name in level for target in edges[name] if target not in reached]
        return reached

    runtime, dev = distances(direct["runtime"]), distances(direct["dev"])
    assert sorted(found) == sorted(names)
    assert all(found[name][0] == "runtime" for name in names if name in runtime or name not in dev)
    assert all(len(found[name][1].split()) == distance for name, distance in runtime.items())
