"""Reading a project's manifests: `pyproject.toml`, and `setup.cfg` or `setup.py` where that is all there is."""

from collections.abc import Iterable, Iterator
from typing import Any

from licencegate.ecosystems.interface import Site
from licencegate.ecosystems.python.names import python_name
from licencegate.ecosystems.python.project import Project
from licencegate.ecosystems.python.requirement import Requirement, from_table, named, parse_requirement, specifier_of
from licencegate.ecosystems.python.requirements_file import parse_line, read_requirements
from licencegate.ecosystems.python.setuptools_files import read_setup
from licencegate.files import globs
from licencegate.files.parsing import array, dig, shape_of, string, table
from licencegate.files.tree import join, resolve
from licencegate.licences.dossier import Declaration


def read_project(site: Site, folder: str) -> Project:
    listing = site.listing() if folder == site.folder else site.tree.listing(folder)
    name = listing.file("pyproject.toml")
    project = Project(folder, join(folder, name or "pyproject.toml"))
    data = site.toml(project.file) if name else {}
    with shape_of(project.file):
        _read_standard(site, project, data)
        _read_poetry(project, dig(data, "tool", "poetry"))
        _read_other_tools(site, project, dig(data, "tool"))
        _read_old_flit(project, dig(data, "tool", "flit", "metadata"))
    is_described = project.exists or "project" in data or "poetry" in dig(data, "tool")
    if (project.computed or not is_described) and (listing.file("setup.py") or listing.file("setup.cfg")):
        read_setup(site, project, listing)
    project.exists |= is_described or any(project.groups.values()) or bool(project.members)
    return project


def _listed(value: object) -> list[Requirement]:
    """PDM allows `-e` lines."""
    return [parse_line(line) if string(line).startswith("-") else parse_requirement(line) for line in array(value)]


def _read_standard(site: Site, project: Project, data: dict[str, Any]) -> None:
    own = dig(data, "project")
    project.name = named(own["name"]) if "name" in own else None
    project.version = string(own["version"]) if "version" in own else None
    project.pythons = string(own.get("requires-python", ""))
    project.requires = _listed(own.get("dependencies"))
    project.extras = {python_name(name): _listed(items) for name, items in dig(own, "optional-dependencies").items()}
    _add_groups(project, dig(data, "dependency-groups"))
    licence = own.get("license")
    written = licence.get("text") if isinstance(licence, dict) else licence
    if isinstance(licence, dict) and "file" in licence:
        written = f"SEE LICENSE IN {string(licence['file'])}"
    project.declarations = (
        *([Declaration("field", string(written), project.file)] if written else []),
        *(Declaration("classifier", c, project.file) for c in array(own.get("classifiers")) if c.startswith("License")),
    )
    _read_dynamic(site, project, dig(data, "tool"), array(own.get("dynamic")))


def _read_dynamic(site: Site, project: Project, tools: dict[str, Any], keys: list[str]) -> None:
    """Setuptools, and a plugin of Hatch, can take dependencies from requirements files."""
    setuptools = dig(tools, "setuptools", "dynamic")
    hatch = dig(tools, "hatch", "metadata", "hooks", "requirements_txt")
    files = dig(setuptools, "dependencies").get("file") or hatch.get("files") or hatch.get("filename")
    extras = {name: item["file"] for name, item in dig(setuptools, "optional-dependencies").items()}
    extras |= dig(hatch, "optional-dependencies")
    project.requires += _from_files(site, project, files)
    project.extras |= {python_name(name): list(_from_files(site, project, found)) for name, found in extras.items()}
    sources = {"dependencies": files, "optional-dependencies": extras}
    project.computed = {key for key, source in sources.items() if key in keys and not source}


def _from_files(site: Site, project: Project, files: object) -> Iterator[Requirement]:
    for name in [files] if isinstance(files, str) else array(files):
        yield from (line.requirement for line in read_requirements(site.tree, resolve(project.folder, name)))


def _add_groups(project: Project, groups: dict[str, Any]) -> None:
    for name, items in groups.items():
        included = [item for item in array(items) if isinstance(item, dict) and "include-group" in item]
        own = _listed([item for item in array(items) if item not in included])
        _add_group(project, name, own, [item["include-group"] for item in included])


def _add_group(project: Project, name: str, requirements: list[Requirement], includes: Iterable[object] = ()) -> None:
    project.groups.setdefault(python_name(name), []).extend(requirements)
    project.includes.setdefault(python_name(name), []).extend(map(named, includes))


def _tabled(dependencies: dict[str, Any]) -> list[Requirement]:
    return [found for name, value in dependencies.items() if name != "python" for found in from_table(name, value)]


def _read_poetry(project: Project, poetry: dict[str, Any]) -> None:
    if not poetry:
        return
    project.name = project.name or (named(poetry["name"]) if "name" in poetry else None)
    project.version = project.version or (string(poetry["version"]) if "version" in poetry else None)
    project.computed.clear()
    if "license" in poetry:
        project.declarations += (Declaration("field", string(poetry["license"]), project.file),)
    main = dig(poetry, "dependencies") | dig(poetry, "group", "main", "dependencies")
    project.pythons = project.pythons or specifier_of(main.get("python", "*"))
    _add_poetrys_main_group(project, main, dig(poetry, "extras"))
    _add_group(project, "dev", _tabled(dig(poetry, "dev-dependencies")))
    for name, group in dig(poetry, "group").items():
        if name != "main":
            _add_group(project, name, _tabled(dig(table(group), "dependencies")), array(group.get("include-groups")))


def _add_poetrys_main_group(project: Project, main: dict[str, Any], listed: dict[str, Any]) -> None:
    """`listed` has the names behind each extra."""
    optional = {python_name(name) for name, value in main.items() if isinstance(value, dict) and value.get("optional")}
    extras = {python_name(name): {r.name for r in _listed(items)} for name, items in listed.items()}
    standard: dict[str, list[tuple[list[Requirement], int]]] = {}
    for items in (project.requires, *project.extras.values()):
        for at, found in enumerate(items):
            standard.setdefault(found.name, []).append((items, at))
    for wanted in _tabled(main):
        # Beside `[project]` dependencies, Poetry's own table only adds details such as a path.
        if twins := standard.get(wanted.name):
            for items, at in twins:
                items[at] = items[at]._replace(url=items[at].url or wanted.url)
            continue
        behind = [name for name, names in extras.items() if wanted.name in names and wanted.name in optional]
        for name in behind:
            project.extras.setdefault(name, []).append(wanted)
        if not behind:
            project.requires.append(wanted)


def _read_old_flit(project: Project, flit: dict[str, Any]) -> None:
    if flit:
        project.exists, project.name = True, named(flit.get("dist-name") or flit["module"])
        project.requires += _listed(flit.get("requires"))
        project.extras |= {python_name(name): _listed(items) for name, items in dig(flit, "requires-extra").items()}


def _read_other_tools(site: Site, project: Project, tools: dict[str, Any]) -> None:
    uv, rye = dig(tools, "uv"), dig(tools, "rye")
    _add_group(project, "dev", [*_listed(uv.get("dev-dependencies")), *_listed(rye.get("dev-dependencies"))])
    project.has_pixi_table = "pixi" in tools
    _add_groups(project, dig(tools, "pdm", "dev-dependencies"))
    project.overridden = {found.name for found in _listed(uv.get("override-dependencies"))}
    project.overridden |= set(map(python_name, dig(tools, "pdm", "resolution", "overrides")))
    workspace = dig(uv, "workspace")
    patterns = [*map(string, array(workspace.get("members"))), *(f"!{p}" for p in array(workspace.get("exclude")))]
    folders = globs.expand(site.tree, project.folder, patterns)
    project.members = [f for f in folders if f != project.folder and site.tree.listing(f).file("pyproject.toml")]
    # A list of sources depends on the platform, and only a lockfile settles it.
    sources = {name: table(item) for name, item in dig(uv, "sources").items() if not isinstance(item, list)}
    paths = {python_name(name): string(item["path"]) for name, item in sources.items() if "path" in item}
    for items in (project.requires, *project.groups.values(), *project.extras.values()):
        items[:] = [found._replace(url=found.url or paths.get(found.name)) for found in items]
