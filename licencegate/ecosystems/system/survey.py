"""An image's system packages, and the files that they own."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from urllib.parse import quote, urlencode

from licencegate import limits
from licencegate.ecosystems.ecosystem import purl
from licencegate.ecosystems.graph import Entry
from licencegate.ecosystems.interface import Site, Survey
from licencegate.ecosystems.system import apk, dpkg, licences
from licencegate.ecosystems.system.packages import SystemPackage
from licencegate.ecosystems.system.toolchains import of_a_language, toolchains
from licencegate.ecosystems.walk import Item
from licencegate.errors import GateError
from licencegate.evidence.about import about
from licencegate.evidence.shipped.sections import is_program
from licencegate.files.parsing import text_of
from licencegate.files.tree import Tree, join
from licencegate.licences.dossier import Declaration, Document, Dossier, Part
from licencegate.licences.expression import Expression, all_of


def _read_rpm(tree: Tree, file: str) -> Iterable[SystemPackage]:
    from licencegate.ecosystems.system import rpm

    return rpm.read(tree, file)


_RPM = "(?:var/lib|usr/lib/sysimage|usr/share)/rpm"
_READERS: dict[str, Callable[[Tree, str], Iterable[SystemPackage]] | str] = {
    r"var/lib/dpkg/(?:status|status\.d/(?!.*\.md5sums$)[^/]+)": dpkg.read,
    r"(?:usr/)?lib/apk/db/installed": apk.read,
    rf"{_RPM}/rpmdb\.sqlite": _read_rpm,
    rf"{_RPM}/Packages(?:\.db)?": "of rpm's databases, only the SQLite one is read",
    r"var/lib/pacman/local/ALPM_DB_VERSION": "pacman's database is not read",
    r"nix/var/nix/db/db\.sqlite": "Nix's database is not read",
}
"""For each database, its reader, or else why there is none."""
_FIRST_LINES = 500
_DATABASE = re.compile("|".join(f"({pattern})" for pattern in _READERS))
_STATE = re.compile(r"var/(?:lib/(?:dpkg|apt|ucf|rpm|dnf)|cache/(?:apt|apk|dnf|yum|debconf))/|(?:usr/)?lib/apk/")
"""What the package managers keep of their own."""
_DISTRIBUTIONS = (
    "bin/",
    "sbin/",
    "lib/",
    "lib64/",
    "etc/",
    *(f"usr/{name}" for name in ("bin", "sbin", "lib", "share", "include")),
)
"""The folders that belong to a system's packages, for where no database says which files do."""


class SystemSurvey(Survey):
    """Links are followed as they are in `site.disk`, since `site.tree` may hold only what a layer deleted."""

    def __init__(self, site: Site) -> None:
        super().__init__(site)
        assert site.rest
        self._reading_of = site.rest.reading_of
        self._real = cache(site.disk.real)
        self._packages: dict[str, SystemPackage] = {}
        self._concluded = cache(self._conclude)
        lines = text_of(site.disk.head("etc/os-release", 1 << 16) or site.disk.head("usr/lib/os-release", 1 << 16))
        self._release = dict(re.findall(r"""(?m)^(\w+)=["']?([^"'\s]*)""", lines))
        paths = site.rest.files()
        for match in filter(None, map(_DATABASE.fullmatch, paths)):
            self._read(match[0], list(_READERS.values())[(match.lastindex or 1) - 1])
        self.held.update(self._found(dpkg.diverted(site.tree)))
        # A script or a setting that was edited is still the package's. A program that was replaced is another.
        self.held.difference_update(path for path in site.tree.rewritten(self.places) if is_program(site.tree.at(path)))
        for package in toolchains(site.tree, paths, self.held):
            self._add(package)
        self.held.update(filter(_STATE.match, paths), of_a_language(site.tree, paths, site.disk))
        if self.unread:
            self.vendored.update(_DISTRIBUTIONS)
        elif self._release and not self.places:
            self.unread.append(("etc/os-release", "it shows a system, and no database lists that system's packages"))
        self.is_component = bool(self.graph)
        texts = (
            one.content for package in self._packages.values() if package.kind == "deb" for one in self._texts(package)
        )
        site.rest.prepare(text for text in texts if b"Format:" not in text[:_FIRST_LINES])

    def _read(self, file: str, reader: Callable[[Tree, str], Iterable[SystemPackage]] | str) -> None:
        try:
            packages = [] if isinstance(reader, str) else list(reader(self.site.tree, file))
        except GateError as error:
            self.unread.append((file, f"the package database cannot be read: {error}"))
            return
        if not packages:
            self.unread.append((file, reader if isinstance(reader, str) else "the package database lists nothing"))
        self.places.append(file)
        for package in packages:
            self._add(package)

    def _found(self, paths: Iterable[str]) -> Iterator[str]:
        return (join(self._real(folder), name) for folder, _, name in (path.rpartition("/") for path in paths))

    def _add(self, package: SystemPackage) -> None:
        files = list(self._found(package.files))
        self.held.update(files)
        # Its layer is told by one of its own files, since every layer that installs anything writes the database again.
        tree, listed = self.site.tree, files if package.record in self.places else ()
        own = (path for path in listed if tree.layer_of(path) is not None and tree.target(path) is None)
        file = next(own, package.record)
        key = f"{package.record}:{package.name}:{package.version}:{package.machine}"
        self.graph[key] = Entry(package.name, package.version, file, floor="system", source_package=package.source)
        self._packages[key] = package

    def purl(self, item: Item) -> str:
        package = self._packages[next(iter(item.entries))]
        if not package.source and package.kind == "generic":
            return purl(package.kind, package.name, package.version)
        system, version = self._release.get("ID", "unknown").lower(), package.version or ""
        epoch, _, rest = version.rpartition(":") if package.kind == "rpm" else ("", "", version)
        release = "-".join(filter(None, (system, self._release.get("VERSION_ID"))))
        qualifiers = {"arch": package.machine, "distro": release, "epoch": epoch}
        written = urlencode(
            {key: value for key, value in qualifiers.items() if value}, quote_via=quote, errors="replace"
        )
        return f"{purl(package.kind, f'{system}/{package.name}', rest)}?{written}"

    def evidence(self, item: Item) -> list[Dossier]:
        """Its licence is settled here, since the usual rules would take a source package's every file for its own."""
        package = self._packages[next(iter(item.entries))]
        documents = self._texts(package)
        texts = tuple(one.content for one in documents)
        source = documents[0].source if documents and not package.licence else package.record
        licence, others = self._concluded(package.kind, package.licence, texts)
        declared = Declaration("reviewed", str(licence or "UNKNOWN"), source)
        parts = tuple(Part(files, (Declaration("expression", str(one), source),)) for files, one in others)
        return [Dossier((declared,), documents, parts, about=about([package.url], [package.supplier]))]

    def _texts(self, package: SystemPackage) -> tuple[Document, ...]:
        """To slim an image, a later layer often deletes the docs."""
        trees = (self.site.tree, *self.site.tree.earlier)
        read = (
            (path.lstrip("/"), next(filter(None, (tree.head(path, limits.LICENCE_FILE_BYTES) for tree in trees)), b""))
            for path in package.texts
        )
        return tuple(Document("own", path, content) for path, content in read if content)

    def _conclude(
        self, kind: str, field: str, texts: tuple[bytes, ...]
    ) -> tuple[Expression | None, list[tuple[str, Expression]]]:
        if kind == "deb" and texts:
            file = licences.Copyright(texts[0], self._reading_of)
            return file.own(), list(file.others())
        named = licences.of_field(field) if field else None
        if named and str(named).lower() != "licenseref-custom":
            return named, []
        found = [one for text in texts if (one := licences.of_text(text, self._reading_of))]
        return all_of(found) if found else named, []

    def is_on_disk(self, item: Item) -> bool:
        return True

    def remedy(self, item: Item) -> str:
        raise AssertionError("an installed package is never missing")
