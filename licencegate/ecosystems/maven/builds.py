"""Which build a folder holds: Maven's, Gradle's, both, or none that can be read."""

import re
from collections.abc import Iterator, Sequence

from licencegate.ecosystems.interface import Site, Survey
from licencegate.ecosystems.maven import gradle, pom
from licencegate.ecosystems.maven.gradle import GradleSurvey
from licencegate.ecosystems.maven.recording import Download
from licencegate.ecosystems.maven.survey import MavenSurvey
from licencegate.ecosystems.walk import Item
from licencegate.files.tree import join
from licencegate.licences.dossier import Dossier

_SAMPLE = re.compile(r"(?:(.*)/)?src/(?:test|it|main/resources)/.*")
_HOW_TO_LOCK = (
    "a Gradle build is read only from its lockfile: add `dependencyLocking { lockAllConfigurations() }` "
    "to the build script, and run `gradle dependencies --write-locks` in this folder"
)


class Builds(Survey):
    def __init__(self, site: Site) -> None:
        super().__init__(site)
        listing = site.tree.listing(site.folder)
        self._surveys: list[MavenSurvey | GradleSurvey] = []
        manifest, lockfile = listing.file(pom.FILE), listing.file(gradle.FILE)
        script = next(filter(None, map(listing.file, (*gradle.SCRIPTS, *gradle.SETTINGS))), None)
        if manifest and self._is_sample():
            self.unread.append((join(site.folder, manifest), "it lies among the tests or resources of another project"))
        elif manifest:
            self._surveys.append(MavenSurvey(site))
        if lockfile:
            self._surveys.append(GradleSurvey(site, join(site.folder, lockfile)))
        elif script and not self._only_lists_projects():
            self.unread.append((join(site.folder, script), _HOW_TO_LOCK))
        self.unread += ((join(one, "src"), _HOW_TO_LOCK) for one in gradle.without_files(site))
        self.is_component = bool(self._surveys)
        self._asked = {one: list(one.packages.store.asked) for one in self._surveys}
        for one in self._surveys:
            self.graph.update(one.graph)
            self.places += one.places
            self.warnings += one.warnings
            self.unread += one.unread
            self.covers |= one.covers

    def _is_sample(self) -> bool:
        found = _SAMPLE.fullmatch(f"{self.site.folder}/")
        return bool(found and self.site.tree.listing(found[1] or "").file(pom.FILE))

    def _only_lists_projects(self) -> bool:
        """The top of a build of many projects has no code, and so Gradle writes no lockfile for it."""
        tree = self.site.tree
        listing = tree.listing(self.site.folder)
        is_top = "src" not in listing.folders and any(map(listing.file, gradle.SETTINGS))
        if re.search(r"(?m)^dependencies\b", gradle.scripts(self.site)):
            return False
        return is_top and any(tree.listing(one).file(gradle.FILE) for one in gradle.projects(self.site))

    def parts(self, item: Item) -> list[tuple[MavenSurvey | GradleSurvey, Item]]:
        """Each build that has the package, with its own entries of it."""
        found = (
            (one, {key: entry for key, entry in item.entries.items() if key in one.graph}) for one in self._surveys
        )
        return [
            (one, Item(item.name, item.version, item.scope, item.via, entries)) for one, entries in found if entries
        ]

    def evidence(self, item: Item) -> list[Dossier]:
        return [dossier for survey, own in self.parts(item) for dossier in survey.evidence(own)]

    def downloads(self, items: Sequence[Item]) -> Iterator[tuple[Download, bool, bool]]:
        """All that `fetch` can record, each with whether it is for Gradle, and whether the build can do without it."""
        for one in self._surveys:
            # Until those are here, many of the versions that were looked for are not the ones in use.
            lacking = one.lacking if isinstance(one, MavenSurvey) else []
            found = [asked for asked in self._asked[one] if not lacking or asked.wanted.coordinates in lacking]
            files = (
                file for item in items for survey, own in self.parts(item) if survey is one for file in one.files(own)
            )
            found += () if lacking else map(Download, files)
            for download in found:
                yield download, isinstance(one, GradleSurvey), isinstance(one, MavenSurvey) and one.can_spare(download)

    def is_on_disk(self, item: Item) -> bool:
        if item.first.index:
            return any(one.packages.is_on_disk(item.first.index[0]) for one in self._surveys)
        return all(survey.is_on_disk(own) for survey, own in self.parts(item))

    def why_missing(self, item: Item) -> str | None:
        survey, own = self.parts(item)[0]
        return survey.why_missing(own)

    def remedy(self, item: Item) -> str:
        survey, own = self.parts(item)[0]
        return survey.remedy(own)
