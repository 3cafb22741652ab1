"""Recording a Python distribution, from the place that its lockfile names or that all settings agree on."""

import os
import tempfile
from collections.abc import Hashable, Sequence

from licencegate.ecosystems.agreement import PUBLIC, disagreement
from licencegate.ecosystems.fetcher import Fetcher
from licencegate.ecosystems.graph import PinnedFile
from licencegate.ecosystems.interface import Site
from licencegate.ecosystems.python.archive import read_archive
from licencegate.ecosystems.python.pip_options import PipSources
from licencegate.ecosystems.python.places import Index, Round, expanded, in_options, rounds
from licencegate.ecosystems.python.through_pip import NotListed, Pip
from licencegate.ecosystems.python.tool_sources import ToolSettings
from licencegate.ecosystems.python.wheels import preference
from licencegate.ecosystems.walk import Item
from licencegate.errors import GateError
from licencegate.evidence.records import Record
from licencegate.files.archives import open_archive
from licencegate.files.checksums import verified
from licencegate.files.download import Unavailable

_NOT_FOR_PIP = ("pyproject.toml", "pipfile", "pdm.lock")


class PythonFetcher(Fetcher):
    def fetch(self, site: Site, item: Item, scratch: str) -> list[Record]:
        if address := next((found.url for found in _archives(item) if found.url), None):
            file = self._from_address(site, item, address, scratch)
        else:
            file = self._from_rounds(site, item, self._rounds(site, item), scratch)
        checksum = verified(file, item.checksums)
        tree = open_archive(site.disk.at(file, "its archive")).tree
        try:
            dossier, requires = read_archive(tree, item.name, item.version or "")
            return [self._record(Record("python", item.name, item.version or "", checksum, dossier, requires))]
        finally:
            tree.release()

    def source(self, site: Site, item: Item) -> Hashable:
        try:
            return tuple(archive.url for archive in _archives(item) if archive.url) or _addresses(
                self._rounds(site, item)
            )
        except GateError:
            return site.folder

    def _from_address(self, site: Site, item: Item, address: str, scratch: str) -> str:
        """If that fails, pip has the mirror and the keyring. But it is asked only for an index that is locked."""
        owner = next(entry for entry in item.entries.values() if any(one.url == address for one in entry.archives))
        sources = owner.index[0] if owner.index else PipSources()
        if sources.variables:
            address = expanded(address.replace("file:///${PROJECT_ROOT}/", ""), site.host.environ)
        pip, places = self._pip(site, item), tuple(in_options(site, sources))
        try:
            self._get(site, pip.with_login(address, places), file := os.path.join(scratch, "archive"), pip.trust)
            return file
        except Unavailable as error:
            if not (owner.locked and sources.indexes and item.checksums):
                raise
            try:
                return self._from_rounds(site, item, self._rounds_by(site, item, sources), scratch)
            except Unavailable as again:
                raise Unavailable(f"{error}; {again}") from again

    def _from_rounds(self, site: Site, item: Item, found: list[Round], scratch: str) -> str:
        failure: Unavailable = Unavailable("its settings leave no index to take it from")
        for places in found:
            try:
                return self._pip(site, item).download(item, places, _archives(item), tempfile.mkdtemp(dir=scratch))
            except NotListed as error:
                failure = error
        raise failure

    def _rounds(self, site: Site, item: Item) -> list[Round]:
        """Lists can pin one version and name different places for it. A checksum tells which file they all mean."""
        named = _named_sources(item)
        if item.checksums:
            named = [sources for sources in named if sources.names_a_place] or named
        first, *others = (self._rounds_by(site, item, sources) for sources in named)
        if any(_addresses(other) != _addresses(first) for other in others):
            raise disagreement(index.named for found in (first, *others) for places in found for index in places)
        return first

    def _rounds_by(self, site: Site, item: Item, sources: PipSources) -> list[Round]:
        settings = self._settings(site)
        general = settings.general(item.name)
        mirrors = [index for index in general if index.tool == "pip" and index.role == "main"]
        # With a checksum to hold it to, the user's mirror can stand in for the public index.
        if item.checksums and sources.indexes and self._pip(site, item).is_public(sources.indexes[0]):
            sources = sources._replace(indexes=(PUBLIC, *sources.indexes[1:]))
        own = list(in_options(site, sources))
        if sources.indexes and not (sources.file or sources.unread):
            return [tuple(own)] if own else self._one_of(item, mirrors, is_tied=True) if mirrors else rounds([], [])
        tied = settings.tied(item.name)
        if item.name in sources.elsewhere or sources.unread:
            tied.append(Index(None, "a constraint or a source that was not read"))
        indexes = [*own, *_in_question(general, own, item, sources)]
        if tied or self._choice(item, indexes, is_tied=False):
            return self._one_of(item, tied or indexes, mirrors, is_tied=bool(tied))
        return rounds(indexes, mirrors, is_locked=bool(item.checksums))

    def _choice(self, item: Item, indexes: Sequence[Index], *, is_tied: bool) -> str | None:
        return self._flags.choice("python", item.name, [index.named for index in indexes], is_tied=is_tied)

    def _one_of(
        self, item: Item, indexes: Sequence[Index], mirrors: Sequence[Index] = (), *, is_tied: bool
    ) -> list[Round]:
        if chosen := self._choice(item, indexes, is_tied=is_tied):
            return [
                (Index(chosen, "--registry", is_flat=any(one.is_flat for one in indexes if one.address == chosen)),)
            ]
        return rounds([index._replace(role="main", tool="") for index in indexes], mirrors)

    def _settings(self, site: Site) -> ToolSettings:
        return self._once((ToolSettings, site.folder), lambda: ToolSettings(site))

    def _pip(self, site: Site, item: Item) -> Pip:
        settings = self._settings(site)
        hosts = tuple(host for entry in item.entries.values() for one in entry.index for host in one.trusted_hosts)
        return self._once((Pip, site.folder, hosts), lambda: Pip(self._downloader, site, settings, hosts))


def _in_question(general: list[Index], own: list[Index], item: Item, sources: PipSources) -> list[Index]:
    """pip's own indexes are out of the question where a list replaces them, or where another tool installs."""
    if any(index.role == "main" for index in own):
        return [index for index in general if index.tool != "pip" or index.is_flat]
    others = [index for index in general if index.tool != "pip"]
    is_anothers = not sources.file and item.first.file.lower().endswith(_NOT_FOR_PIP)
    is_shown = item.first.locked or any(index.file and not os.path.isabs(index.file) for index in others)
    return others if others and is_anothers and is_shown else general


def _archives(item: Item) -> list[PinnedFile]:
    return sorted((found for entry in item.entries.values() for found in entry.archives), key=preference)


def _addresses(found: list[Round]) -> Hashable:
    return tuple(frozenset(index.address or PUBLIC for index in places) for places in found)


def _named_sources(item: Item) -> list[PipSources]:
    """Those of the entries in the item's widest scope. An entry that names none has the project's own."""
    entries = (entry for key, entry in item.entries.items() if item.scopes[key] == item.scope)
    return list(dict.fromkeys(sources for entry in entries for sources in entry.index)) or [PipSources()]
