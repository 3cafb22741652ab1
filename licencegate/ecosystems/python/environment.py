"""What is installed in a Python environment, read without running it."""

import os
import re
from functools import cached_property
from typing import Any

from licencegate.ecosystems.interface import Site
from licencegate.ecosystems.python.conda import CondaPackage, conda_packages
from licencegate.ecosystems.python.distribution import Distribution
from licencegate.ecosystems.python.names import python_name
from licencegate.files.addresses import bare_address, file_path
from licencegate.files.parsing import load_json, text_of
from licencegate.files.tree import Listing, Tree, join, resolve

_VERSION_FOLDER = re.compile(r"(?:python|pypy)(\d)\.?(\d+)t?")


class Environment:
    """`root` is an environment or a site-packages folder."""

    def __init__(self, site: Site, root: str, label: str, version: str | None = None) -> None:
        self._site = site
        self._tree = tree = site.disk
        self.root = root
        inside = site.inside(root)
        self.label = label if inside is None else inside or "."
        self._settings = _settings(tree, root)
        self._folders = _site_folders(tree, root, version) or [root]
        if root not in self._folders and any(name.endswith(".dist-info") for name in tree.listing(root).folders):
            self._folders.append(root)
        found = _VERSION_FOLDER.search(self._folders[0].rpartition("/lib")[2])
        written = self._settings.get("version") or self._settings.get("version_info") or ""
        numbers = re.findall(r"\d+", written)[:3] or (list(found.groups()) if found else [])
        host = site.host
        is_hosts = not numbers or host.python_version.startswith(".".join(numbers) + ".")
        self.python = host.python_version if is_hosts else ".".join([*numbers, "0"][:3])
        self.platform = "win32" if self._folders[0].endswith("/Lib/site-packages") else host.platform
        self.source_folders: dict[Distribution, str] = {}
        """For what was installed from a folder, that folder's absolute path."""

    @cached_property
    def own(self) -> list[Distribution]:
        found = [distribution for folder in self._folders for distribution in self._scan(folder)]
        # setuptools leaves an egg-info in the source tree, beside the dist-info that it installs.
        modern = {one.name for one in found if one.info.lower().endswith(".dist-info")}
        return [one for one in found if one.info.lower().endswith(".dist-info") or one.name not in modern]

    @cached_property
    def by_name(self) -> dict[str, list[Distribution]]:
        """Its own distributions, then those of the interpreter that it was made from, if it can see them."""
        found: dict[str, list[Distribution]] = {}
        home = self._settings.get("home")
        folders = []
        if home and self._settings.get("include-system-site-packages", "true").lower() == "true":
            version = ".".join(self.python.split(".")[:2])
            folders = _site_folders(self._tree, os.path.dirname(home), version) or _site_folders(
                self._tree, home, version
            )
        for distribution in (*self.own, *(one for folder in folders for one in self._scan(folder))):
            found.setdefault(distribution.name, []).append(distribution)
        return found

    @cached_property
    def conda(self) -> dict[str, CondaPackage]:
        """By normalised name."""
        packages = conda_packages(self._tree.at(self.root, self._site.inside(self.root) or ""))
        return {python_name(one.name): one for one in packages}

    def is_own(self, copy: Distribution) -> bool:
        """False for one of the base interpreter's."""
        return copy in self._own_set

    @cached_property
    def _own_set(self) -> frozenset[Distribution]:
        return frozenset(self.own)

    def installed_from(self, address: str) -> list[str]:
        """The names of the distributions that say they came from an address, at whatever revision."""
        return self._by_address.get(bare_address(address), [])

    def is_from_a_folder(self, copy: Distribution) -> bool:
        return copy in self.source_folders or "dir_info" in _direct_url(copy)

    def is_from(self, copy: Distribution, commit: str) -> bool:
        """Whether a copy may have been built from a commit. An editable checkout records none, so it may."""
        built = _direct_url(copy).get("vcs_info")
        if not isinstance(built, dict):
            return copy in self.source_folders or not copy.info.lower().endswith(".dist-info")
        return str(built.get("commit_id", commit)).lower().startswith(commit)

    @cached_property
    def _by_address(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for name, copies in self.by_name.items():
            if isinstance(address := _direct_url(copies[0]).get("url"), str):
                found.setdefault(bare_address(address), []).append(name)
        return found

    def _scan(self, folder: str) -> list[Distribution]:
        listing = self._tree.listing(folder)
        found = self._distributions(folder, listing)
        for name in listing.files:
            if name.lower().endswith((".pth", ".egg-link")):
                lines = map(str.strip, text_of(self._tree.read(f"{folder}/{name}") or b"").splitlines())
                paths = [line for line in lines if line and not line.startswith(("#", "import ", "import\t"))]
                for path in paths[:1] if name.lower().endswith(".egg-link") else paths:
                    if (added := resolve("" if os.path.isabs(path) else folder, path)) != folder:
                        found += self._added(added)
        return list({(one.name, one.version): one for one in reversed(found)}.values())[::-1]

    def _added(self, folder: str) -> list[Distribution]:
        found = self._distributions(folder, self._tree.listing(folder)) if self._tree.is_folder(folder) else []
        # An egg-info marks a source tree only beside a manifest: `pip install --target` leaves them too.
        source = folder.removesuffix("/src")
        if found and {"setup.py", "setup.cfg", "pyproject.toml"} & set(self._tree.listing(source).files):
            self.source_folders |= {one: source for one in found if one.info.lower().endswith(".egg-info")}
        return found

    def _distributions(self, folder: str, listing: Listing) -> list[Distribution]:
        place = self._tree.at(folder, self._site.inside(folder) or "")
        found = []
        for name in (*listing.folders, *listing.files):
            folded = name.lower()
            # pip renames what it is replacing to begin with `~`.
            if folded.endswith((".dist-info", ".egg-info")) and not name.startswith("~"):
                found.append(distribution := Distribution(place, name))
                if origin := _origin(distribution):
                    self.source_folders[distribution] = origin
            elif folded.endswith(".egg") and name in listing.folders:
                found.append(Distribution(place, f"{name}/EGG-INFO"))
            elif folded.endswith(".egg"):
                from licencegate.files.archives import open_archive

                found.append(Distribution(open_archive(place / name).called(join(place.name, name)), "EGG-INFO"))
        return found


def _direct_url(distribution: Distribution) -> dict[str, Any]:
    path = f"{distribution.info}/direct_url.json"
    content = distribution.read(path)
    return load_json(content, path) if content else {}


def is_editable(distribution: Distribution) -> bool:
    """Of one that was installed from a folder. An egg-info there has no record of it, and always is."""
    folder = _direct_url(distribution).get("dir_info")
    return not isinstance(folder, dict) or bool(folder.get("editable"))


def _origin(distribution: Distribution) -> str | None:
    record = _direct_url(distribution)
    address = record.get("url")
    return file_path(address) if "dir_info" in record and isinstance(address, str) else None


def _settings(tree: Tree, root: str) -> dict[str, str]:
    lines = text_of(tree.read(f"{root}/pyvenv.cfg") or b"").splitlines()
    return {key.strip().lower(): value.strip() for key, _, value in (line.partition("=") for line in lines)}


def _site_folders(tree: Tree, prefix: str, version: str | None) -> list[str]:
    """With a `version`, only that Python's, since a system prefix can hold several."""
    candidates = [f"{prefix}/Lib/site-packages", f"{prefix}/site-packages"]
    for library in ("lib", "lib64", "local/lib"):
        listing = tree.listing(f"{prefix}/{library}")
        # Conda links `python3.1` to `python3.12`, and the folder that comes first gives the version.
        for name in sorted(listing.folders, key=lambda name: name in listing.links):
            is_other = version is not None and name.rstrip("t") not in (f"python{version}", f"pypy{version}", "python3")
            if name.startswith(("python", "pypy")) and not is_other:
                candidates += [f"{prefix}/{library}/{name}/{kind}-packages" for kind in ("site", "dist")]
    # lib64 is often a link to lib.
    real = {tree.real(folder): folder for folder in reversed(candidates) if tree.is_folder(folder)}
    return list(real.values())[::-1]
