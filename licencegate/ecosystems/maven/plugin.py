"""Maven, Gradle and jars, as the registry knows them."""

import os
import re
from collections.abc import Collection, Iterator, Sequence

from licencegate.ecosystems.ecosystem import Ecosystem, FetcherClass, purl
from licencegate.ecosystems.interface import Loose, Site, Survey
from licencegate.ecosystems.witness import Witness
from licencegate.files import globs
from licencegate.files.tree import Listing, Place, Tree, resolve


class Maven(Ecosystem):
    name, title, purl_type = "maven", "Maven", "maven"
    markers = (("lockfile", r"gradle\.lockfile"), ("manifest", r"pom\.xml|(?:build|settings)\.gradle(?:\.kts)?"))
    file_kind = "a jar or war"

    def survey(self, site: Site) -> Survey:
        from licencegate.ecosystems.maven.builds import Builds

        return Builds(site)

    def survey_file(self, site: Site, path: str) -> Survey:
        from licencegate.ecosystems.maven.packed import PackedSurvey

        return PackedSurvey(site, products=[site.disk.at(path, os.path.basename(path))])

    def survey_built(self, site: Site, loose: Loose) -> Iterator[tuple[str, Survey]]:
        """One for each folder. The jar that the product's command gives to `-jar` is the user's own."""
        folders: dict[str, list[Place]] = {}
        for path in (path for path in loose.paths if path.lower().endswith((".jar", ".war", ".ear"))):
            folders.setdefault(path.rpartition("/")[0], []).append(loose.tree.at(path))
        words = re.findall(r"""-jar(?:\s+-\S+)*\s+["']?([^\s"']+)""", loose.command)
        paths = [jar.path for jars in folders.values() for jar in jars]
        run = {path for word in words for path in _meant_by(word, paths, loose)}
        for folder, jars in folders.items():
            from licencegate.ecosystems.maven.packed import PackedSurvey

            own = [jar for jar in jars if jar.path in run]
            yield folder, PackedSurvey(site, own, [jar for jar in jars if jar not in own])

    def unaccounted(self, tree: Tree, paths: Sequence[str]) -> Iterator[tuple[str, str]]:
        """One POM among unpacked classes is the product's own. More are those of what was shaded into it."""
        poms: dict[str, list[str]] = {}
        for path in (path for path in paths if path.endswith("/pom.xml") and "META-INF/maven/" in path):
            poms.setdefault(path.partition("META-INF/")[0], []).append(path)
        reason = "it is of a jar that was unpacked with others; scan the jar or its build"
        return ((found[0], reason) for found in poms.values() if len(found) > 1)

    def fetcher(self) -> FetcherClass:
        from licencegate.ecosystems.maven.fetch import MavenFetcher

        return MavenFetcher

    def witness(self, site: Site) -> Witness:
        from licencegate.ecosystems.maven.witness import MavenWitness

        return MavenWitness(site)

    def is_its_file(self, start: bytes) -> bool:
        """Spring Boot can put a shell script before a jar, so that it runs as a program."""
        return start.startswith(b"PK") or (start.startswith(b"#!") and b"Spring Boot" in start)

    def installed_in(self, listing: Listing) -> Collection[str]:
        """A build copies POMs into its output."""
        return ("target",) if "target" in listing.folders and listing.file("pom.xml") else ()

    def purl(self, name: str, version: str | None) -> str:
        return purl(self.purl_type, name.replace(":", "/"), version)


def _meant_by(word: str, jars: list[str], loose: Loose) -> list[str]:
    """It may be a link, or a glob that stands for one jar. A script may have changed the working folder."""
    if (path := loose.tree.real(resolve(f"/{loose.working_folder}", word))) in jars:
        return [path]
    found = [jar for jar in jars if globs.matches(word if word[0] == "/" else f"**/{word}", jar)]
    return found if len(found) == 1 else []
