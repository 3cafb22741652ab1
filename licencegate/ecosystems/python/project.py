"""A Python project's own manifests: `pyproject.toml`, and `setup.cfg` or `setup.py` where that is all there is."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from licencegate.dossier import Declaration
from licencegate.ecosystems.interface import Site
from licencegate.ecosystems.python.requirement import Requirement, from_table, parse_requirement
from licencegate.ecosystems.python.requirements_file import parse_line, read_requirements
from licencegate.files import globs
from licencegate.files.parsing import array, dig, shape_of, string
from licencegate.files.tree import join, resolve
from licencegate.naming import python_name


@dataclass(slots=True)
class Project:
    folder: str
    file: str
    name: str | None = None
    version: str | None = None
    exists: bool = False
    """A `pyproject.toml` that only configures tools describes no project."""
    requires: list[Requirement] = field(default_factory=list)
    extras: dict[str, list[Requirement]] = field(default_factory=dict)
    dev: list[Requirement] = field(default_factory=list)
    groups: set[str] = field(default_factory=set)
    members: list[str] = field(default_factory=list)
    overridden: set[str] = field(default_factory=set)
    declarations: tuple[Declaration, ...] = ()
    is_computed: bool = False
    """Code works out its dependencies, so only an installed copy of it knows them."""


def read_project(site: Site, folder: str) -> Project:
    listing = site.tree.listing(folder)
    name = listing.file("pyproject.toml")
    project = Project(folder, join(folder, name or "pyproject.toml"))
    data = site.toml(project.file) if name else {}
    with shape_of(project.file):
        _read_standard(site, project, data)
        _read_poetry(project, dig(data, "tool", "poetry"))
        _read_other_tools(site, project, dig(data, "tool"))
    is_described = "project" in data or "poetry" in dig(data, "tool")
    if (project.is_computed or not is_described) and (listing.file("setup.py") or listing.file("setup.cfg")):
        from licencegate.ecosystems.python.setuptools_files import read_setup

        read_setup(site, project, listing)
    project.exists |= is_described or bool(project.dev or project.members)
    return project


def _listed(value: object) -> list[Requirement]:
    """PDM allows `-e` lines, and a group may include another, which is read in its own turn."""
    lines = (item for item in array(value) if not isinstance(item, dict))
    return [parse_line(string(line)) if line.startswith("-") else parse_requirement(line) for line in lines]


def _read_standard(site: Site, project: Project, data: dict[str, Any]) -> None:
    table = dig(data, "project")
    project.name = python_name(table["name"]) if "name" in table else None
    project.version = string(table["version"]) if "version" in table else None
    project.requires = _listed(table.get("dependencies"))
    project.extras = {python_name(name): _listed(items) for name, items in dig(table, "optional-dependencies").items()}
    _add_groups(project, dig(data, "dependency-groups"))
    licence = table.get("license")
    written = licence.get("text") if isinstance(licence, dict) else licence
    project.declarations = (
        *([Declaration("field", string(written), project.file)] if written else []),
        *(
            Declaration("classifier", c, project.file)
            for c in array(table.get("classifiers"))
            if c.startswith("License")
        ),
    )
    dynamic = dig(data, "tool", "setuptools", "dynamic")
    hook = dig(data, "tool", "hatch", "metadata", "hooks", "requirements_txt")
    files = dig(dynamic, "dependencies").get("file") or hook.get("files") or hook.get("filename")
    project.requires += _from_files(site, project, files)
    for name, item in dig(dynamic, "optional-dependencies").items():
        project.extras[python_name(name)] = list(_from_files(site, project, item["file"]))
    project.is_computed = "dependencies" in array(table.get("dynamic")) and not files


def _from_files(site: Site, project: Project, files: object) -> Iterator[Requirement]:
    for name in [files] if isinstance(files, str) else array(files):
        yield from (line.requirement for line in read_requirements(site.tree, resolve(project.folder, name)))


def _add_groups(project: Project, groups: dict[str, Any]) -> None:
    for name, items in groups.items():
        project.groups.add(python_name(name))
        project.dev += _listed(items)


def _tabled(dependencies: dict[str, Any]) -> list[Requirement]:
    return [found for name, value in dependencies.items() if name != "python" for found in from_table(name, value)]


def _read_poetry(project: Project, poetry: dict[str, Any]) -> None:
    if not poetry:
        return
    project.name = project.name or (python_name(poetry["name"]) if "name" in poetry else None)
    project.version = project.version or poetry.get("version")
    project.is_computed = False
    if "license" in poetry:
        project.declarations += (Declaration("field", string(poetry["license"]), project.file),)
    main = dig(poetry, "dependencies") | dig(poetry, "group", "main", "dependencies")
    optional = {python_name(name) for name, value in main.items() if isinstance(value, dict) and value.get("optional")}
    extras = {python_name(name): {r.name for r in _listed(items)} for name, items in dig(poetry, "extras").items()}
    standard = [(items, at) for items in (project.requires, *project.extras.values()) for at in range(len(items))]
    for wanted in _tabled(main):
        # Beside `[project]` dependencies, Poetry's own table only adds details such as a path.
        if twins := [(items, at) for items, at in standard if items[at].name == wanted.name]:
            for items, at in twins:
                items[at] = items[at]._replace(url=items[at].url or wanted.url)
            continue
        behind = [name for name, names in extras.items() if wanted.name in names and wanted.name in optional]
        for name in behind:
            project.extras.setdefault(name, []).append(wanted)
        if not behind:
            project.requires.append(wanted)
    project.dev += _tabled(dig(poetry, "dev-dependencies"))
    for name in dig(poetry, "group"):
        if name != "main":
            project.dev += _tabled(dig(poetry, "group", name, "dependencies"))


def _read_other_tools(site: Site, project: Project, tools: dict[str, Any]) -> None:
    uv = dig(tools, "uv")
    project.dev += _listed(uv.get("dev-dependencies"))
    _add_groups(project, dig(tools, "pdm", "dev-dependencies"))
    project.overridden = {found.name for found in _listed(uv.get("override-dependencies"))}
    project.overridden |= set(map(python_name, dig(tools, "pdm", "resolution", "overrides")))
    workspace = dig(uv, "workspace")
    patterns = [*map(string, array(workspace.get("members"))), *(f"!{p}" for p in array(workspace.get("exclude")))]
    folders = globs.expand(site.tree, project.folder, patterns, skip=("node_modules",))
    project.members = [f for f in folders if f != project.folder and site.tree.listing(f).file("pyproject.toml")]
    paths = {python_name(name): item.get("path") for name, item in dig(uv, "sources").items() if isinstance(item, dict)}
    for items in (project.requires, project.dev, *project.extras.values()):
        items[:] = [found._replace(url=found.url or paths.get(found.name)) for found in items]
