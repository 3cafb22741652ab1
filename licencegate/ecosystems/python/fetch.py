"""Recording a Python distribution, from the place that its package manager would take it from."""

import os
import posixpath
import re
import tempfile
import threading
from collections.abc import Hashable
from pathlib import Path

from licencegate.ecosystems.fetcher import Fetcher, Inspect
from licencegate.ecosystems.graph import Archive
from licencegate.ecosystems.interface import Site
from licencegate.ecosystems.python.archive import read_archive
from licencegate.ecosystems.python.pip_options import Sources
from licencegate.ecosystems.python.through_pip import NotListed, Pip, certificates_in, with_login
from licencegate.ecosystems.python.tool_sources import ToolSettings, expanded
from licencegate.ecosystems.python.wheels import preference
from licencegate.ecosystems.walk import Item
from licencegate.errors import GateError
from licencegate.evidence.records import Record
from licencegate.files.addresses import file_path
from licencegate.files.archives import open_archive
from licencegate.files.checksums import verified
from licencegate.files.download import Downloader, Trust, Unavailable
from licencegate.files.tree import resolve


class PythonFetcher(Fetcher):
    def __init__(self, downloader: Downloader, inspect: Inspect) -> None:
        super().__init__(downloader, inspect)
        self._lock = threading.Lock()
        self._own_pip: Pip | None = None

    def fetch(self, site: Site, item: Item, scratch: str) -> list[Record]:
        file = self._download(site, item, scratch)
        checksum = verified(file, item.checksums)
        tree = open_archive(site.disk.at(file, "its archive")).tree
        try:
            dossier, requires = read_archive(tree, item.name, item.version or "")
            return [self._record(Record("python", item.name, item.version or "", checksum, dossier, requires))]
        finally:
            tree.release()

    def source(self, site: Site, item: Item) -> Hashable:
        try:
            places = [self._places(site, item, sources) for sources in _named_sources(item)]
        except GateError:
            return site.folder
        return *map(tuple, places), *(archive.url for archive in _archives(item) if archive.url)

    def _download(self, site: Site, item: Item, scratch: str) -> str:
        archives, named = _archives(item), _named_sources(item)
        if address := next((found.url for found in archives if found.url), None):
            return self._from_address(site, item, address, scratch)
        if any(item.name in sources.elsewhere or sources.unread for sources in named):
            raise GateError("its source cannot be told: a constraint or a source that was not read may give it another")
        if item.checksums:
            named = sorted(named, key=lambda sources: not sources.names_a_place)[:1]
        files = [self._from_places(site, item, self._places(site, item, sources), scratch) for sources in named]
        if len({verified(file, ()) for file in files}) > 1:
            raise GateError("its lists name places that hold different files; pin it with --hash")
        return files[0]

    def _from_address(self, site: Site, item: Item, address: str, scratch: str) -> str:
        """If that fails, pip has the credentials and the mirror. But it is asked only for an index that is named."""
        environ = site.host.environ
        owner = next(entry for entry in item.entries.values() if any(one.url == address for one in entry.archives))
        sources = self._resolved(site, owner.index[0]) if owner.index else Sources()
        if sources.variables:
            address = expanded(address.replace("file:///${PROJECT_ROOT}/", ""), environ)
        address = with_login(address, [*sources.indexes, *self._settings(site).logins])
        trusted = [*sources.trusted_hosts, *environ.get("PIP_TRUSTED_HOST", "").split()]
        trusted += environ.get("UV_INSECURE_HOST", "").split()
        file = os.path.join(scratch, "archive")
        try:
            self._get(site, address, file, Trust(certificates_in(environ), tuple(trusted)))
            return file
        except Unavailable as error:
            failure = error
        try:
            if owner.locked and sources.indexes and item.checksums:
                return self._from_places(site, item, [sources], scratch)
            pip = self._pip(site)
            again = with_login(address, pip.setting("index-url", "extra-index-url")), pip.trust(sources)
            if again != (address, Trust(certificates_in(environ), tuple(trusted))):
                self._get(site, again[0], file, again[1])
                return file
        except Unavailable as error:
            raise Unavailable(f"{failure}; {error}") from error
        raise failure

    def _from_places(self, site: Site, item: Item, places: list[Sources], scratch: str) -> str:
        """A later place is asked only if the earlier ones say that they have no package of that name."""
        failure: Unavailable = Unavailable("its settings leave no index to take it from")
        pip = self._pip(site)
        for place in places:
            # With a checksum to hold it to, the user's mirror can stand in for the public index.
            if item.checksums and len(place.indexes) == 1 and place.indexes[0] and pip.is_public(place.indexes[0]):
                place = place._replace(indexes=())
            try:
                return pip.download(item, place, _archives(item), tempfile.mkdtemp(dir=scratch))
            except NotListed as error:
                failure = error
        raise failure

    def _places(self, site: Site, item: Item, sources: Sources) -> list[Sources]:
        if sources.indexes or sources.no_index or sources.find_links:
            return [self._resolved(site, sources)]
        places = self._settings(site).places(item.name)
        return [self._resolved(site, place._replace(trusted_hosts=sources.trusted_hosts)) for place in places]

    def _resolved(self, site: Site, sources: Sources) -> Sources:
        """With variables replaced, logins added, and paths made into addresses."""

        def place(written: str, file: str = "") -> str:
            written = expanded(written, site.host.environ) if sources.variables else written
            if not written or re.match(r"https?://", written, re.IGNORECASE):
                return with_login(written, self._settings(site).logins)
            # As in pip, a path is looked for beside the file that names it, and then in the project's folder.
            starts = (posixpath.dirname(file), site.folder) if file else (site.folder,)
            paths = [site.disk.absolute(resolve(start, file_path(written) or written)) for start in starts]
            return Path(next(filter(os.path.exists, paths), paths[0])).as_uri()

        return sources._replace(
            indexes=tuple(map(place, sources.indexes)),
            find_links=tuple((place(*found), "") for found in sources.find_links),
        )

    def _settings(self, site: Site) -> ToolSettings:
        with self._lock:
            if (ToolSettings, site.folder) not in site.shared:
                site.shared[ToolSettings, site.folder] = ToolSettings(site)
            settings: ToolSettings = site.shared[ToolSettings, site.folder]
            return settings

    def _pip(self, site: Site) -> Pip:
        with self._lock:
            self._own_pip = self._own_pip or Pip(self._downloader, site.host, os.path.dirname(site.downloads or ""))
            return self._own_pip


def _archives(item: Item) -> list[Archive]:
    return sorted((found for entry in item.entries.values() for found in entry.archives), key=preference)


def _named_sources(item: Item) -> list[Sources]:
    """Those of the entries in the item's widest scope. An entry that names none has the project's own."""
    entries = (entry for key, entry in item.entries.items() if item.scopes[key] == item.scope)
    return list(dict.fromkeys(sources for entry in entries for sources in entry.index)) or [Sources()]
