"""The POMs of one build that are source code: its modules, and their parents."""

from licencegate import limits
from licencegate.ecosystems.interface import Site
from licencegate.ecosystems.maven import versions
from licencegate.ecosystems.maven.models import Located, Model, Models
from licencegate.ecosystems.maven.pom import FILE, Coordinates, Pom, read_pom
from licencegate.ecosystems.maven.settings import folders_above
from licencegate.errors import GateError
from licencegate.files.tree import leads_out, resolve


class Reactor:
    def __init__(self, site: Site, models: Models) -> None:
        self._site = site
        self._models = models
        self._known: dict[Coordinates, Located] = {}
        self.absent: list[tuple[Model, str]] = []
        """Each module that is listed and has no POM, after the one that lists it."""
        models.parent_in_source = self._parent
        top = self._at(site.folder)
        if top is None:
            raise GateError(f"{resolve(site.folder, FILE)} is a link to a file that is not there")
        # A module that is scanned alone may depend on the others of its build.
        above = [found for folder in list(folders_above(site))[1:] if (found := self._aggregator(folder, top))]
        whole = self._modules(above[-1], []) if above else []
        self.modules = self._modules(top, self.absent)
        models.members = {model.coordinates: model for model in (*whole, *self.modules)}

    def _at(self, path: str) -> Located | None:
        """A module or a parent is named by its folder or by its file."""
        tree, cache = self._site.tree, self._site.shared.setdefault((Reactor, self._site.tree), {})
        if path not in cache:
            name = tree.listing(path).file(FILE)
            file = resolve(path, name) if name else path
            content = tree.read(file) if file else None
            cache[path] = None if content is None else Located(read_pom(content, file), resolve(file, ".."))
        found: Located | None = cache[path]
        return found

    def _aggregator(self, folder: str, module: Located) -> Located | None:
        """The POM in a folder above, if the module is among its own. Its faults are its own component's."""
        try:
            found = self._at(folder)
            return found if found and module.pom.source in self._listed(found) else None
        except GateError:
            return None

    def _listed(self, top: Located) -> dict[str, Located]:
        """By every profile, since a parent must be found before profiles can be told."""
        found = {top.pom.source: top}
        pending = [top]
        while pending:
            pom, folder = pending.pop()
            for name in (name for one in (pom.section, *(p.section for p in pom.profiles)) for name in one.modules):
                if (module := self._module(folder, name)) and module.pom.source not in found:
                    found[module.pom.source] = module
                    pending.append(module)
        return found

    def _module(self, folder: str | None, name: str) -> Located | None:
        path = resolve(folder or "", name)
        if path.count("/") > limits.NESTING:
            raise GateError(f"the modules below {path[:80]} are a cycle")
        # A path can leave the scanned folder and come back.
        return self._at(self._site.relative(resolve(self._site.disk.root, path)) if leads_out(path) else path)

    def _modules(self, top: Located, absent: list[tuple[Model, str]]) -> list[Model]:
        self._known |= {one.pom.coordinates: one for one in self._listed(top).values()}
        found = [self._models.build(top)]
        seen = {top.pom.source}
        for model in found:
            for name in map(model.expand, model.modules):
                if (module := self._module(model.folder, name)) is None:
                    absent.append((model, name))
                elif module.pom.source not in seen:
                    seen.add(module.pom.source)
                    found.append(self._models.build(module))
        return found

    def _parent(self, child: Located) -> Located | None:
        wanted = child.pom.parent
        path = child.pom.fields.get("parent.relativePath", "..")
        near = self._module(child.folder, path) if path and child.folder is not None else None
        if wanted and near and _is(near.pom, wanted):
            return near
        return self._known.get(wanted) if wanted else None


def _is(pom: Pom, wanted: Coordinates) -> bool:
    found = pom.coordinates
    is_version = wanted.version in (found.version, "") or versions.admits(wanted.version, found.version)
    return found[:2] == wanted[:2] and is_version
