"""Which environment a Python component is installed in."""

import base64
import hashlib
import os
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from licencegate.ecosystems.interface import Site
from licencegate.ecosystems.python.environment import Environment
from licencegate.ecosystems.python.names import python_name
from licencegate.errors import GateError
from licencegate.files.parsing import dig, shape_of, text_of
from licencegate.files.tree import Tree, join


class _Place(NamedTuple):
    root: str
    label: str
    version: str | None = None


def locate(site: Site, project: str | None) -> tuple[Environment, bool]:
    """The environment, and whether it is the component's own. If not, other packages in it are not reported."""
    places = [_named(site.disk, site.python)] if site.python else _places(site, project)
    place = next(one for one in places if site.disk.is_folder(one.root))
    root = os.path.normpath(site.disk.absolute(place.root)).replace(os.sep, "/")
    if ("python", root) not in site.shared:
        site.shared["python", root] = Environment(site, root, place.label, place.version)
    inside = site.inside(root)
    is_within = inside is not None and f"{inside}/".startswith(f"{site.folder}/".lstrip("/"))
    return site.shared["python", root], bool(site.python) or is_within


def _named(tree: Tree, path: str) -> _Place:
    label = "the named Python environment"
    if tree.is_folder(path):
        return _Place(path, label)
    if os.path.basename(real := tree.real(path)) not in tree.listing(os.path.dirname(real)).files:
        raise GateError(f"the Python environment {path} does not exist")
    # An environment's interpreter is a link to the base one, so the link is followed only outside an environment.
    for interpreter in (path, real):
        folder = os.path.dirname(interpreter)
        root = os.path.dirname(folder) if os.path.basename(folder).lower() in ("bin", "scripts") else folder
        if "pyvenv.cfg" in tree.listing(root).files:
            return _Place(root, label)
    if not re.match(r"python|pypy", os.path.basename(interpreter), re.IGNORECASE):
        raise GateError(f"{path} is not an environment, a site-packages folder or a Python interpreter")
    version = re.search(r"\d\.\d+", os.path.basename(interpreter))
    return _Place(root, label, version[0] if version else None)


def _places(site: Site, project: str | None) -> Iterator[_Place]:
    host = site.host
    folder = os.path.normpath(site.disk.absolute(site.folder))
    yield from _within(folder)
    for variable in ("UV_PROJECT_ENVIRONMENT", "VIRTUAL_ENV", "CONDA_PREFIX"):
        if value := host.environ.get(variable):
            yield _Place(os.path.join(folder, value), f"${variable}")
    listing = site.disk.listing(site.folder)
    if listing.file("poetry.lock"):
        yield from _poetry(site, folder, project)
    if pipfile := listing.file("Pipfile"):
        yield from _pipenv(site, os.path.join(folder, pipfile))
    if listing.file("pdm.lock"):
        yield from _pdm(site, folder)
    above = site.folder
    while above:
        above = above.rpartition("/")[0]
        yield from _within(site.disk.absolute(above))
    yield _Place(host.python_prefix, "the interpreter that runs licencegate", host.python_version.rpartition(".")[0])


def _within(folder: str) -> Iterator[_Place]:
    return (_Place(os.path.join(folder, name), name) for name in (".venv", "venv"))


def _digest(text: str, size: int) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(os.fsencode(text)).digest()).decode()[:size]


def _safe(name: str) -> str:
    return re.sub(r'[ &$`!*@"()\[\]\\\r\n\t]', "_", name)[:42]


def _newest(site: Site, parent: str, prefix: str, label: str) -> Iterator[_Place]:
    names = [name for name in site.disk.listing(parent).folders if name.startswith(prefix)]
    for name in sorted(names, key=lambda name: list(map(int, re.findall(r"\d+", name[len(prefix) :]))), reverse=True):
        yield _Place(os.path.join(parent, name), label)


def _poetry(site: Site, folder: str, project: str | None) -> Iterator[_Place]:
    host, here = site.host, replace(site, tree=site.disk)
    config_folder = host.environ.get("POETRY_CONFIG_DIR") or os.path.join(host.config_home, "pypoetry")
    files = [here.toml(f"{folder}/poetry.toml"), here.toml(f"{config_folder}/config.toml")]
    default = os.path.join(host.cache_home, "pypoetry", *(["Cache"] if host.platform == "win32" else []))
    with shape_of("Poetry's configuration"):
        caches = [host.environ.get("POETRY_CACHE_DIR"), *(file.get("cache-dir") for file in files), default]
        paths = [host.environ.get("POETRY_VIRTUALENVS_PATH"), *(dig(file, "virtualenvs").get("path") for file in files)]
        parent = next(filter(None, paths), "{cache-dir}/virtualenvs").replace("{cache-dir}", next(filter(None, caches)))
        parent = os.path.join(folder, re.sub("^~", lambda _: host.home, parent))
        name = f"{_safe(python_name(project or 'non-package-mode'))}-{_digest(os.path.normcase(folder), 8)}"
        if chosen := dig(here.toml(f"{parent}/envs.toml"), name).get("minor"):
            yield _Place(os.path.join(parent, f"{name}-py{chosen}"), "Poetry's environment")
    yield from _newest(site, parent, f"{name}-py", "Poetry's environment")


def _pipenv(site: Site, pipfile: str) -> Iterator[_Place]:
    host = site.host
    default = os.path.join(host.folder("XDG_DATA_HOME", ".local", "share"), "virtualenvs")
    parent = host.environ.get("WORKON_HOME") or (
        os.path.join(host.home, ".virtualenvs") if host.platform == "win32" else default
    )
    folder = os.path.dirname(pipfile)
    label = "Pipenv's environment"
    written = (
        "" if site.disk.is_folder(f"{folder}/.venv") else text_of(site.disk.read(f"{folder}/.venv") or b"").strip()
    )
    if name := host.environ.get("PIPENV_CUSTOM_VENV_NAME") or written:
        yield _Place(os.path.join(folder if "/" in name else parent, name), label)
    yield from _newest(site, parent, f"{_safe(os.path.basename(folder))}-{_digest(pipfile, 8)}", label)


def _pdm(site: Site, folder: str) -> Iterator[_Place]:
    host = site.host
    label = "PDM's environment"
    interpreter = text_of(site.disk.read(join(site.folder, ".pdm-python")) or b"").strip()
    root = os.path.dirname(os.path.dirname(os.path.join(folder, interpreter)))
    if interpreter and "pyvenv.cfg" in site.disk.listing(root).files:
        yield _Place(root, label)
    for place in _newest(site, os.path.join(folder, "__pypackages__"), "", label):
        yield place._replace(root=os.path.join(place.root, "lib"))
    digest = hashlib.md5(os.fsencode(folder.replace(os.sep, "/")), usedforsecurity=False).digest()
    prefix = f"{os.path.basename(folder)}-{base64.urlsafe_b64encode(digest).decode()[:8]}-"
    data = os.path.join(host.data_home, "pdm", *(["pdm"] if host.platform == "win32" else []))
    yield from _newest(site, host.environ.get("PDM_VENV_LOCATION") or os.path.join(data, "venvs"), prefix, label)
