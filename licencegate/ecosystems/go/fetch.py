"""Recording a Go module. The user's `go` downloads it, into a temporary module cache."""

import json
import re

from licencegate.ecosystems.agreement import Flags
from licencegate.ecosystems.fetcher import Fetcher, Inspect
from licencegate.ecosystems.go.imports import Imports, is_remote
from licencegate.ecosystems.go.sources import UNREAD, open_module
from licencegate.ecosystems.go.survey import GoSurvey
from licencegate.ecosystems.interface import Site, Survey
from licencegate.ecosystems.walk import Item
from licencegate.errors import GateError
from licencegate.evidence.records import WHOLE, Record
from licencegate.files.disk import DiskTree
from licencegate.files.download import Downloader, Unavailable, complaint, find_tool
from licencegate.licences.dossier import Inspection

_RELEASE = re.compile(r"\w[\w.~/-]*@v\d[\w.+-]*")


class GoFetcher(Fetcher):
    """Downloads go into a temporary module cache.

    Records are made later, once it is known which folders are imported.
    """

    def __init__(self, downloader: Downloader, inspect: Inspect, flags: Flags) -> None:
        super().__init__(downloader, inspect, flags)
        self.checksums: dict[tuple[str, str | None], str] = {}
        """Of each module that was downloaded and verified."""
        self._folders: dict[tuple[str, str | None], set[str]] = {}
        self._shipped: dict[tuple[str, str | None], dict[str, Inspection]] = {}

    def fetch(self, site: Site, item: Item, scratch: str) -> list[Record]:
        go = find_tool(site.host, "go")
        if go is None or not _RELEASE.fullmatch(f"{item.name}@{item.version}"):
            raise Unavailable("its path or version is not a module's" if go else "go is not installed")
        environ = {
            **site.host.environ,
            "GOMODCACHE": site.downloads or scratch,
            "GOFLAGS": "-modcacherw",
            "GOTOOLCHAIN": "local",
            "GOWORK": "off",
            "GO111MODULE": "on",
            "GIT_TERMINAL_PROMPT": "0",
            # As in a build, go.sum is the authority where it has a line.
            **({"GOSUMDB": "off"} if item.checksums else {}),
        }
        done = self._downloader.run([go, "mod", "download", "-json", f"{item.name}@{item.version}"], scratch, environ)
        answer = json.loads(done.stdout) if done.stdout.startswith("{") else {}
        if "Sum" not in answer:
            raise complaint("go", answer.get("Error") or done.stderr)
        if item.checksums and answer["Sum"] not in item.checksums:
            raise GateError("what was downloaded does not have the checksum in go.sum")
        self.checksums[item.name, item.version] = answer["Sum"]
        return []

    def complete(self, survey: Survey, item: Item, earlier: Record | None) -> Record | None:
        """The module's record, covering the folders that any component imports and those recorded earlier."""
        release = item.name, item.version
        cache = DiskTree(survey.site.downloads or "")
        code = open_module(cache, item.name, item.version or "", "") if release in self.checksums else None
        if code is None:
            return None
        folders = self._folders.setdefault(release, set())
        folders.update(_looked_in(survey, item), ("" if f == "." else f for f in (earlier.imports if earlier else ())))
        imports = {folder or ".": _written(code.imports(folder), survey) for folder in folders}
        # Every licensed folder is recorded, so that a newly imported one never changes an existing entry's licences.
        dossier = code.dossier([*folders, *code.licensed_folders()])
        shipped = self._shipped.setdefault(release, {})
        for folder in (folder for folder in folders if (folder or WHOLE) not in shipped):
            shipped[folder or WHOLE] = self._inspect(code.dossier([folder]))
        checksum = self.checksums[release]
        return Record("go", item.name, item.version or "", checksum, dossier, imports=imports, shipped=dict(shipped))

    def is_outdated(self, record: Record, survey: Survey, item: Item) -> bool:
        """Whether more of the module's folders have been imported since it was recorded."""
        return any((folder or ".") not in record.imports for folder in _looked_in(survey, item))


def _written(imports: Imports | None, survey: Survey) -> tuple[str, ...] | None:
    if imports is None:
        return None
    paths = tuple(path for path in imports.paths if is_remote(path) or path in survey.graph)
    return paths if imports.understood else (*paths, UNREAD)


def _looked_in(survey: Survey, item: Item) -> set[str]:
    return survey.folders_looked_in(item) if isinstance(survey, GoSurvey) else set()
