"""What is installed in an environment without a lockfile or manifest that names it."""

from licencegate.ecosystems.graph import Edge, Entry
from licencegate.ecosystems.python.builder import Builder
from licencegate.ecosystems.python.linking import Linker
from licencegate.naming import same_python_version

_TOOLS = ("pip", "setuptools", "wheel", "uv", "licencegate")


def add_strays(builder: Builder, linker: Linker) -> None:
    """The walk makes each runtime, unless it is one of the environment's tools or only dev packages need it."""
    graph, environment = builder.graph, builder.environment
    strays: dict[str, str] = {}
    for copy in environment.own:
        known = [graph[key] for key in builder.by_name.get(copy.name, ())]
        if any(e.folder is not None or same_python_version(e.version or "", copy.version or "") for e in known):
            continue
        origin = environment.source_folders.get(copy)
        folder = builder.site.inside(origin) if origin else None
        entry = Entry(copy.name, copy.version, copy.source, stray=True, floor="dev" if copy.name in _TOOLS else None)
        if folder is not None and builder.site.tree.listing(folder).files:
            key = builder.project(folder, name=copy.name)
            graph[key].locked = graph[key].stray = True
        else:
            key = f"stray:{copy.name}@{copy.version}"
            builder.add(key, entry)
            # Another version of a locked package stands in for it, so it is needed as widely.
            for twin in known:
                twin.edges.append(Edge(key))
        if not known:
            strays[copy.name] = key
    for key, entry in list(graph.items()) if strays else ():
        if key in builder.closed and "[" not in key:
            for wanted in linker.requirements_of(entry, None):
                if wanted.name in strays:
                    builder.connect(key, strays[wanted.name], wanted._replace(extras=()))
    linker.follow()


def add_conda(builder: Builder, names: list[str], source: str | None, *, everything: bool) -> None:
    """Conda's packages. One that installed a Python distribution is reported as that distribution."""
    graph, environment = builder.graph, builder.environment
    by_info = {copy.info: copy for copy in environment.own} if environment.conda else {}
    keys: dict[str, str] = {}
    for name, package in environment.conda.items():
        copy = next((by_info[info] for info in sorted(package.distributions) if info in by_info), None)
        found = (
            [key for key in builder.by_name.get(copy.name, ()) if graph[key].version == copy.version] if copy else []
        )
        if found:
            keys[name] = found[0]
        elif copy:
            keys[name] = f"conda:{name}"
            graph[keys[name]] = Entry(copy.name, copy.version, copy.source, locked=False)
        else:
            keys[name] = f"conda:{name}"
            graph[keys[name]] = Entry(
                name, package.version, package.source, "conda", locked=everything, stray=everything
            )
    for name, package in environment.conda.items():
        # A shared environment's Python, and all that it needs, is not something that this component brings in.
        needed = [found for found in package.depends if found in keys and (everything or found != "python")]
        graph[keys[name]].edges += [Edge(keys[found]) for found in needed]
    for name in names if source else ():
        if name not in keys:
            keys[name] = graph.wanted(name, None, graph[source or ""].file)
            graph[keys[name]].remedy = builder.site.command("conda env update")
        graph[keys[name]].stray = False
        graph[source or ""].edges.append(Edge(keys[name], "dev" if name in _TOOLS else "runtime"))
