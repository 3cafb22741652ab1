"""From the resolved modules of a build to one graph."""

from collections.abc import Iterator

from licencegate.ecosystems.graph import Edge, Entry, Graph, project_key
from licencegate.ecosystems.maven import versions
from licencegate.ecosystems.maven.models import Model
from licencegate.ecosystems.maven.pom import Coordinates, Dependency
from licencegate.ecosystems.maven.resolver import Node
from licencegate.model import Scope

Layered = tuple[Node, Scope]


def scope_of(node: Node) -> Scope:
    is_of_the_jdk = node.dependency.system_path.startswith("${java.home}")
    return "dev" if node.scope in ("test", "provided") or is_of_the_jdk else "runtime"


class Linker:
    """Each module has a tree of its own. Equal branches become one entry, so a large build stays small.

    Maven gives each package its scope, and the walk must arrive at the same. So a runtime entry leads only to runtime
    entries, and the way to a dev package leads through dev twins of the runtime packages above it.
    """

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._keys: dict[tuple[object, ...], str] = {}
        self.nodes: dict[str, Node] = {}
        """Of each entry that is a package."""

    def add(self, module: Model, root: Node, *, here: bool = True) -> None:
        """`here` is False for what only another JDK would bring in."""
        own, file = module.coordinates, module.pom.source
        member = self._graph.setdefault(
            project_key(file), Entry(own.name or file, own.version or None, file, "member", module.folder)
        )
        done: dict[Layered, str | None] = {}
        edges = [Edge(key, scope, here) for scope, key in self._starts(root, file, done)]
        member.edges = list(dict.fromkeys((*member.edges, *edges)))

    def add_absent(self, module: Model, wanted: Coordinates) -> None:
        """A parent or a BOM of the project's own. Without it nothing is known for sure."""
        key = self._entry(Node(Dependency(*wanted, type="pom"), None), "runtime", module.pom.source, ())
        self._graph[project_key(module.pom.source)].edges.append(Edge(key))

    def _starts(self, root: Node, file: str, done: dict[Layered, str | None]) -> Iterator[tuple[Scope, str]]:
        for node in root.children:
            if scope_of(node) == "runtime":
                yield "runtime", self._branch((node, "runtime"), file, done) or ""
        shipped = {node for node, _ in done}
        for node in root.children:
            if key := self._branch((node, "dev"), file, done):
                yield "dev", key
        # The project's management can give a package a wider scope than what needs it has.
        for node in [node for node, _ in done if node not in shipped and scope_of(node) == "runtime"]:
            if (node, "runtime") not in done:
                yield "runtime", self._branch((node, "runtime"), file, done) or ""

    def _branch(self, start: Layered, file: str, done: dict[Layered, str | None]) -> str | None:
        """Depth first, so that an entry is made after its children. An edge that closes a cycle is left out."""
        pending = [(start, False)]
        while pending:
            step, is_ready = pending.pop()
            node, layer = step
            below = [child for child in node.children if layer == "dev" or scope_of(child) == "runtime"]
            if not is_ready and step not in done:
                done[step] = None
                pending += [(step, True), *(((child, layer), False) for child in reversed(below))]
            elif is_ready:
                children = [key for child in below if (key := done[child, layer])]
                if scope_of(node) == layer:
                    shipped = (done.get((child, "runtime")) for child in below if layer == "dev")
                    done[step] = self._entry(node, layer, file, (*children, *filter(None, shipped)))
                elif children:
                    done[step] = self._entry(node, layer, file, tuple(children))
        return done[start]

    def _entry(self, node: Node, layer: Scope, file: str, children: tuple[str, ...]) -> str:
        wanted = node.dependency
        identity = (wanted.slot, wanted.version, wanted.system_path and file, node.fault, layer, children)
        if identity not in self._keys:
            key = self._keys[identity] = f"{len(self._keys)}"
            name = wanted.coordinates.name or "(no name)"
            version = None if "${" in wanted.version else versions.pinned(wanted.version) or wanted.version or None
            entry = Entry(name, version, file, edges=[Edge(child) for child in children])
            if node.model and node.model.folder is not None:
                entry.kind, entry.folder, entry.file = "local", node.model.folder, node.model.pom.source
            else:
                entry.unpublished = bool(wanted.system_path) or "${" in name or wanted.version.endswith("SNAPSHOT")
                self.nodes[key] = node
            self._graph[key] = entry
        return self._keys[identity]
