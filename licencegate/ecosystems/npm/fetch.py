"""Recording an npm package."""

import os
import re
import threading
from urllib.parse import quote, unquote

from licencegate.ecosystems.fetcher import Fetcher, Inspect
from licencegate.ecosystems.interface import Site
from licencegate.ecosystems.npm.copies import unpack
from licencegate.ecosystems.npm.registries import Registries
from licencegate.ecosystems.npm.yarn_berry import CHECKSUM as YARN_CHECKSUM
from licencegate.ecosystems.walk import Item
from licencegate.errors import GateError
from licencegate.evidence.records import Record
from licencegate.files.archives import open_archive
from licencegate.files.checksums import verified
from licencegate.files.download import Downloader, Unavailable, complaint, find_tool, origin

# Anything else could be taken by npm for a path, a git address or an option.
_RELEASE = re.compile(r"(?:@\w[\w.-]*/)?\w[\w.-]*@\d+\.\d+\.\d+[\w.-]*")
_BY_NAME = "npm pack"
"""Among the addresses to try, it stands for asking npm."""


class NpmFetcher(Fetcher):
    def __init__(self, downloader: Downloader, inspect: Inspect) -> None:
        super().__init__(downloader, inspect)
        self._by_folder: dict[str, Registries] = {}
        self._lock = threading.Lock()

    def fetch(self, site: Site, item: Item, scratch: str) -> list[Record]:
        file = self._download(site, item, scratch)
        own = sorted(checksum for checksum in item.checksums if checksum.startswith(YARN_CHECKSUM))
        checksum = verified(file, item.checksums.difference(own))
        checksum = own[0] if len(own) == len(item.checksums) > 0 else checksum
        top = open_archive(site.disk.at(file, "its tarball"))
        tops = top.listing().folders
        copies = unpack((top / tops[0]).called(""), item.name) if tops else []
        if not copies or copies[0].version != item.version:
            raise GateError("its tarball does not hold that version")
        inner = [copy for copy in copies[1:] if copy.version]
        bundled = tuple(sorted({f"{copy.name}@{copy.version}" for copy in inner}))
        records = [
            Record("npm", item.name, item.version or "", checksum, copies[0].dossier(), bundled),
            *(Record("npm", copy.name, copy.version or "", checksum, copy.dossier()) for copy in inner),
        ]
        return list(map(self._record, records))

    def can_wait(self, item: Item) -> bool:
        """With no checksum it may come in another's tarball, and then that copy is the one that ships."""
        return not item.checksums

    def _download(self, site: Site, item: Item, scratch: str) -> str:
        """Straight from an address, which is quick. If that fails, npm has the credentials for the same registry."""
        locked = next((found.url for entry in item.entries.values() for found in entry.archives if found.url), None)
        registries = self._registries(site, scratch)
        try:
            registry = registries.of(item.name, [entry.file for entry in item.entries.values() if entry.locked])
        except GateError:
            if locked is None or registries.is_mirrored(locked):
                raise
            registry = None
        path = f"/{item.name}/-/" + quote(f"{item.name.rpartition('/')[2]}-{item.version}.tgz")
        is_usual = bool(locked and unquote(locked).endswith(unquote(path)))
        if locked is None or (is_usual and registries.is_mirrored(locked)):
            addresses = [registry and registry.rstrip("/") + path, _BY_NAME, locked]
        elif registry and item.checksums and origin(locked) == origin(registry):
            addresses = [locked, _BY_NAME]
        else:
            # The lockfile's own registry, and never the user's, where a stranger may hold the same name.
            registry = unquote(locked).removesuffix(unquote(path))
            addresses = [locked, _BY_NAME if is_usual and re.match(r"https?://[^@/]+(?:/|$)", registry) else None]
        failures = []
        is_release = _RELEASE.fullmatch(f"{item.name}@{item.version}")
        npm = find_tool(site.host, "npm")
        for address in dict.fromkeys(addresses if is_release else [locked]):
            try:
                if address == _BY_NAME and npm:
                    return self._through_npm(npm, site, item, registry, scratch)
                if address and address != _BY_NAME:
                    self._get(site, address, file := os.path.join(scratch, "package.tgz"), registries.trust)
                    return file
            except Unavailable as error:
                failures.append(str(error))
        raise Unavailable("; ".join(failures) or "the lockfile has no address for it, and npm is not installed")

    def _through_npm(self, npm: str, site: Site, item: Item, registry: str | None, scratch: str) -> str:
        folder = os.path.join(scratch, "packed")
        os.mkdir(folder)
        options = ["--ignore-scripts", "--fetch-retries=0", f"--pack-destination={folder}", *_quiet(scratch)]
        if registry:
            scope = item.name.rpartition("/")[0]
            options.append(f"--{scope}:registry={registry}" if scope else f"--registry={registry}")
        command = [npm, "pack", *options, "--", f"{item.name}@{item.version}"]
        done = self._downloader.run(command, site.disk.absolute(site.folder), site.host.environ)
        if done.returncode or not os.listdir(folder):
            raise complaint("npm", done.stderr)
        return os.path.join(folder, os.listdir(folder)[0])

    def _registries(self, site: Site, scratch: str) -> Registries:
        with self._lock:
            if site.folder not in self._by_folder:
                listed = ""
                if npm := find_tool(site.host, "npm"):
                    command = [npm, "config", "list", "--long", *_quiet(scratch)]
                    listed = self._downloader.run(command, site.disk.absolute(site.folder), site.host.environ).stdout
                self._by_folder[site.folder] = Registries(site, listed)
            return self._by_folder[site.folder]


def _quiet(scratch: str) -> list[str]:
    return [f"--cache={os.path.join(scratch, 'cache')}", "--no-update-notifier", "--workspaces=false"]
