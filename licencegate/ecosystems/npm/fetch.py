"""Recording an npm package."""

import os
import re
from dataclasses import replace
from urllib.parse import quote, unquote, urlsplit

from licencegate.ecosystems.agreement import agreed
from licencegate.ecosystems.fetcher import Fetcher
from licencegate.ecosystems.graph import Entry, Graph
from licencegate.ecosystems.interface import Site
from licencegate.ecosystems.npm.copies import unpack
from licencegate.ecosystems.npm.lockfiles import read_lockfiles
from licencegate.ecosystems.npm.registries import Registries
from licencegate.ecosystems.npm.workspace import Workspace
from licencegate.ecosystems.npm.yarn_berry import CHECKSUM as YARN_CHECKSUM
from licencegate.ecosystems.walk import Item
from licencegate.errors import GateError
from licencegate.evidence.records import Record
from licencegate.files.archives import open_archive
from licencegate.files.checksums import verified
from licencegate.files.download import Unavailable, complaint, find_tool, origin
from licencegate.files.tree import join

# Anything else could be taken by npm for a path, a git address or an option.
_RELEASE = re.compile(r"(?:@\w[\w.-]*/)?\w[\w.-]*@\d+\.\d+\.\d+[\w.-]*")
_BY_NAME = "npm pack"
"""Among the addresses to try, it stands for asking npm."""


class NpmFetcher(Fetcher):
    def fetch(self, site: Site, item: Item, scratch: str) -> list[Record]:
        if not any(entry.locked for entry in item.entries.values()):
            above = self._once((Graph, site.folder), lambda: _locked_above(site))
            entries = {key: entry for key, entry in above.items() if entry.release == item.first.release}
            item = replace(item, entries=entries or item.entries)
        if any(entry.unpublished for entry in item.entries.values()):
            raise GateError("its workspace does not take it from a registry; install it instead")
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
        """One with no checksum may be bundled in another package's tarball, and then that copy ships."""
        return not item.checksums

    def _registry(self, registries: Registries, item: Item) -> str | None:
        entries = item.entries.values()
        lockfiles, aliases = (
            {one.file for one in entries if one.locked},
            {name for one in entries for name in one.index},
        )
        named, is_tied = registries.of(item.name, lockfiles, aliases)
        return self._flags.choice("npm", item.name, named, is_tied=is_tied) or agreed(named) or registries.public

    def _addresses(self, registries: Registries, item: Item) -> tuple[str | None, list[str | None]]:
        """Its registry, and the addresses to try."""
        locked = next((found.url for entry in item.entries.values() for found in entry.archives if found.url), None)
        try:
            registry = self._registry(registries, item)
        except GateError:
            if locked is None or (registries.is_mirrored(locked) and not item.checksums):
                raise
            return None, [locked]
        path = f"/{item.name}/-/" + quote(f"{item.name.rpartition('/')[2]}-{item.version}.tgz")
        is_usual = bool(locked and unquote(locked).endswith(unquote(path)))
        if locked is None or (is_usual and registries.is_mirrored(locked)):
            addresses = [registry and registry.rstrip("/") + path, _BY_NAME, locked]
        elif registry and item.checksums and origin(locked) == origin(registry):
            addresses = [locked, _BY_NAME]
        else:
            # Ask only the lockfile's registry. The user's may hold a stranger's package of the same name.
            registry = unquote(locked).removesuffix(unquote(path))
            addresses = [locked, _BY_NAME if is_usual and re.match(r"https?://[^@/]+(?:/|$)", registry) else None]
        return registry, addresses if _RELEASE.fullmatch(f"{item.name}@{item.version}") else [locked]

    def _download(self, site: Site, item: Item, scratch: str) -> str:
        """Straight from an address, which is quick. If that fails, npm has the credentials for the same registry."""
        npm = find_tool(site.host, "npm")
        registries = self._once(site.folder, lambda: self._read_settings(npm, site, scratch))
        registry, addresses = self._addresses(registries, item)
        failures = []
        for address in dict.fromkeys(addresses):
            try:
                # Other users of the machine could see a login among npm's arguments.
                if address == _BY_NAME and npm and registry and not urlsplit(registry).password:
                    return self._through_npm(npm, site, item, registry, scratch)
                if address and address != _BY_NAME:
                    self._get(site, address, file := os.path.join(scratch, "package.tgz"), registries.trust)
                    return file
            except Unavailable as error:
                failures.append(str(error))
        raise Unavailable("; ".join(failures) or "the lockfile has no address for it, and npm is not installed")

    def _through_npm(self, npm: str, site: Site, item: Item, registry: str, scratch: str) -> str:
        folder = os.path.join(scratch, "packed")
        os.mkdir(folder)
        options = ["--ignore-scripts", "--fetch-retries=0", f"--pack-destination={folder}", *_quiet(scratch)]
        scope = item.name.rpartition("/")[0]
        options.append(f"--{scope}:registry={registry}" if scope else f"--registry={registry}")
        command = [npm, "pack", *options, "--", f"{item.name}@{item.version}"]
        done = self._downloader.run(command, _with_npmrc(site), site.host.environ)
        if done.returncode or not os.listdir(folder):
            raise complaint("npm", done.stderr)
        return os.path.join(folder, os.listdir(folder)[0])

    def _read_settings(self, npm: str | None, site: Site, scratch: str) -> Registries:
        command = [npm or "", "config", "list", "--long", *_quiet(scratch)]
        return Registries(
            site, self._downloader.run(command, _with_npmrc(site), site.host.environ).stdout if npm else ""
        )


def _locked_above(site: Site) -> dict[str, Entry]:
    """For a member that is scanned alone, the lockfile of its workspace says where its packages come from."""
    own = site.disk.real(site.folder)
    for folder in site.upwards()[1:]:
        # A folder above may be anybody's, and need not be readable.
        try:
            workspace = Workspace(replace(site, folder=folder), graph := Graph())
        except GateError:
            continue
        if any(site.disk.real(member.folder or "") == own for _, member in graph.members()):
            read_lockfiles(workspace)
            return {key: entry for key, entry in graph.items() if entry.locked}
    return {}


def _with_npmrc(site: Site) -> str:
    """Where npm has to run to find the project's credentials."""
    folders = (folder for folder in site.upwards() if site.disk.head(join(folder, ".npmrc"), 1))
    return site.disk.absolute(next(folders, site.folder))


def _quiet(scratch: str) -> list[str]:
    return [f"--cache={os.path.join(scratch, 'cache')}", "--no-update-notifier", "--workspaces=false"]
