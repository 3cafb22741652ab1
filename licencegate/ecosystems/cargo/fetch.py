"""Recording a crate. Its address comes from its registry's index, which Cargo's configuration or `cargo` names."""

import glob
import json
import os
import re
import tempfile
from typing import NamedTuple

from licencegate.ecosystems.agreement import agreed
from licencegate.ecosystems.cargo.config import DEFAULT, Config, is_default
from licencegate.ecosystems.cargo.crate import open_crate
from licencegate.ecosystems.cargo.recording import manifest_of, requires_of
from licencegate.ecosystems.cargo.sources import index_path
from licencegate.ecosystems.fetcher import Fetcher
from licencegate.ecosystems.graph import Entry
from licencegate.ecosystems.interface import Site, Survey
from licencegate.ecosystems.walk import Item
from licencegate.errors import GateError
from licencegate.evidence.records import Record
from licencegate.files.archives import open_archive
from licencegate.files.checksums import verified
from licencegate.files.disk import DiskTree
from licencegate.files.download import Unavailable, complaint, find_tool
from licencegate.files.parsing import load_json

_USERS_FILES = ("credentials.toml", "credentials", "config.toml", "config")


class _Registry(NamedTuple):
    config: Config
    address: str | None
    """Of its index. None for the default registry, which only `cargo` knows the way to."""
    home: str
    """A temporary CARGO_HOME."""


class CargoFetcher(Fetcher):
    def fetch(self, site: Site, item: Item, scratch: str) -> list[Record]:
        by_source = {entry.index[0]: entry for entry in item.entries.values()}
        return [self._one(site, source, entry, scratch) for source, entry in by_source.items()]

    def _one(self, site: Site, source: str, entry: Entry, scratch: str) -> Record:
        name, version = entry.name, entry.version or ""
        file = self._download(site, source, entry, os.path.join(scratch, "download"))
        checksum = verified(file, filter(None, (archive.checksum for archive in entry.archives)))
        tree = open_archive(site.disk.at(file, "its archive")).tree
        if not (crate := open_crate(tree, f"{name}-{version}", name, version)):
            raise GateError("its archive does not hold that version")
        record = Record("cargo", name, version, checksum, crate.dossier(), requires_of(crate.manifest.outline))
        return self._record(record._replace(manifest=manifest_of(crate)))

    def is_outdated(self, record: Record, survey: Survey, item: Item) -> bool:
        return not record.manifest

    def _download(self, site: Site, source: str, entry: Entry, target: str) -> str:
        """Straight from its address, which is quick. If that fails, `cargo` has the credentials."""
        config = self._once(site.folder, lambda: Config(site))
        mirrors = config.mirrors(source)
        chosen = (
            (self._flags.choice("cargo", entry.name, mirrors, is_tied=True) or agreed(mirrors)) if mirrors else None
        )
        index = chosen or (None if is_default(source) else source.removeprefix("registry+"))
        scratch = os.path.dirname(site.downloads or target)
        registry = self._once((config, index), lambda: _Registry(config, index, tempfile.mkdtemp(dir=scratch)))
        template = self._once(registry, lambda: self._template(site, registry, entry, target))
        failure = None
        try:
            if template:
                self._get(site, _address(template, entry), target)
                return target
        except Unavailable as error:
            failure = error
        try:
            return self._through_cargo(site, registry, entry)
        except Unavailable as error:
            raise Unavailable(f"{failure}; {error}" if failure else str(error)) from error

    def _template(self, site: Site, registry: _Registry, entry: Entry, target: str) -> str | None:
        """The `dl` key of the index's `config.json`, which `cargo` keeps even if it finds no crate."""
        try:
            if registry.address and re.match(r"sparse\+https?://", registry.address):
                self._get(site, f"{registry.address.removeprefix('sparse+').rstrip('/')}/config.json", target)
                return _template_in(target)
            self._through_cargo(site, registry, entry)
        except GateError:
            pass
        kept = glob.glob(f"{glob.escape(registry.home)}/registry/index/*/config.json")
        return _template_in(kept[0]) if kept else None

    def _through_cargo(self, site: Site, registry: _Registry, entry: Entry) -> str:
        """It runs outside the repository, whose settings could name programs, and is told only of its registries."""
        if not (cargo := find_tool(site.host, "cargo")):
            raise Unavailable("cargo is not installed")
        config = registry.config
        settings = [f"registries.{json.dumps(name)}.index={json.dumps(at)}" for name, at in config.registries.items()]
        settings += filter(os.path.isfile, (os.path.join(config.home, name) for name in _USERS_FILES))
        where = f"--index={registry.address}" if registry.address else f"--registry={DEFAULT}"
        command = [cargo, *(f"--config={one}" for one in settings), "info", where, f"{entry.name}@{entry.version}"]
        environ = {**site.host.environ, "CARGO_HOME": registry.home, "GIT_TERMINAL_PROMPT": "0"}
        done = self._downloader.run(command, registry.home, environ)
        found = glob.glob(f"{glob.escape(registry.home)}/registry/cache/*/{entry.name}-{entry.version}.crate")
        if not found:
            raise complaint("cargo", done.stderr)
        return found[0]


def _template_in(file: str) -> str | None:
    template = load_json(DiskTree("").read(file) or b"", "its registry's config.json").get("dl")
    return template if isinstance(template, str) else None


def _address(template: str, entry: Entry) -> str:
    checksum = next((archive.checksum for archive in entry.archives if archive.checksum), "")
    fields = {
        "{crate}": entry.name,
        "{version}": entry.version or "",
        "{prefix}": index_path(entry.name),
        "{lowerprefix}": index_path(entry.name.lower()),
        "{sha256-checksum}": checksum.removeprefix("sha256:"),
    }
    if not any(field in template for field in fields):
        template = f"{template.rstrip('/')}/{{crate}}/{{version}}/download"
    return re.sub(r"\{[\w-]+\}", lambda field: fields.get(field[0], field[0]), template)
