"""The evidence in a wheel or an sdist. It is only ever read, never built."""

import re

from licencegate.ecosystems.python.distribution import Distribution
from licencegate.ecosystems.python.names import same_python_version
from licencegate.errors import GateError
from licencegate.evidence import file_names
from licencegate.evidence.collector import Collector, licence_files
from licencegate.evidence.listing import PackageFiles
from licencegate.evidence.records import UNKNOWN_REQUIREMENTS
from licencegate.files.addresses import without_secrets
from licencegate.files.parsing import text_of
from licencegate.files.tree import Tree, leads_out, resolve
from licencegate.licences.dossier import Dossier


def read_archive(tree: Tree, name: str, version: str) -> tuple[Dossier, tuple[str, ...]]:
    """Its dossier and its requirements."""
    folders = tree.listing().folders
    if info := next((folder for folder in folders if folder.endswith(".dist-info")), None):
        found = Distribution(tree.at(""), info)
        dossier, requires = found.dossier(), found.requires()
    elif folders and (metadata := tree.read(f"{folders[0]}/PKG-INFO")) is not None:
        found = Distribution(tree.at(folders[0], ""), "PKG-INFO")
        headers = text_of(metadata).replace("\r\n", "\n").partition("\n\n")[0]
        dossier = _sdist_dossier(found, headers)
        requires = found.requires() or _unlisted_requirements(tree, folders[0], headers)
    else:
        raise GateError("its archive holds no metadata, and would have to be built")
    if found.name != name or not same_python_version(found.version or "", version):
        raise GateError("its archive does not hold that version")
    # An address in a requirement can hold a credential, and the name is all that is needed.
    return dossier, tuple(without_secrets(re.sub(r"\s*@\s*\S+(?<!;)", " ", text).strip()) for text in requires)


def _values(headers: str, name: str) -> list[str]:
    return [value.strip() for value in re.findall(rf"^{name}:(.*)", headers, re.IGNORECASE | re.MULTILINE)]


def _sdist_dossier(sdist: Distribution, headers: str) -> Dossier:
    collector = Collector(sdist.place)
    collector.add_top(declared=bool(sdist.declarations))
    named = (resolve("", written.replace("\\", "/")) for written in _values(headers, "license-file"))
    # As in a wheel, a file in a subfolder speaks for the package only if none at the top does.
    for path in sorted((path for path in named if not leads_out(path)), key=lambda path: path.count("/")):
        if role := file_names.role_if_declared(path.rpartition("/")[2]):
            collector.add(path, "bundled" if role == "own" and "/" in path and collector.has_own else role)
    paths = collector.walk(collector.listing())
    collector.add_bundled(licence_files(paths))
    collector.follow_pointers(sdist.declarations)
    return collector.dossier(sdist.declarations, files=PackageFiles(sdist.place, paths))._replace(about=sdist.about)


def _unlisted_requirements(tree: Tree, top: str, headers: str) -> list[str]:
    """For an sdist whose PKG-INFO lists none. Since metadata 2.2 that means none, unless they are `Dynamic`."""
    eggs = [
        Distribution(tree.at(holder), name)
        for holder in (top, *(f"{top}/{folder}" for folder in tree.listing(top).folders))
        for name in tree.listing(holder).folders
        if name.endswith(".egg-info")
    ]
    # Older setuptools wrote them only into the egg-info.
    if eggs and (requires := eggs[0].requires()):
        return requires
    is_old = bool({"1.0", "1.1", "1.2", "2.0", "2.1"}.intersection(_values(headers, "metadata-version")))
    is_dynamic = "requires-dist" in map(str.lower, _values(headers, "dynamic"))
    return [UNKNOWN_REQUIREMENTS] if is_dynamic or (is_old and not eggs and tree.listing(top).file("setup.py")) else []
