"""What a scan starts from: the repository with its policy, records and cache."""

import os
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from licencegate.ecosystems.interface import Site
from licencegate.ecosystems.registry import ECOSYSTEMS, identify
from licencegate.errors import GateError
from licencegate.evidence.records import FILE, Records, load_records
from licencegate.files.disk import DiskTree
from licencegate.files.tree import Tree, join
from licencegate.host import Host
from licencegate.policy.borrowing import as_floor
from licencegate.policy.keys import Policy
from licencegate.policy.loading import load_floor, load_policy
from licencegate.scan.cache import Store, digest
from licencegate.scan.inspections import Inspections
from licencegate.scan.options import Options, is_image, usable_cache
from licencegate.scan.readings import Readings

if TYPE_CHECKING:
    from licencegate.files.image import Image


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
    readings = Readings(kept_in, options.workers)
    # Inspections are kept for each repository, since their keys mean nothing in another.
    inspections = Store(kept_in, f"inspections-{digest(os.fsencode(disk.root))[:12]}")
    return Repository(top, policy, readings, inspections, file, floor, _opened(path, options) if is_an_image else None)


def _opened(path: str, options: Options) -> "Image":
    from licencegate.files.image import open_image

    if options.python:
        raise GateError("--python does not apply to an image, in which every environment is read")
    return open_image(path, options.path, options.platform, options.progress)


def records_in_force(tree: Tree, policy: Policy) -> Records:
    """Those beside the policy, and those in the scanned folder if that is another."""
    files = dict.fromkeys((join(policy.folder, FILE), FILE))
    return Records(record for file in files for record in load_records(tree, ECOSYSTEMS, file))
