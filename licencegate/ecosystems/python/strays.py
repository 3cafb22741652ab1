"""What is installed in an environment without a lockfile or manifest that names it."""

import shlex

from licencegate.ecosystems.graph import Edge, Entry
from licencegate.ecosystems.python.builder import Builder
from licencegate.ecosystems.python.linking import Linker
from licencegate.ecosystems.python.names import same_python_version
from licencegate.model import Scope

TOOLS = ("pip", "setuptools", "wheel", "uv", "licencegate")


def add_strays(builder: Builder, linker: Linker) -> None:
    """Adds installed packages that nothing lists. They are runtime, but for tools and what only dev packages need."""
    graph, environment = builder.graph, builder.environment
    strays: dict[str, str] = {}
    # Where another component reports the strays, this one still reports other versions of its own packages.
    twins = (copy for name in list(builder.by_name) for copy in environment.by_name.get(name, ()))
    for copy in environment.own if builder.site.reports_strays else filter(environment.is_own, twins):
        known = [graph[key] for key in builder.by_name.get(copy.name, ())]
        if any(e.folder is not None or same_python_version(e.version or "", copy.version or "") for e in known):
            continue
        origin = environment.source_folders.get(copy)
        # pip clones an editable git requirement into the environment, where nothing is the project's own.
        folder = builder.site.inside(origin) if origin and not origin.startswith(f"{environment.root}/") else None
        entry = Entry(copy.name, copy.version, copy.source, stray=True, floor="dev" if copy.name in TOOLS else None)
        if folder is not None and builder.is_source(folder, copy):
            key = builder.project(folder, name=copy.name)
            graph[key].locked = graph[key].stray = True
        else:
            key = f"stray:{copy.name}@{copy.version}"
            builder.add(key, entry)
            # An installed version that differs from the locked one is used in its place, so it gets the same scope.
            for twin in known:
                twin.edges.append(Edge(key))
        if not known:
            strays[copy.name] = key
    for key in [key for key in graph if key in builder.closed] if strays else ():
        extra = builder.extra_names.get(key)
        for wanted in linker.requirements_of(graph[key], extra):
            if wanted.name in strays:
                builder.connect(key, strays[wanted.name], wanted)
    linker.follow()


def add_conda(builder: Builder, *, everything: bool) -> dict[str, str]:
    """Add conda's packages, and give the key of each. `everything` reports even those that nothing needs."""
    graph, conda = builder.graph, builder.environment.conda
    keys = _conda_entries(builder, everything=everything)
    for name, package in conda.items():
        # Python's edge to pip would make pip runtime. A shared environment's Python is not this component's.
        left_out = TOOLS if name == "python" else () if everything else ("python",)
        graph[keys[name]].edges += [Edge(keys[n]) for n in package.depends if n in keys and n not in left_out]
    return keys


def link_conda(builder: Builder, keys: dict[str, str], pins: dict[str, str], source: str, scope: Scope) -> None:
    """Add the edges from `source` to the conda packages that an `environment.yml` names."""
    graph, conda = builder.graph, builder.environment.conda
    for name, pin in pins.items():
        if name in conda and conda[name].fits(pin):
            key = keys[name]
        else:
            key = graph.wanted(name, None, graph[source].file)
            graph[key].remedy = builder.site.command(conda_command(graph[source].file))
        graph[key].stray = False
        graph[source].edges.append(Edge(key, "dev" if name in TOOLS else scope))


def conda_command(file: str) -> str:
    name = file.rpartition("/")[2]
    return "conda env update" + ("" if name == "environment.yml" else f" --file {shlex.quote(name)}")


def _conda_entries(builder: Builder, *, everything: bool) -> dict[str, str]:
    """Each package's key. One that installed a Python distribution is reported as that distribution."""
    graph, environment = builder.graph, builder.environment
    by_info = {copy.info: copy for copy in environment.own} if environment.conda else {}
    keys: dict[str, str] = {}
    for name, package in environment.conda.items():
        key = f"conda:{name}"
        if copy := next((by_info[info] for info in sorted(package.distributions) if info in by_info), None):
            key = next((k for k in builder.by_name.get(copy.name, ()) if graph[k].version == copy.version), key)
            graph.setdefault(key, Entry(copy.name, copy.version, copy.source, locked=False))
        else:
            graph[key] = Entry(package.name, package.version, package.source, stray=everything, unpublished=True)
            graph[key].locked = everything
        keys[name] = key
    return keys
