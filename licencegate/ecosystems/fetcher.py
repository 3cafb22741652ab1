"""What `fetch` asks of an ecosystem."""

import os
import re
import shutil
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

from licencegate.ecosystems.agreement import Flags
from licencegate.ecosystems.interface import Site, Survey
from licencegate.ecosystems.walk import Item
from licencegate.evidence.holders import every_copyright
from licencegate.evidence.records import WHOLE, Record
from licencegate.files.addresses import file_path
from licencegate.files.download import SYSTEM_TRUST, Downloader, Trust, Unavailable
from licencegate.files.tree import leads_out, resolve
from licencegate.licences.dossier import Dossier, Inspection

Inspect = Callable[[Dossier], Inspection]
Kept = TypeVar("Kept")


class Fetcher(ABC):
    """One serves a whole run, on several threads at once."""

    def __init__(self, downloader: Downloader, inspect: Inspect, flags: Flags) -> None:
        self._downloader = downloader
        self._inspect = inspect
        self._flags = flags
        self._kept: dict[Hashable, Any] = {}
        self._lock = threading.RLock()

    @abstractmethod
    def fetch(self, site: Site, item: Item, scratch: str) -> list[Record]:
        """Download a package into the empty folder `scratch`, and record it and any package inside it."""

    def downloads(self, survey: Survey, items: Sequence[Item]) -> Sequence[Item]:
        """What there is to record for these packages of a survey, where that is not one entry for each."""
        return items

    def source(self, site: Site, item: Item) -> Hashable:
        """Equal for two items of one name and version only if both are downloaded from the same place."""
        return tuple((entry.index, *(one.url for one in entry.archives)) for entry in item.entries.values())

    def can_wait(self, item: Item) -> bool:
        """Whether to fetch the others first, because one of them may bring this package with it."""
        return False

    def complete(self, survey: Survey, item: Item, earlier: Record | None) -> Record | None:
        """A record that can be made only after surveying again with the downloads in place."""
        return None

    def is_outdated(self, record: Record, survey: Survey, item: Item) -> bool:
        return False

    def _once(self, key: Hashable, make: Callable[[], Kept]) -> Kept:
        """For what several downloads share, such as a folder's settings."""
        with self._lock:
            if key not in self._kept:
                self._kept[key] = make()
            kept: Kept = self._kept[key]
            return kept

    def _record(self, record: Record) -> Record:
        """Inspects the files of the record's dossier. Call it while their archive is still there."""
        dossier, found = record.dossier, self._inspect(record.dossier)
        about = dossier.about._replace(copyrights=every_copyright(dossier, found.bundled))
        return record._replace(dossier=dossier._replace(about=about), shipped={WHOLE: found})

    def _get(self, site: Site, address: str, target: str, trust: Trust = SYSTEM_TRUST) -> None:
        """`address` is HTTP, or the path of an archive in the repository."""
        if re.match(r"https?://", address, re.IGNORECASE):
            return self._downloader.get(address, target, trust)
        path = resolve(site.folder, file_path(address) or address)
        path = site.relative(path) if os.path.isabs(path) else path
        if "://" in address.removeprefix("file://") or leads_out(path) or not site.disk.head(path, 1):
            raise Unavailable("its archive is neither at an HTTP address nor in the repository")
        shutil.copyfile(site.disk.absolute(path), target)
        return None
