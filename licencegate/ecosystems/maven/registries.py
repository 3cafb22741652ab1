"""The repositories that a build and the user's settings name, behind their mirrors."""

import re
from collections.abc import Iterable, Mapping
from urllib.parse import quote, urlsplit

from licencegate.ecosystems.agreement import PUBLIC, NamedRegistry
from licencegate.ecosystems.interface import Site
from licencegate.ecosystems.maven.pom import read_pom
from licencegate.ecosystems.maven.settings import Settings
from licencegate.errors import GateError
from licencegate.files.archives import open_archive

Repository = Mapping[str, str]
"""Its `id` and `url`, and the `setting` that names it."""

CENTRAL = "central"
_LOCAL_HOSTS = ("localhost", "127.0.0.1")


def addresses(settings: Settings, repositories: Iterable[Repository]) -> dict[str, list[NamedRegistry]]:
    """For each repository's id, every address that it is given. That of the default one is PUBLIC."""
    found: dict[str, list[NamedRegistry]] = {}
    mirrors = settings.entries("mirrors")
    stated = list(repositories)
    for one in stated if any(one.get("id") == CENTRAL for one in stated) else [*stated, {"id": CENTRAL}]:
        matching = [mirror for mirror in mirrors if _is_mirror(mirror.get("mirrorOf", ""), one)]
        usable: list[Repository] = [
            {**mirror, "setting": "settings.xml"} for mirror in matching if mirror.get("blocked") != "true"
        ]
        if one.get("releases.enabled") != "false" and (usable or not matching):
            named = [_named(settings, place, "mirror" if usable else "repository") for place in usable or [one]]
            found.setdefault(one.get("id", ""), []).extend(named)
    return found


def _is_mirror(patterns: str, repository: Repository) -> bool:
    address = urlsplit(repository.get("url", "https:"))
    is_external = address.hostname not in _LOCAL_HOSTS and address.scheme != "file"
    fitting = {"*", repository.get("id"), *["external:*"] * is_external}
    fitting |= {"external:http:*"} if is_external and address.scheme == "http" else set()
    written = {pattern.strip() for pattern in patterns.split(",")}
    return f"!{repository.get('id')}" not in written and not written.isdisjoint(fitting)


def _named(settings: Settings, place: Repository, kind: str) -> NamedRegistry:
    if "setting" not in place:
        return NamedRegistry(PUBLIC, "Maven's default")
    address, setting = place.get("url", ""), f"the {kind} {place.get('id')} in {place['setting']}"
    if "${" in address or not address:
        return NamedRegistry(None, f"{setting}, whose address is not set")
    # A POM is anybody's to change, so a login is never sent to an address that only a POM gives.
    servers = settings.entries("servers") if place["setting"] == "settings.xml" else []
    server = next((one for one in servers if one.get("id") == place.get("id") and one.get("username")), None)
    if server and not re.search(r"\{.*\}", server.get("password", "")):
        login = ":".join(quote(server.get(key, ""), "") for key in ("username", "password"))
        address = address.replace("://", f"://{login}@", 1)
    return NamedRegistry(address, setting)


def default_address(site: Site, settings: Settings) -> str:
    """Each installation of Maven has it in the POM that all others inherit from."""
    library = site.disk.at(f"{settings.home}/lib")
    for name in library.listing().files if settings.home else ():
        if name.startswith(("maven-model-builder", "maven-impl")):
            content = (open_archive(library / name, ".class") / "org/apache/maven/model/pom-4.0.0.xml").read()
            for one in read_pom(content, name).section.repositories if content else ():
                return one["url"]
    raise GateError("no setting names its repository, and mvn is not here to name the default; use --registry")
