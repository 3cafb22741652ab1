"""What a scan starts from: its options, and the repository with its policy, records and cache."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from licencegate.ecosystems.interface import Site
from licencegate.ecosystems.registry import ECOSYSTEMS, identify
from licencegate.errors import GateError
from licencegate.evidence.records import FILE, Records, load_records
from licencegate.files.tree import DiskTree, Tree, join
from licencegate.host import Host
from licencegate.policy.borrowing import as_floor
from licencegate.policy.keys import Policy
from licencegate.policy.loading import load_floor, load_policy
from licencegate.scan.cache import Store, digest
from licencegate.scan.inspections import Inspections
from licencegate.scan.readings import Progress, Readings

if TYPE_CHECKING:
    from licencegate.files.image import Image
_PACKED = (b"\x1f\x8b", b"\x28\xb5\x2f\xfd", b"\xfd7zXZ", b"BZh")
_TAR_MARK_AT = 257


@dataclass(frozen=True, slots=True)
class Options:
    path: str = "."
    """A repository, or a single file such as a compiled program."""
    policy: str | None = None
    components: Sequence[str] = ()
    python: str | None = None
    cache: bool = True
    attribution: bool = False
    """Whether to gather each package's `attribution`."""
    texts: str | None = None
    """With that, a folder for the texts of what ships. Workers share it, so a text is held once, and on disk."""
    workers: int = 1
    progress: Progress | None = None
    floor: str | None = None
    registries: Sequence[str] = ()
    """For `fetch`: the values of `--registry`."""
    platform: str | None = None
    """Which image of an index."""

    @property
    def arguments(self) -> tuple[str, ...]:
        """The folder, and the options that decide what the scan finds."""
        named = {"--policy": self.policy, "--floor": self.floor, "--python": self.python, "--platform": self.platform}
        return self.path, *(word for option, value in named.items() if value for word in (option, value))


class Repository(NamedTuple):
    top: Site
    policy: Policy
    readings: Readings
    inspections: Store
    file: str | None
    """A single file that is judged in place of a folder."""
    floor: Policy | None = None
    image: "Image | None" = None
    """What `file` holds, if it is an image. It can then be a folder."""

    @property
    def policies(self) -> list[Policy]:
        """All that judge it: its own, and then the floor."""
        return [self.policy, *as_floor(self.floor, self.policy)] if self.floor else [self.policy]

    def inspector(self, workers: int) -> Inspections:
        return Inspections(self.inspections, self.readings, self.top.host.now, workers)


def open_repository(options: Options, host: Host) -> Repository:
    """A single file is judged by the policy of the working folder, or if that has none, of its own folder.

    An image is judged by that of the working folder, and never by one that lies inside it.
    """
    path = os.path.realpath(options.path).replace(os.sep, "/")
    if not os.path.exists(path):
        raise GateError(f"{options.path} does not exist")
    is_an_image = is_image(path)
    file = None if os.path.isdir(path) and not is_an_image else path
    disk = DiskTree(os.path.realpath(".").replace(os.sep, "/") if file else path)
    if is_an_image and f"{disk.root}/".startswith(f"{path.rstrip('/')}/"):
        disk = DiskTree(os.path.dirname(path))
    if file and not is_an_image and not options.policy and not load_policy(disk, disk.root).file:
        beside = DiskTree(os.path.dirname(file))
        disk = beside if load_policy(beside, beside.root).file else disk
    python = options.python and os.path.abspath(options.python)
    policy = load_policy(disk, disk.root, options.policy)
    floor = None if options.floor is None else load_floor(disk, disk.root, options.floor)
    policy = replace(policy, files=policy.files | floor.files) if floor else policy
    top = Site(disk, disk, "", host, records_in_force(disk, policy), python=python, identify=identify)
    kept_in = usable_cache(options, host)
    readings = Readings(kept_in, options.workers, options.progress)
    # Inspections are kept for each repository, since their keys mean nothing in another.
    inspections = Store(kept_in, f"inspections-{digest(os.fsencode(disk.root))[:12]}")
    return Repository(top, policy, readings, inspections, file, floor, _opened(path, options) if is_an_image else None)


def is_image(path: str) -> bool:
    """A tar file, an OCI layout, or a root folder with a package database."""
    tree = DiskTree(path := os.path.realpath(path))
    if not os.path.isdir(path):
        start = tree.head(path, 512)
        return start.startswith(_PACKED) or start.startswith(b"ustar", _TAR_MARK_AT)
    if os.path.lexists(tree.absolute("etc/os-release")):
        return any(os.path.lexists(tree.absolute(folder)) for one in ECOSYSTEMS.values() for folder in one.databases)
    return all(os.path.isfile(tree.absolute(name)) for name in ("oci-layout", "index.json"))


def _opened(path: str, options: Options) -> "Image":
    from licencegate.files.image import open_image

    if options.python:
        raise GateError("--python does not apply to an image, in which every environment is read")
    return open_image(path, options.path, options.platform, options.progress)


def records_in_force(tree: Tree, policy: Policy) -> Records:
    """Those beside the policy, and those in the scanned folder if that is another."""
    files = dict.fromkeys((join(policy.folder, FILE), FILE))
    return Records(record for file in files for record in load_records(tree, ECOSYSTEMS, file))


def usable_cache(options: Options, host: Host) -> str | None:
    """A cache inside the repository would be written there, and could be planted by a pull request."""
    folder = cache_folder(host)
    is_inside = f"{os.path.realpath(folder)}{os.sep}".startswith(os.path.join(os.path.realpath(options.path), ""))
    return folder if options.cache and not is_inside else None


def cache_folder(host: Host) -> str:
    return os.path.abspath(os.path.join(host.environ.get("XDG_CACHE_HOME") or host.cache_home, "licencegate"))
