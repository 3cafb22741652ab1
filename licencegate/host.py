"""The machine that the gate runs on. Entry points build a Host; nothing else asks the machine."""

import os
import sys
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date

from licencegate.errors import GateError

_SYSTEMS = {"linux": "linux", "darwin": "darwin", "macos": "darwin", "windows": "win32", "freebsd": "freebsd"}
_MACHINES = {
    "amd64": "x86_64",
    "x86_64": "x86_64",
    "x64": "x86_64",
    "arm64": "aarch64",
    "aarch64": "aarch64",
    "386": "i686",
    "arm": "armv7l",
    "ppc64le": "ppc64le",
    "s390x": "s390x",
    "riscv64": "riscv64",
}
_OWN_SPELLINGS = {
    ("darwin", "aarch64"): "arm64",
    ("win32", "aarch64"): "ARM64",
    ("win32", "x86_64"): "AMD64",
    ("win32", "i686"): "x86",
    ("freebsd", "x86_64"): "amd64",
}


@dataclass(frozen=True, slots=True)
class Host:
    environ: Mapping[str, str]
    home: str
    today: date
    platform: str
    """As `sys.platform`."""
    machine: str
    """As `platform.machine()`."""
    musl: bool
    python_version: str
    python_prefix: str
    cores: int
    now: float = 0
    """Seconds since 1970."""
    real_platform: str | None = None
    """Set where `platform` is only that of a release. The user's folders are still where this one has them."""

    @classmethod
    def current(cls) -> "Host":
        if sys.platform == "win32":
            machine, musl = os.environ.get("PROCESSOR_ARCHITECTURE", ""), False
        else:
            machine = os.uname().machine
            musl = sys.platform == "linux" and os.path.exists(f"/lib/ld-musl-{machine}.so.1") and not _has_glibc()
        return cls(
            environ=dict(os.environ),
            home=os.path.expanduser("~"),
            today=date.today(),
            platform=sys.platform,
            machine=machine,
            musl=musl,
            python_version=".".join(map(str, sys.version_info[:3])),
            python_prefix=sys.prefix,
            cores=len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1,
            now=time.time(),
        )

    def aimed_at(self, target: str | None) -> "Host":
        """This machine, taking packages for a platform written as Docker does: `linux/amd64`, `linux/arm64/musl`."""
        if target is None:
            return self
        system, machine, variant = [*target.lower().split("/", 2), "", ""][:3]
        if system not in _SYSTEMS or machine not in _MACHINES or variant not in ("", "musl", "v6", "v7", "v8"):
            raise GateError(
                f'"{target[:40]}" is not a platform: write SYSTEM/MACHINE, and add /musl for Alpine. '
                f"The systems are {', '.join(_SYSTEMS)}; the machines are {', '.join(_MACHINES)}"
            )
        system, machine = _SYSTEMS[system], _MACHINES[machine]
        machine = _OWN_SPELLINGS.get((system, machine), machine)
        return replace(self, platform=system, machine=machine, musl=variant == "musl", real_platform=self.platform)

    def folder(self, variable: str, *fallback: str) -> str:
        """The folder that a variable names, else one under the home folder."""
        return self.environ.get(variable) or os.path.join(self.home, *fallback)

    @property
    def cache_home(self) -> str:
        return self._user_folder("LOCALAPPDATA", "Local", "Caches", "XDG_CACHE_HOME", ".cache")

    @property
    def config_home(self) -> str:
        return self._user_folder("APPDATA", "Roaming", "Application Support", "XDG_CONFIG_HOME", ".config")

    @property
    def data_home(self) -> str:
        return self._user_folder("LOCALAPPDATA", "Local", "Application Support", "XDG_DATA_HOME", ".local/share")

    def _user_folder(self, windows_variable: str, windows: str, macos: str, xdg_variable: str, unix: str) -> str:
        platform = self.real_platform or self.platform
        if platform == "win32":
            return self.folder(windows_variable, "AppData", windows)
        if platform == "darwin":
            return os.path.join(self.home, "Library", macos)
        return self.folder(xdg_variable, unix)


def _has_glibc() -> bool:
    try:
        return bool(os.confstr("CS_GNU_LIBC_VERSION"))
    except (OSError, ValueError):
        return False
