"""Cuts the test run off from the network, the user's credentials and the user's configuration.

Each sealing act is one line or one table row, so that a mutation run can remove them one at a time.
"""

import ipaddress
import os
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase
from pathlib import Path

# Matched against the upper-cased name, since npm and the proxy variables are read in either case.
UNSET = (
    "*TOKEN*",
    "*SECRET*",
    "*PASSWORD*",
    "*_KEY",
    "*_PROXY",
    "NETRC",
    "SSH_*",
    "GIT_*",
    "GITHUB_*",
    "XDG_*",
    "NO_COLOR",
    "FORCE_COLOR",
    "PYTHON*",
    "VIRTUAL_ENV",
    "WORKON_HOME",
    "CONDA_*",
    "PIP_*",
    "UV_*",
    "POETRY_*",
    "PDM_*",
    "PIPENV_*",
    "GO*",
    "CGO_*",
    "NODE_*",
    "NPM_*",
    "PNPM_*",
    "YARN_*",
    "BUN_*",
    "COREPACK_*",
    "CARGO_*",
    "RUSTC*",
    "RUSTFLAGS",
    "MAVEN_*",
    "GRADLE_*",
)

# Variable: its place under the seal's folder.
THROWAWAY = {
    "HOME": "home",
    "USERPROFILE": "home",
    "APPDATA": "roaming",
    "LOCALAPPDATA": "local",
    "XDG_CACHE_HOME": "cache",
    "XDG_CONFIG_HOME": "config",
    "XDG_DATA_HOME": "data",
    "XDG_STATE_HOME": "state",
    "GIT_CONFIG_GLOBAL": "gitconfig",
    "CARGO_HOME": "cargo",
}

# Child processes don't inherit the audit hook, so each tool is told to stay at home.
FOR_CHILDREN = {
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_ALLOW_PROTOCOL": "file",
    "GIT_SSH_COMMAND": "false",
    "GOPROXY": "off",
    "GOSUMDB": "off",
    "GOTOOLCHAIN": "local",
    "PIP_NO_INDEX": "1",
    "PIP_CONFIG_FILE": os.devnull,
    "UV_OFFLINE": "1",
    "npm_config_registry": "http://127.0.0.1:9/",
    "npm_config_update_notifier": "false",
    "CARGO_NET_OFFLINE": "true",
    "RUSTUP_AUTO_INSTALL": "0",
}

# Audit event: the position of the address, or the host name, among its arguments.
NETWORK_EVENTS = {
    "socket.connect": 1,
    "socket.sendto": 1,
    "socket.sendmsg": 1,
    "socket.getaddrinfo": 0,
    "socket.gethostbyname": 0,
    "socket.gethostbyaddr": 0,
    "socket.getnameinfo": 0,
}

# These resolve a host name in C before they raise their audit event, so the hook alone would leak a DNS query.
RESOLVING_METHODS = (
    "connect",
    "connect_ex",
    "sendto",
)


class SealError(RuntimeError):
    """A test reached beyond loopback. Not an OSError, so that no retry loop swallows it."""


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Seal:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._original_environment = dict(os.environ)
        self._lifted = False

    def apply(self) -> None:
        self._unset_variables()
        self._keep_rust_toolchains()
        self._redirect_folders()
        os.environ.update(FOR_CHILDREN)
        sys.addaudithook(self._audit)
        self._check_before_resolving()

    @contextmanager
    def lifted(self) -> Iterator[None]:
        """Gives a live test the network and the original environment."""
        sealed_environment = dict(os.environ)
        _replace_environment(self._original_environment)
        self._lifted = True
        try:
            yield
        finally:
            self._lifted = False
            _replace_environment(sealed_environment)

    def _unset_variables(self) -> None:
        for name in list(os.environ):
            if any(fnmatchcase(name.upper(), pattern) for pattern in UNSET):
                del os.environ[name]

    def _keep_rust_toolchains(self) -> None:
        """The `cargo` on PATH is often rustup, which looks for the real one under the home folder."""
        os.environ.setdefault("RUSTUP_HOME", str(Path.home() / ".rustup"))

    def _redirect_folders(self) -> None:
        for name, place in THROWAWAY.items():
            os.environ[name] = str(self.folder / place)
        (self.folder / "home").mkdir()

    def _audit(self, event: str, arguments: tuple[object, ...]) -> None:
        if event not in NETWORK_EVENTS:
            return
        target = arguments[NETWORK_EVENTS[event]]
        is_unix_path = NETWORK_EVENTS[event] == 1 and not isinstance(target, tuple)
        if not is_unix_path:
            self._check(target[0] if isinstance(target, tuple) else target)

    def _check_before_resolving(self) -> None:
        def checked(method):
            def call(sock, *arguments):
                if arguments and isinstance(arguments[-1], tuple):
                    self._check(arguments[-1][0])
                return method(sock, *arguments)

            return call

        for name in RESOLVING_METHODS:
            setattr(socket.socket, name, checked(getattr(socket.socket, name)))

    def _check(self, host: object) -> None:
        if self._lifted or host is None:
            return
        name = host.decode() if isinstance(host, bytes) else str(host)
        if not is_loopback(name):
            raise SealError(f"tests may reach loopback alone, not {name!r}; mark a test `live` if it needs more")


def _replace_environment(variables: dict[str, str]) -> None:
    # pytest removes its own variable after each test, and fails if it is gone.
    own = {name: value for name, value in os.environ.items() if name == "PYTEST_CURRENT_TEST"}
    os.environ.clear()
    os.environ.update(variables | own)
