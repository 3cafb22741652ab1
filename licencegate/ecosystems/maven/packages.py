"""What the surveys of Maven builds, Gradle builds and jars share: from a release's files to its evidence."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from contextlib import closing

from licencegate.ecosystems.interface import Site
from licencegate.ecosystems.maven.jar import ENDINGS, Carried, Jar, pom_dossier
from licencegate.ecosystems.maven.models import Model, Models
from licencegate.ecosystems.maven.pom import Coordinates, Dependency
from licencegate.ecosystems.maven.profiles import Machine
from licencegate.ecosystems.maven.recording import Download
from licencegate.ecosystems.maven.store import ArtifactStore, file_name
from licencegate.evidence.listing import PackageFiles
from licencegate.files.tree import Place
from licencegate.licences.dossier import Declaration, Dossier

JDKS = ("25.0.1", "21.0.1", "17.0.1", "11.0.1", "1.8.0")
"""Those with long-term support, which stand in where there is none here."""
_VERSIONED = re.compile(r"(.+?)-(v?\d.*)\.\w+")
_INDEX_BYTES = 1 << 20


class Packages:
    def __init__(self, site: Site, store: ArtifactStore | None = None) -> None:
        self._site = site
        self.store = store or ArtifactStore(site)
        self.models = self.models_for(self.store.settings.jdk or JDKS[0])

    def models_for(self, jdk: str, earlier: Models | None = None) -> Models:
        return Models(self.store, Machine(self._site, self.store.settings, jdk), earlier)

    def _published(self, wanted: Coordinates) -> Model | None:
        """Only one whose POMs are all on disk, since a recorded POM has no licences."""
        model = self.models.find(wanted)
        return model if model and not model.absent and not any(pom.is_recorded for pom in model.lineage) else None

    def dossiers(self, wanted: Dependency, others: Sequence[Declaration] = ()) -> list[Dossier]:
        """Of one file of a release. `others` is what an SBOM says of it."""
        model = self._published(wanted.coordinates)
        if model and (copies := self.store.copies(wanted.coordinates, file_name(wanted))):
            return [self._dossier(copy, wanted, model, others) for copy in copies]
        # A record stands for the package's files, and not for the POMs that say what it needs.
        known = self.models.find(wanted.coordinates)
        if known and not known.absent and (record := Download(wanted).record(self._site.records)):
            return [record.cited()]
        return [pom_dossier(model, others)] if model else []

    def _dossier(self, file: Place, wanted: Dependency, model: Model, others: Sequence[Declaration]) -> Dossier:
        if file.name.endswith(ENDINGS):
            return Jar(file).dossier(self.models, wanted.coordinates, model, others, deep=True)
        # A native library, a program or an archive that is published bare. A POM holds nothing to inspect.
        folder, name = posixpath.split(file.path)
        place = Place(file.tree, folder, posixpath.dirname(file.name))
        return pom_dossier(model, others)._replace(contents=PackageFiles(place, [] if wanted.type == "pom" else [name]))

    def is_on_disk(self, download: Download) -> bool:
        wanted = download.wanted
        if download.kind:
            return self.store.asked.get(download, False)
        return bool(self._published(wanted.coordinates) and self.store.copies(wanted.coordinates, file_name(wanted)))

    def why_missing(self, wanted: Coordinates) -> str | None:
        model = self.models.find(wanted)
        return f"{model.absent[0]}, which its POM needs, is not here" if model and model.absent else None

    def unseen(self, wanted: Iterable[Coordinates]) -> list[str]:
        """A warning, since a clarification or `first-party` can pass a package whose POM is not here."""
        absent = {one for one in wanted if (model := self.models.find(one)) is None or model.absent}
        if not absent:
            return []
        count = "1 POM is" if len(absent) == 1 else f"{len(absent):,} POMs are"
        where = f" in {self._site.folder}" if self._site.folder else ""
        return [f"{count} not here, so the Maven build{where} may have more dependencies than were seen"]

    def identified(self, jar: Jar) -> tuple[Coordinates, Dossier]:
        """Which release a jar is that comes with no coordinates, and its dossier. The group may not be known."""
        file = posixpath.basename(jar.place.path)
        carried = _own_pom(jar, file)
        if carried:
            found, model = carried.coordinates, carried.model(self.models)
        elif copy := next((one for one in self.store.named(file) if self._is_copy(jar.place, one, file)), None):
            found, model = copy, self.models.find(copy)
        else:
            named = _VERSIONED.fullmatch(file)
            version = named[2] if named else jar.manifest.get("Implementation-Version", "").strip('" ')
            found, model = Coordinates("", named[1] if named else file.rpartition(".")[0] or file, version), None
        return found, jar.dossier(self.models, found, model, deep=not jar.is_application)

    def _is_copy(self, place: Place, wanted: Coordinates, file: str) -> bool:
        return any(_ending(copy) == _ending(place) for copy in self.store.copies(wanted, file))


def _own_pom(jar: Jar, file: str) -> Carried | None:
    """The one that the file is named after. In a jar that was renamed, the one that its manifest or main class fits."""
    if len(jar.carried) == 1 and jar.is_application:
        return jar.carried[0]
    named = [one for one in jar.carried if f"{one.coordinates.artifact}-{one.coordinates.version}" in file]
    if named or _VERSIONED.fullmatch(file):
        return max(named, key=lambda one: len(one.coordinates.artifact), default=None)
    main = jar.manifest.get("Start-Class") or jar.manifest.get("Main-Class", "")
    titles = (file.rpartition(".")[0], jar.manifest.get("Implementation-Title"))
    fitting = [one for one in jar.carried if one.coordinates.artifact in titles]
    fitting = fitting or [one for one in jar.carried if main.startswith(f"{one.coordinates.group}.")]
    return next(iter(fitting or (jar.carried if len(jar.carried) == 1 and not main else ())), None)


def _ending(place: Place) -> tuple[int, bytes] | None:
    """A zip file ends with its index, which has a checksum of each member."""
    file = place.open()
    if file is None:
        return None
    with closing(file):
        return file.size, file.read(max(file.size - _INDEX_BYTES, 0), min(file.size, _INDEX_BYTES))
