"""Getting one file, over HTTP or through one of the user's own tools."""

import contextlib
import netrc
import os
import re
import shutil
import ssl
import subprocess
import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, InvalidStateError, wait
from functools import cache
from typing import Any, NamedTuple
from urllib.parse import unquote, urljoin, urlsplit
from urllib.request import getproxies, proxy_bypass

import urllib3
from urllib3.exceptions import HTTPError, InsecureRequestWarning

from licencegate import __version__, limits
from licencegate.errors import GateError
from licencegate.host import Host

THREADS = 8
ATTEMPTS = 3
_PERIOD_SECONDS = 30
_LEAST_BYTES_A_PERIOD = 30_000
_TOOL_SECONDS = 600
_FIRST_WAIT = 0.25
_MOST_REDIRECTS = 10
_AGENT = f"licencegate/{__version__}"
_RETRIES = urllib3.Retry(
    ATTEMPTS - 1,
    status_forcelist={408, 429, *range(500, 600)},
    backoff_factor=2 * _FIRST_WAIT,
    retry_after_max=_PERIOD_SECONDS // ATTEMPTS,
    raise_on_status=False,
)
_STREAMED: dict[str, Any] = {"redirect": False, "preload_content": False, "timeout": 2 * _PERIOD_SECONDS}
_TRANSIENT = re.compile(r"\b(?:429|50[0234])\b|EOF|ECONNRESET|reset by peer|timed? ?out", re.IGNORECASE)


class Unavailable(GateError):
    """This way of getting a file failed; another may work. The message holds no address."""


class NotFound(Unavailable):
    """The server has no such file."""


class Trust(NamedTuple):
    """What a package manager's settings add to the system's certificates."""

    certificates: str | None = None
    """A file or folder of further roots."""
    hosts: tuple[str, ...] = ()
    """`host` or `host:port`, whose certificates are not checked."""


SYSTEM_TRUST = Trust()


class _Transfer:
    def __init__(self, host: Host, trust: Trust, stopping: threading.Event) -> None:
        self._host, self._trust, self._stopping = host, trust, stopping
        self._retries = _RETRIES
        self.received = 0
        self.result: Future[None] = Future()

    def run(self, address: str, target: str) -> None:
        with contextlib.suppress(InvalidStateError):  # It has been given up.
            try:
                while not self._save(self._open(address), target):
                    self._retries.sleep()
                self.result.set_result(None)
            except HTTPError as error:
                cause = type(getattr(error, "reason", None) or error).__name__
                self.result.set_exception(Unavailable(f"the connection failed ({cause})"))
            except Exception as error:
                self.result.set_exception(error)

    def _open(self, address: str) -> urllib3.BaseHTTPResponse:
        """Each redirect is a request of its own, since the proxy, the certificates and the login depend on the host."""
        logins: dict[tuple[str, str], dict[str, str]] = {}
        for _ in range(_MOST_REDIRECTS):
            parts, place = urlsplit(address), origin(address)
            if parts.username or place not in logins:
                logins[place] = urllib3.make_headers(user_agent=_AGENT, basic_auth=_login(address, self._host))
            bare = parts._replace(netloc=parts.netloc.rpartition("@")[2], fragment="")
            proxy = None if proxy_bypass(bare.netloc) else getproxies().get(bare.scheme)
            is_checked = {parts.hostname, place[1]}.isdisjoint(self._trust.hosts)
            response = _connections(proxy, self._trust.certificates, is_checked).request(
                "GET", bare.geturl(), headers=logins[place], retries=self._retries, **_STREAMED
            )
            self._retries = response.retries or self._retries
            if response.status == 200:
                return response
            response.close()
            if not (location := response.get_redirect_location()):
                raise (NotFound if response.status == 404 else Unavailable)(f"the server answered {response.status}")
            address = urljoin(bare.geturl(), location)
        raise Unavailable("the server redirects in a loop")

    def _save(self, response: urllib3.BaseHTTPResponse, target: str) -> bool:
        """False if the connection was cut and attempts are left. urllib3 does not retry a body that is streamed."""
        with response, open(os.devnull if self.result.cancelled() else target, "wb") as file:
            try:
                while block := response.read1(1 << 18, decode_content=False):
                    self.received += file.write(block)
                    if self.received > limits.DOWNLOAD_BYTES or self._stopping.is_set() or self.result.cancelled():
                        raise GateError("the download is larger than any real package, or was stopped")
            except HTTPError as error:
                self._retries = self._retries.increment("GET", error=error)
                return False
        return True


class Downloader:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._stopping = threading.Event()
        self._tools: set[subprocess.Popen[str]] = set()

    def stop(self) -> None:
        """End every download that is under way."""
        self._stopping.set()
        for tool in list(self._tools):
            tool.kill()

    def get(self, address: str, target: str, trust: Trust = SYSTEM_TRUST) -> None:
        """A socket's timeout starts again with every byte, so the transfer runs on a thread that can be given up."""
        transfer = _Transfer(self._host, trust, self._stopping)
        threading.Thread(target=transfer.run, args=(address, target), daemon=True).start()
        before = 0
        while not wait([transfer.result], _PERIOD_SECONDS).done:
            if transfer.received - before < _LEAST_BYTES_A_PERIOD:
                transfer.result.cancel()
                # A server that has begun to send would keep a package manager waiting too.
                raise GateError("the server is too slow") if transfer.received else Unavailable("no answer came")
            before = transfer.received
        transfer.result.result()

    def run(self, command: Sequence[str], folder: str, environ: Mapping[str, str]) -> subprocess.CompletedProcess[str]:
        """One of the user's tools, again while it fails in a way that may pass."""
        for attempt in range(ATTEMPTS):
            try:
                done = self._run_once(command, folder, environ)
            except (OSError, subprocess.TimeoutExpired) as error:
                raise Unavailable(f"{os.path.basename(command[0])} did not run to its end") from error
            is_final = not done.returncode or not _TRANSIENT.search(done.stderr + done.stdout[-2000:])
            if is_final or attempt + 1 == ATTEMPTS or self._stopping.wait(_FIRST_WAIT * 4**attempt):
                break
        return done

    def _run_once(
        self, command: Sequence[str], folder: str, environ: Mapping[str, str]
    ) -> subprocess.CompletedProcess[str]:
        pipe, nothing = subprocess.PIPE, subprocess.DEVNULL
        with subprocess.Popen(
            command, cwd=folder, env=environ, stdin=nothing, stdout=pipe, stderr=pipe, text=True, errors="replace"
        ) as tool:
            self._tools.add(tool)
            try:
                output = tool.communicate(timeout=0 if self._stopping.is_set() else _TOOL_SECONDS)
            finally:
                tool.kill()
                self._tools.discard(tool)
        return subprocess.CompletedProcess(command, tool.returncode, *output)


@cache
def _connections(proxy: str | None, certificates: str | None, is_checked: bool) -> urllib3.PoolManager:
    context = ssl.create_default_context()
    if not is_checked:
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        urllib3.disable_warnings(InsecureRequestWarning)
    elif certificates:
        try:
            context.load_verify_locations(*((None, certificates) if os.path.isdir(certificates) else (certificates,)))
        except OSError as error:
            raise GateError(f"the certificates in {certificates} cannot be read") from error
    options: dict[str, Any] = {"ssl_context": context, "cert_reqs": context.verify_mode, "maxsize": THREADS}
    if proxy is None:
        return urllib3.PoolManager(**options)
    url = urllib3.util.parse_url(proxy if "://" in proxy else f"http://{proxy}")
    login = urllib3.make_headers(proxy_basic_auth=url.auth and unquote(url.auth))
    return urllib3.ProxyManager(url.url, proxy_headers=login, **options)


def origin(address: str) -> tuple[str, str]:
    """The scheme, and `host:port`."""
    parts = urlsplit(address)
    return parts.scheme, f"{parts.hostname}:{parts.port or (443 if parts.scheme == 'https' else 80)}"


def find_tool(host: Host, *names: str) -> str | None:
    return next(filter(None, (shutil.which(name, path=host.environ.get("PATH", "")) for name in names)), None)


def complaint(tool: str, output: str) -> Unavailable:
    """What a tool said went wrong, without any address or part of one, since a secret can be in any part."""
    lines = [line.strip() for line in output.splitlines() if line.strip() and "log of this run" not in line]
    line = next((line for line in lines if re.search(r"\b(?:40[134]|429|5\d\d)\b", line)), lines[-1] if lines else "")
    hidden = r"""\S*(?:://|[tT]oken|_auth)\S*|(?<![^\s'"(])/\S+"""
    return Unavailable(f"{tool} said: " + re.sub(hidden, "...", line)[:200])


def _login(address: str, host: Host) -> str | None:
    parts = urlsplit(address)
    login = f"{unquote(parts.username)}:{unquote(parts.password or '')}" if parts.username else None
    with contextlib.suppress(OSError, netrc.NetrcParseError):
        logins = netrc.netrc(host.environ.get("NETRC") or os.path.join(host.home, ".netrc")).hosts
        # Never the `default` entry: a stranger's lockfile chooses the host.
        if not login and (found := logins.get(parts.hostname or "")):
            login = f"{found[0]}:{found[2] or ''}"
    # urllib3 encodes a login as Latin-1, and registries expect UTF-8.
    return login and login.encode().decode("latin-1")
