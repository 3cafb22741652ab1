"""Every place that the settings of pip, uv, Poetry, PDM and Pipenv name for a package."""

import configparser
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any, NamedTuple
from urllib.parse import quote, urlsplit

from licencegate.ecosystems.agreement import PUBLIC
from licencegate.ecosystems.interface import Site
from licencegate.ecosystems.python.names import python_name
from licencegate.ecosystems.python.pip_options import braced
from licencegate.ecosystems.python.places import NOWHERE, Index, Role, located
from licencegate.errors import GateError
from licencegate.files.download import find_tool
from licencegate.files.parsing import array, dig, shape_of, string, table, text_of
from licencegate.files.tree import join

_PIP_KEYS: dict[str, Role] = {"index-url": "main", "pypi-url": "main", "extra-index-url": "extra", "find-links": "flat"}
_UV_KEYS: dict[str, Role] = {
    **dict.fromkeys(("index-url", "default-index"), "main"),
    **dict.fromkeys(("index", "extra-index-url"), "first"),
    "find-links": "flat",
}


class _Row(NamedTuple):
    place: Index
    name: str = ""
    """By which a dependency can ask for it."""
    only: Sequence[str] = ()
    """Patterns of the packages that it is tied to."""
    never: Sequence[str] = ()


class ToolSettings:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._environ = site.host.environ
        self._rows: list[_Row] = []
        self._chosen: dict[str, list[tuple[str | None, str]]] = {}
        """For a package, the name of each index that it is tied to, and the file. None is a source that is no index."""
        self._logins: list[str] = []
        self.pip: dict[str, list[str]] = {}
        """The values that pip's variables and files give each of its options."""
        self._read_pip()
        self._read_uv()
        self._read_pdm()
        with shape_of(file := join(site.folder, "pyproject.toml")):
            self._read_poetry(dig(site.toml(file), "tool", "poetry"), file)
        with shape_of(file := join(site.folder, "Pipfile")):
            self._read_pipfile(site.toml(file), file)

    def tied(self, package: str) -> list[Index]:
        """The indexes that a setting gives to this package by its name."""
        found = [row.place for row in self._rows if any(fnmatchcase(package, one) for one in row.only)]
        for name, file in self._chosen.get(package, ()):
            unknown = Index(None, f"{file}, which takes it from somewhere other than a known index")
            found += [row.place for row in self._rows if name and row.name.lower() == name.lower()] or [unknown]
        return found

    def general(self, package: str) -> list[Index]:
        rows = (row for row in self._rows if not any(fnmatchcase(package, one) for one in row.never))
        return [row.place for row in rows if row.place.role != "explicit"]

    @property
    def logins(self) -> list[str]:
        """The addresses of its indexes, with the credentials that the tools would find for them."""
        return [*self._logins, *(row.place.address for row in self._rows if row.place.address)]

    def _add(self, tool: str, role: Role, place: object, key: str, file: str = "", **more: Any) -> None:
        setting = f"{key} in {file}" if file else key
        is_flat = more.pop("is_flat", False) or role == "flat"
        index = Index(string(place), setting, tool, role, is_flat, file)
        self._rows.append(_Row(located(self._site, index, file, variables=tool in ("pdm", "pipenv")), **more))

    def _add_login(self, prefix: str, item: dict[str, Any]) -> None:
        stem = prefix + re.sub(r"[^A-Z0-9]", "_", item.get("name", "").upper())
        login = [self._environ.get(f"{stem}_{part}", "") for part in ("USERNAME", "PASSWORD")]
        if any(login) and "url" in item:
            parts = urlsplit(item["url"])
            written = ":".join(quote(part, safe="") for part in (login[0] or "__token__", login[1]))
            self._logins.append(f"{parts.scheme}://{written}@{parts.netloc.rpartition('@')[2]}")

    def _users_files(self, tool: str, name: str) -> list[str]:
        """The user's and the system's, and the one that `TOOL_CONFIG_FILE` names, from here or from the project."""
        host, named = self._site.host, self._environ.get(f"{tool.upper()}_CONFIG_FILE")
        if named == os.devnull:
            return []
        shared = [*self._environ.get("XDG_CONFIG_DIRS", "").split(os.pathsep), self._environ.get("PROGRAMDATA")]
        homes = [host.config_home, host.data_home, host.folder("XDG_CONFIG_HOME", ".config"), *shared]
        folders = [f"{home}/{tool}" for home in (*homes, "/etc/xdg", "/etc", "/Library/Application Support") if home]
        files = [f"{folder}/{name}" for folder in folders]
        files += [f"{host.home}/.pip/{name}", f"{host.home}/pip/pip.ini", f"/etc/{name}"] if tool == "pip" else []
        files += [os.path.join(at, named) for at in (os.getcwd(), self._site.disk.absolute(self._site.folder)) if named]
        return list(dict.fromkeys(map(os.path.abspath, files)))

    def _environments(self) -> Iterator[str]:
        """pip reads the settings of the environment that it runs in, activated or not."""
        site = self._site
        for folder in site.upwards():
            inner = site.disk.listing(folder).folders if folder == site.folder else (".venv", "venv")
            yield from (join(folder, name) for name in inner if site.disk.head(join(folder, f"{name}/pyvenv.cfg"), 1))
        yield from filter(None, map(self._environ.get, ("VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT", "CONDA_PREFIX")))
        yield site.host.python_prefix
        for program in filter(None, (site.python, find_tool(site.host, "pip", "pip3"))):
            yield re.sub(
                r"[/\\](?:bin|scripts|lib(?:64)?[/\\](?:python[^/]*/)?site-packages)([/\\][^/\\]*)?$", "", program
            )

    def _read_pip(self) -> None:
        rows = [
            (name[4:], value, name, "") for name, value in self._environ.items() if name.startswith("PIP_") and value
        ]
        name = "pip.ini" if self._site.host.platform == "win32" else "pip.conf"
        files = self._users_files("pip", name)
        for file in dict.fromkeys([*files, *(f"{folder}/{name}" for folder in self._environments() if files)]):
            parser = configparser.RawConfigParser(strict=False)
            try:
                parser.read_string(text_of(self._site.disk.read(file) or b""))
            except configparser.Error:
                raise GateError(f"pip's settings in {file} cannot be read") from None
            sections = (section for section in ("global", "install", "download") if section in parser)
            rows += [(key, value, f"[{one}] {key}", file) for one in sections for key, value in parser.items(one)]
        for written, value, label, file in rows:
            key = written.lower().replace("_", "-").removeprefix("--")
            self.pip.setdefault(key, []).extend(value.split() if key == "trusted-host" else [value])
            if key == "no-index" and value.lower() in ("1", "true", "yes", "on"):
                self._add("pip", "main", NOWHERE, label, file)
            for place in value.split() if key in _PIP_KEYS else ():
                self._add("pip", _PIP_KEYS[key], place, label, file)

    def _read_uv(self) -> None:
        site, variables = self._site, {}
        documents = [(file, site.toml(file)) for file in self._users_files("uv", "uv.toml")]
        for folder in site.upwards():
            with shape_of(file := join(folder, "pyproject.toml")):
                documents += [(file, dig(site.toml(file), "tool", "uv"))]
                documents += [(own := join(folder, "uv.toml"), site.toml(own))]
        for file, uv in list(documents):
            with shape_of(file):
                documents.append((file, dig(uv, "pip")))
                for name, written in dig(uv, "sources").items():
                    options = written if isinstance(written, list) else [written]
                    self._chosen.setdefault(python_name(name), []).extend((one.get("index"), file) for one in options)
        for key in (*_UV_KEYS, "index-strategy"):
            if value := self._environ.get(_uv_variable(key)):
                variables[key] = value.split("," if key == "find-links" else None)
        documents.append(("", variables))
        asks_all = any("unsafe" in str(uv.get("index-strategy")) for _, uv in documents)
        for file, uv in documents:
            with shape_of(file):
                self._read_uv_table(uv, file, first="extra" if asks_all else "first")

    def _read_uv_table(self, uv: dict[str, Any], file: str, first: Role) -> None:
        if uv.get("no-index"):
            self._add("uv", "main", NOWHERE, "no-index", file)
        for key, usual in _UV_KEYS.items():
            for item in [uv[key]] if isinstance(uv.get(key), str) else array(uv.get(key)):
                if isinstance(item, str):
                    found = re.fullmatch(r"([\w.-]+)=(.+)", item)
                    item = {"name": found[1], "url": found[2]} if found else {"url": item}
                role = "explicit" if item.get("explicit") else "main" if item.get("default") else usual
                about = {"name": item.get("name", ""), "is_flat": item.get("format") == "flat"}
                label = key if file else _uv_variable(key)
                self._add("uv", first if role == "first" else role, item["url"], label, file, **about)
                self._add_login("UV_INDEX_", item)
                if item.get("explicit") and item.get("default"):
                    self._add("uv", "main", NOWHERE, label, file)

    def _read_poetry(self, poetry: dict[str, Any], file: str) -> None:
        for item in map(table, array(poetry.get("source"))):
            priority = item.get("priority", "secondary" if item.get("secondary") else "primary")
            role: Role = "explicit" if priority == "explicit" else "extra"
            label = f"the source {item['name']}"
            if priority in ("primary", "default"):
                role = "first"
                self._add("poetry", "main", NOWHERE, label, file)
            self._add("poetry", role, item.get("url", PUBLIC), label, file, name=item["name"])
            self._add_login("POETRY_HTTP_BASIC_", item)
        groups = (dig(table(group), "dependencies") for group in dig(poetry, "group").values())
        for listed in (dig(poetry, "dependencies"), dig(poetry, "dev-dependencies"), *groups):
            self._choose(listed, "source", file)

    def _read_pdm(self) -> None:
        site = self._site
        items = [({"name": "pypi", "url": url}, "") for url in [self._environ.get("PDM_PYPI_URL")] if url]
        own = (join(site.folder, name) for name in ("pdm.toml", ".pdm.toml"))
        for file in (*own, *self._users_files("pdm", "config.toml")):
            with shape_of(file):
                stored = dig(site.toml(file), "pypi")
                tables = {"pypi": stored, **{name: item for name, item in stored.items() if isinstance(item, dict)}}
                items += [({**item, "name": name}, file) for name, item in tables.items() if "url" in item]
        with shape_of(file := join(site.folder, "pyproject.toml")):
            for item in map(table, array(dig(site.toml(file), "tool", "pdm").get("source"))):
                # A source can leave its address to PDM's own settings, and its patterns hold for every address.
                items = [({**item, **one} if one["name"] == item["name"] else one, at) for one, at in items]
                items += [(item, file)] if "url" in item else []
        for item, file in items:
            with shape_of(file):
                self._add_pdm_source(item, file)

    def _add_pdm_source(self, item: dict[str, Any], file: str) -> None:
        only, never = (list(map(python_name, array(item.get(f"{key}_packages")))) for key in ("include", "exclude"))
        label = f"the source {item['name']}" if file else "PDM_PYPI_URL"
        role: Role = "main" if item["name"] == "pypi" else "extra"
        self._add(
            "pdm", role, item["url"], label, file, only=only, never=never, is_flat=item.get("type") == "find_links"
        )

    def _read_pipfile(self, pipfile: dict[str, Any], file: str) -> None:
        """Pipenv takes a package from the first source, unless the package names another."""
        for at, item in enumerate(map(table, array(pipfile.get("source")))):
            role: Role = "explicit" if at else "main"
            self._add("pipenv", role, braced(item["url"]), "[[source]]", file, name=item.get("name", ""))
        for listed in pipfile.values():
            self._choose(listed if isinstance(listed, dict) else {}, "index", file)

    def _choose(self, dependencies: Mapping[str, Any], key: str, file: str) -> None:
        for name, value in dependencies.items():
            for one in value if isinstance(value, list) else [value]:
                if isinstance(one, dict) and key in one:
                    self._chosen.setdefault(python_name(name), []).append((string(one[key]), file))


def _uv_variable(key: str) -> str:
    return "UV_" + key.upper().replace("-", "_")
