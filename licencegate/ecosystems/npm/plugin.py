"""npm, as the registry knows it."""

import re
from collections.abc import Iterator, Sequence

from licencegate.ecosystems.ecosystem import Ecosystem, FetcherClass, Mark
from licencegate.ecosystems.interface import Site, Survey
from licencegate.ecosystems.npm import LOCKFILE
from licencegate.errors import GateError
from licencegate.evidence import file_names
from licencegate.files.tree import Listing, Tree, join

_INSTALLED = r"(?:(.*)/)?node_modules/(?:@[^/]+/)?[^/.][^/]*/package\.json"
_PLUG_AND_PLAY = (".pnp.cjs", ".pnp.js")


class Npm(Ecosystem):
    name = title = purl_type = "npm"
    markers = (
        ("lockfile", LOCKFILE),
        ("manifest", r"package\.(?:json5?|yaml)|pnpm-workspace\.yaml"),
        ("unsupported", r"deno\.lock|shrinkwrap\.yaml|vlt-lock\.json"),
    )
    guesses_platforms = goes_first = True
    install_folders = ("node_modules",)

    def survey(self, site: Site) -> Survey:
        from licencegate.ecosystems.npm.survey import NpmSurvey

        return NpmSurvey(site)

    def installs(self, tree: Tree, paths: Sequence[str]) -> Iterator[tuple[str, str]]:
        for path in (path for path in paths if path.endswith(("/package.json", *_PLUG_AND_PLAY))):
            folder, _, name = path.rpartition("/")
            top, is_installed, inner = f"/{path}".partition("/node_modules/")
            if name in _PLUG_AND_PLAY and not is_installed:
                yield folder, path
            elif found := re.fullmatch(_INSTALLED, path):
                # A package's tests can have packages of their own. They are among its files.
                between = re.findall(r"(?<!node_modules)/([^/]+)(?=/)", f"node_modules/{inner}")
                if file_names.folders("test").isdisjoint(between[:-1]):
                    yield from ((top[1:], path), (found[1] or "", path))

    def survey_installed(self, site: Site) -> Survey:
        """Only a lockfile leads to Yarn's zip files. Otherwise it would add nothing but what is not installed."""
        names = site.listing().files
        if any(name in names for name in _PLUG_AND_PLAY):
            return self.survey(site)
        try:
            return self.survey(site.without(name for name in names if re.fullmatch(LOCKFILE, name, re.IGNORECASE)))
        except GateError:
            # The project's own files only say which packages are direct, so all can be judged without them.
            return self.survey(site.without(names))

    def fetcher(self) -> FetcherClass:
        from licencegate.ecosystems.npm.fetch import NpmFetcher

        return NpmFetcher

    def further_mark(self, tree: Tree, folder: str, listing: Listing) -> Mark | None:
        installed = tree.listing(join(folder, "node_modules")).folders if "node_modules" in listing.folders else ()
        return "manifest" if any(not name.startswith(".") for name in installed) else None
