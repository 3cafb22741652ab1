"""Every registry that the settings of npm, pnpm, Yarn and Bun name for a package."""

import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from licencegate.ecosystems.agreement import PUBLIC, NamedRegistry
from licencegate.ecosystems.interface import Site
from licencegate.files.download import Trust
from licencegate.files.parsing import array, dig, load_yaml, shape_of, string, table, text_of
from licencegate.files.tree import join

Route = tuple[str, NamedRegistry]
"""What a setting is for, and its registry. That is a scope (`@acme`), pnpm's name for a registry, or `_ANY`."""
_ANY = "@"
_NPMRC = re.compile(r"""^\s*["']?(?:(@[^:\s]+):)?registry["']?[ \t=]+["']?([^\s"']+)""", re.MULTILINE | re.IGNORECASE)
_VARIABLE = re.compile(r"\$\{(\w+)\??(:)?(?:-([^}]*))?\}")
_ENV_FILE = re.compile(r"""^\s*(?:export\s+)?(\w+)\s*[=:]\s*["'`]?([^\s"'`]*)""", re.MULTILINE)


class Registries:
    def __init__(self, site: Site, npm_settings: str) -> None:
        """`npm_settings` is what `npm config list --long` prints."""
        self._site = site
        rows = re.findall(r"^(; )?(\S+) = \"?(.*?)\"?(?: ; overridden by .*)?$", npm_settings, re.MULTILINE)
        self._npm = {name: value for is_overridden, name, value in rows if not is_overridden}
        self._npmrcs = re.findall(r'^; "(?:builtin|global|user)" config from (.*)', npm_settings, re.MULTILINE)
        # npm lists its own defaults first.
        self.public: str | None = next((value for _, name, value in rows if name == "registry"), None)

    @property
    def trust(self) -> Trust:
        named = self._npm.get("cafile", "null")
        return Trust(self._site.host.environ.get("NODE_EXTRA_CA_CERTS") if named == "null" else named)

    def is_mirrored(self, address: str) -> bool:
        """Whether npm would go to the configured registry in place of this locked address."""
        rule, host = self._npm.get("replace-registry-host"), urlsplit(address).hostname
        is_public = host == urlsplit(self.public or "").hostname
        return host is not None and (rule in ("always", host) or (rule == "npmjs" and is_public))

    def of(self, name: str, lockfiles: Collection[str], aliases: Collection[str]) -> tuple[list[NamedRegistry], bool]:
        """Also says whether they are the package's own: those of its scope, or those that pnpm has `aliases` for."""
        routes = self._routes({file.rpartition("/")[2].lower() for file in lockfiles})
        keys = aliases or [name.rpartition("/")[0]]
        if own := [named for key, named in routes if key in keys]:
            return own, True
        if aliases:
            return [NamedRegistry(None, f'the prefix "{min(aliases)}:", which no setting defines')], True
        return [named for key, named in routes if key == _ANY], False

    def _routes(self, lockfiles: set[str]) -> list[Route]:
        """With no lockfile, any of the managers may be the one in use."""
        routes = list(self._of_npm)
        if not lockfiles or "pnpm-lock.yaml" in lockfiles:
            routes += self._of_pnpm
        if not lockfiles or "bun.lock" in lockfiles:
            routes += self._of_bun
        # Yarn 2 and later read none of npm's settings.
        if lockfiles == {"yarn.lock"} and self._of_yarn:
            return [*self._of_yarn, *([] if _ANY in dict(self._of_yarn) else routes)]
        return [*routes, *(self._of_yarn if not lockfiles or "yarn.lock" in lockfiles else ())]

    def _upwards(self, name: str) -> list[str]:
        files = (join(folder, name) for folder in self._site.upwards())
        return list(dict.fromkeys((*files, self._site.relative(os.path.join(self._site.host.home, name)))))

    def _text(self, file: str) -> str:
        is_off = self._site.disk.real(file) == os.devnull
        return "" if is_off else text_of(self._site.disk.read(file) or b"")

    def _variables(self, pattern: str) -> Iterator[tuple[str, str]]:
        """The tools differ on letter case, and on `-` and `_`, so every spelling counts."""
        found = ((name, value) for name, value in self._site.host.environ.items() if value)
        return ((name, value) for name, value in found if re.fullmatch(pattern.replace("_", "[-_]*"), name, re.I))

    def _named(self, written: object, setting: str, files: Sequence[Mapping[str, str]] = ()) -> NamedRegistry:
        """`${NAME}` and `${NAME:-fallback}` are replaced. `files` may define variables too."""
        address = string(written)
        for found in _VARIABLE.finditer(address):
            name, colon, fallback = found.groups()
            values = {
                one[name] for one in (self._site.host.environ, *files) if name in one and (one[name] or not colon)
            }
            if len(values) > 1 or not (values or fallback is not None):
                return NamedRegistry(
                    None, f"{setting}, whose variable {name} {'has two values' if values else 'is not set'}"
                )
            address = address.replace(found[0], min(values, default=fallback))
        is_address = re.match(r"https?://", address) and "${" not in address
        return (
            NamedRegistry(address, setting)
            if is_address
            else NamedRegistry(None, f"{setting}, which is no HTTP address")
        )

    def _in_npmrcs(self, files: Sequence[str], tool: str) -> Iterator[Route]:
        for name, value in self._variables(rf"{tool}_config_(?:@[^:]+:)?registry"):
            # npm reads an underscore in a scope as a dash, and pnpm does not.
            scope = "".join(re.findall(r"@[^:]+", name.lower())) or _ANY
            yield from ((key, self._named(value, name)) for key in {scope, scope.replace("_", "-")})
        for file in dict.fromkeys(map(self._site.relative, map(self._site.disk.absolute, files))):
            for scope, value in _NPMRC.findall(self._text(file)):
                yield scope or _ANY, self._named(value, f"{scope}:registry in {file}".lstrip(":"))

    @cached_property
    def _of_npm(self) -> list[Route]:
        named = [os.path.abspath(file) for _, file in self._variables("p?npm_config_(?:user|global)config")]
        return list(self._in_npmrcs([*self._upwards(".npmrc"), *named, *self._npmrcs], "npm"))

    @cached_property
    def _of_pnpm(self) -> list[Route]:
        host = self._site.host
        usual = (host.config_home, host.folder("XDG_CONFIG_HOME", ".config"), f"{host.home}/Library/Preferences")
        homes = [host.environ.get("PNPM_CONFIG_HOME"), f"{host.data_home}/pnpm/config", *(f"{at}/pnpm" for at in usual)]
        folders = list(dict.fromkeys(filter(None, homes)))
        files = [*self._upwards("pnpm-workspace.yaml"), *(f"{folder}/config.yaml" for folder in folders)]
        documents = [(file, self._text(file)) for file in files]
        for key in ("registries", "named_registries", "_auth", "npmrc_auth_file"):
            documents += [(name, f"{key}: {value}") for name, value in self._variables(f"pnpm_config_{key}")]
        routes, npmrcs = [], [f"{folder}/{name}" for folder in folders for name in ("rc", "auth.ini")]
        for file, settings in ((name, one) for name, text in documents for one in load_yaml(text.encode(), name)):
            settings = {re.sub("[-_]", "", key).lower(): value for key, value in settings.items()}
            with shape_of(file):
                routes += [(key, self._named(at, f"{name} in {file}")) for key, at, name in _pnpms_routes(settings)]
                npmrcs += [string(settings["npmrcauthfile"])] if "npmrcauthfile" in settings else []
        return [*routes, *self._in_npmrcs(npmrcs, "pnpm")]

    @cached_property
    def _of_bun(self) -> list[Route]:
        routes = [(_ANY, self._named(value, name)) for name, value in self._variables("bun_config_registry")]
        own = f"{self._site.host.folder('XDG_CONFIG_HOME', '.config')}/.bunfig.toml"
        for file in (*self._upwards("bunfig.toml"), *self._upwards(".bunfig.toml"), own):
            with shape_of(file):
                install = dig(self._site.toml(file), "install")
                for scope, value in (("", install.get("registry")), *dig(install, "scopes").items()):
                    if address := value.get("url") if isinstance(value, dict) else value:
                        braced = re.sub(r"\$(\w+)", r"${\1}", address)
                        routes.append((f"@{scope.lstrip('@')}", self._named(braced, f"[install] in {file}")))
        return routes

    @cached_property
    def _of_yarn(self) -> list[Route]:
        names = {".yarnrc.yml", *(value for _, value in self._variables("yarn_rc_filename"))}
        files = [file for name in sorted(names) for file in self._upwards(name)]
        documents = [(file, one) for file in files for one in load_yaml(self._text(file).encode(), file)]
        env_files = self._upwards(".env.yarn")
        for _, listed in self._variables("yarn_inject_environment_files"):
            env_files += [join(self._site.folder, name) for name in listed.split(",")]
        for file, settings in documents:
            listed = _unwrapped(settings.get("injectEnvironmentFiles"))
            with shape_of(file):
                names_there = listed.split(",") if isinstance(listed, str) else array(listed)
                env_files += [os.path.join(os.path.dirname(file), name) for name in names_there]
        defined = [dict(_ENV_FILE.findall(self._text(file.rstrip("?")))) for file in env_files]
        routes = [(_ANY, self._named(at, name, defined)) for name, at in self._variables("yarn_npm_registry_server")]
        for file, settings in documents:
            with shape_of(file):
                found = _yarns_servers(settings).items()
                routes += [(key, self._named(at, f"npmRegistryServer in {file}", defined)) for key, at in found if at]
        routes += [(_ANY, self._named(at, name)) for name, at in self._variables("yarn_registry")]
        return [*routes, *_after_resets(documents, routes), *self._in_npmrcs(self._upwards(".yarnrc"), "yarn")]


def _pnpms_routes(settings: dict[str, Any]) -> Iterator[tuple[str, object, str]]:
    """Each with the name of its setting. `registries` is keyed either by scope or by address."""
    if settings.get("registry"):
        yield _ANY, settings["registry"], "registry"
    for key, value in settings.items():
        if key.startswith("@") and key.endswith(":registry"):
            yield key.partition(":")[0], value, key
    for key, value in dig(settings, "registries").items():
        if "://" not in key and "${" not in key:
            yield _ANY if key == "default" else key, value, "registries"
        elif (entry := table(value)).get("ecosystem", "npm") == "npm":
            yield from ((one, key, "registries") for one in (*array(entry.get("scopes")), entry.get("prefix")) if one)
    yield from ((alias, address, "namedRegistries") for alias, address in dig(settings, "namedregistries").items())
    yield from ((scope, at, "_auth") for at, scopes in dig(settings, "auth").items() for scope in table(scopes))


def _unwrapped(value: Any) -> Any:
    """Yarn lets any value be written as `{onConflict: ..., value: ...}`."""
    return value.get("value", value) if isinstance(value, dict) and "onConflict" in value else value


def _yarns_servers(settings: dict[str, Any]) -> dict[str, object]:
    scopes = {f"@{key}": value for key, value in table(_unwrapped(settings.get("npmScopes"))).items()}
    scopes.pop("@onConflict", None)
    tables = {_ANY: settings, **scopes}
    return {key: _unwrapped(table(_unwrapped(value)).get("npmRegistryServer")) for key, value in tables.items()}


def _after_resets(documents: list[tuple[str, dict[str, Any]]], routes: list[Route]) -> Iterator[Route]:
    """`onConflict` can drop what other files say of a package. It then has the general registry, or the public one."""
    for file, settings in documents:
        if "onConflict" in settings or "'onConflict'" in str(settings.get("npmScopes")):
            own = {key for key, address in _yarns_servers(settings).items() if address}
            fallback = [named for key, named in routes if key == _ANY] or [
                NamedRegistry(PUBLIC, f"onConflict in {file}")
            ]
            yield from ((key, named) for key in dict(routes).keys() - own - {_ANY} for named in fallback)
            if "onConflict" in settings and _ANY not in own:
                yield _ANY, NamedRegistry(PUBLIC, f"onConflict in {file}")
