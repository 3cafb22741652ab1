"""What a scan is asked to do."""

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass

from licencegate.files.disk import DiskTree
from licencegate.host import Host

Progress = Callable[[str, int, int], None]
"""Told what is being done, and how much of how much."""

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
    later: ExitStack | None = None
    """With this, the cache may still be filling while the report is written, until the stack is closed."""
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


def is_image(path: str) -> bool:
    """A tar file, an OCI layout, or a root folder with a package database."""
    tree = DiskTree(path := os.path.realpath(path))
    if not os.path.isdir(path):
        start = tree.head(path, 512)
        return start.startswith(_PACKED) or start.startswith(b"ustar", _TAR_MARK_AT)
    if os.path.lexists(tree.absolute("etc/os-release")):
        from licencegate.ecosystems.registry import ECOSYSTEMS

        return any(os.path.lexists(tree.absolute(folder)) for one in ECOSYSTEMS.values() for folder in one.databases)
    return all(os.path.isfile(tree.absolute(name)) for name in ("oci-layout", "index.json"))


def usable_cache(options: Options, host: Host) -> str | None:
    """A cache inside the repository would be written there, and could be planted by a pull request."""
    folder = cache_folder(host)
    is_inside = f"{os.path.realpath(folder)}{os.sep}".startswith(os.path.join(os.path.realpath(options.path), ""))
    return folder if options.cache and not is_inside else None


def cache_folder(host: Host) -> str:
    return os.path.abspath(os.path.join(host.environ.get("XDG_CACHE_HOME") or host.cache_home, "licencegate"))
