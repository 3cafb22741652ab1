"""Python, as the registry knows it."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from licencegate.ecosystems.ecosystem import Ecosystem, FetcherClass, Mark
from licencegate.ecosystems.graph import PinnedFile
from licencegate.ecosystems.interface import Site, Survey
from licencegate.ecosystems.python.lists import (
    ENVIRONMENT_FILE,
    LISTS_FOLDER,
    REQUIREMENTS_FILE,
    in_lists_folder,
    is_project,
)
from licencegate.files.tree import Listing, Tree, join

_INSTALLED = r"(?:(.*?)/)??(?:[^/]+\.(?:dist-info/|(?P<egg>egg-info(?:/|$))|egg(?:$|/EGG-INFO/))|conda-meta/.+\.json$)"
_OF_AN_ENVIRONMENT = ("bin", "Scripts", "lib", "Lib", "lib64", "include", "Include", "share", "etc", "src", "local")


class Python(Ecosystem):
    name, title, purl_type = "python", "Python", "pypi"
    markers = (
        ("lockfile", rf"(?:uv|poetry|pdm|pipfile)\.lock|pylock.*\.toml|.+\.py\.lock|{REQUIREMENTS_FILE}"),
        ("manifest", rf"pyproject\.toml|pipfile|setup\.py|setup\.cfg|{ENVIRONMENT_FILE}"),
        ("unsupported", r"conda-lock\.yml|pixi\.lock"),
    )
    install_folders = ("site-packages", "__pycache__", "__pypackages__")

    def survey(self, site: Site) -> Survey:
        from licencegate.ecosystems.python.survey import PythonSurvey

        return PythonSurvey(site)

    def installs(self, tree: Tree, paths: Sequence[str]) -> Iterator[tuple[str, str]]:
        for path in (path for path in paths if "-info" in path or ".egg" in path or "conda-meta/" in path):
            if found := re.match(_INSTALLED, path):
                folder = found[1] or ""
                # Building a project leaves an egg-info in its source.
                beside = tree.listing(folder.removesuffix("/src")).files if found["egg"] else ()
                if folder.endswith("-packages") or {"setup.py", "setup.cfg", "pyproject.toml"}.isdisjoint(beside):
                    yield folder, path

    def unaccounted(self, tree: Tree, paths: Sequence[str]) -> Iterable[tuple[str, str]]:
        from licencegate.ecosystems.python.orphans import orphans

        reason = "no distribution's metadata owns this module, so only its files were judged"
        return ((path, reason) for path in orphans(tree, paths))

    def survey_installed(self, site: Site) -> Survey:
        """A manifest beside the packages is one that a careless wheel put there, or describes another folder."""
        from licencegate.ecosystems.python.conda import conda_files

        survey = self.survey(replace(site.without(site.listing().files), python=site.disk.absolute(site.folder)))
        survey.held.update(conda_files(site.disk.at(site.folder)))
        return survey

    def fetcher(self) -> FetcherClass:
        from licencegate.ecosystems.python.fetch import PythonFetcher

        return PythonFetcher

    def further_mark(self, tree: Tree, folder: str, listing: Listing) -> Mark | None:
        inner = (tree.listing(join(folder, name)) for name in (".venv", "venv") if name in listing.folders)
        has_environment = any(self.installed_in(one) or {"lib", "Lib"} & {*one.folders} for one in inner)
        return "lockfile" if has_environment or in_lists_folder(tree, folder, listing) else None

    def installed_in(self, listing: Listing) -> Collection[str]:
        if "conda-meta" in listing.folders:
            return listing.folders
        return _OF_AN_ENVIRONMENT if "pyvenv.cfg" in listing.files else ()

    def settle(self, tree: Tree, found: dict[str, bool]) -> dict[str, bool]:
        """A folder that has only requirements files, in or under `requirements/`, belongs to the component above."""
        read_above = {
            file.rpartition("/")[0]
            for folder in found
            if f"/{LISTS_FOLDER}/" not in f"/{folder.lower()}/"
            for file in in_lists_folder(tree, folder, tree.listing(folder))
        }

        def is_only_lists(folder: str) -> bool:
            listing = tree.listing(folder)
            return not is_project(listing) and {".venv", "venv"}.isdisjoint(listing.folders)

        return {f: is_alone for f, is_alone in found.items() if not (f in read_above and is_only_lists(f))}

    def archives_in_use(self, archives: list[PinnedFile]) -> list[PinnedFile]:
        """The one that `fetch` would take. Bare hashes do not say which that is, so then all."""
        from licencegate.ecosystems.python.wheels import preference

        named = [archive for archive in archives if archive.url or archive.file]
        return [min(named, key=preference)] if named else archives

    def normalise(self, name: str) -> str:
        from licencegate.ecosystems.python.names import python_name

        return python_name(name)

    def same_version(self, one: str, other: str) -> bool:
        from licencegate.ecosystems.python.names import same_python_version

        return same_python_version(one, other)
