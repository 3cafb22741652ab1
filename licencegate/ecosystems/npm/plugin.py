"""npm, as the registry knows it."""

from licencegate.ecosystems.ecosystem import Ecosystem, FetcherClass, Mark
from licencegate.ecosystems.interface import Site, Survey
from licencegate.ecosystems.npm import LOCKFILE
from licencegate.files.tree import Listing, Tree, join


class Npm(Ecosystem):
    name = title = purl_type = "npm"
    markers = (
        ("lockfile", LOCKFILE),
        ("manifest", r"package\.(?:json5?|yaml)|pnpm-workspace\.yaml"),
        ("unsupported", r"deno\.lock|shrinkwrap\.yaml|vlt-lock\.json"),
    )
    guesses_platforms = True
    install_folders = ("node_modules",)

    def survey(self, site: Site) -> Survey:
        from licencegate.ecosystems.npm.survey import NpmSurvey

        return NpmSurvey(site)

    def fetcher(self) -> FetcherClass:
        from licencegate.ecosystems.npm.fetch import NpmFetcher

        return NpmFetcher

    def further_mark(self, tree: Tree, folder: str, listing: Listing) -> Mark | None:
        installed = tree.listing(join(folder, "node_modules")).folders if "node_modules" in listing.folders else ()
        return "manifest" if any(not name.startswith(".") for name in installed) else None
