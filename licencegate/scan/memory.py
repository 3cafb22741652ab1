"""The last report of each scan, used again while nothing that the scan looked at has changed."""

import io
import os
import pickle
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from licencegate.files import watching
from licencegate.host import Host
from licencegate.model import Report
from licencegate.scan.cache import CacheFile, digest
from licencegate.scan.options import Options
from licencegate.scan.workers import in_parallel, meanwhile

_VARIABLE = "\0"
"""Begins the name of an environment variable among the paths. Alone, it stands for all of them."""
_MOST_REPORTS = 12
_BATCH = 500
_CHARACTERS_WORTH_A_WORKER = 100_000
"""Of paths: a few thousand files."""


def remembered(folder: str, question: object, host: Host, scan: Callable[[Host], Report], options: Options) -> Report:
    """`question` is all that decides the report besides the disk and the host."""
    about = repr((question, os.getcwd(), replace(host, environ={}, now=0, cores=0)))
    file = CacheFile(folder, f"report-{digest(about.encode('utf-8', 'surrogatepass'))[:16]}", _MOST_REPORTS)
    with suppress(pickle.UnpicklingError, EOFError):
        if report := _if_unchanged(io.BytesIO(file.read() or b""), host, options.workers):
            return report
    with watching.watching() as seen:
        report = scan(replace(host, environ=_Watched(host.environ)))
    if options.later and _useful(options.workers, seen) > 1:
        options.later.enter_context(meanwhile(lambda: _keep(file, report, seen, host)))
    else:
        _keep(file, report, seen, host)
    watching.note_all({path: None for path, stamp in seen.items() if stamp is None and path[:1] != _VARIABLE})
    return report


def _keep(file: CacheFile, report: Report, seen: watching.Seen, host: Host) -> None:
    variables = {name: _value(name, host.environ) for name in seen if name.startswith(_VARIABLE)}
    # Lockfiles and the top folders change most often. They are short, and come first so that a change shows at once.
    paths = sorted((path for path, stamp in seen.items() if stamp is None and path not in variables), key=len)
    batches = (paths[start : start + _BATCH] for start in range(0, len(paths), _BATCH))
    stamps = {"\0".join(["", *batch]): watching.stamp("", batch, host.now) for batch in batches}
    in_packages = {joined: stamp for joined, stamp in seen.items() if stamp is not None}
    if all(stamps.values()) and all(in_packages.values()):
        file.write(pickle.dumps((variables, stamps, in_packages)) + pickle.dumps(report))


def _if_unchanged(stream: io.BytesIO, host: Host, workers: int) -> Report | None:
    variables, stamps, in_packages = _Unpickler(stream).load()
    is_same = all(value == _value(name, host.environ) for name, value in variables.items())
    rows = list((stamps | in_packages).items())
    workers = _useful(workers, stamps | in_packages)
    if not (is_same and all(map(_holds, rows[:1])) and all(in_parallel(_holds, rows[1:], workers))):
        return None
    for batch in stamps if watching.is_watching() else ():
        watching.note_all(dict.fromkeys(batch.split("\0")[1:]))
    report: Report = _Unpickler(stream).load()
    return report


def _useful(workers: int, batches: Iterable[str]) -> int:
    return min(workers, sum(map(len, batches)) // _CHARACTERS_WORTH_A_WORKER)


def _holds(row: tuple[str, str]) -> bool:
    top, *names = row[0].split("\0")
    return watching.stamp(top, names) == row[1]


def _value(name: str, environ: Mapping[str, str]) -> str:
    """A digest, since a variable can hold a secret."""
    value = environ.get(name[1:]) if name[1:] else sorted(environ.items())
    return digest(ascii(value).encode())


class _Watched(Mapping[str, str]):
    def __init__(self, environ: Mapping[str, str]) -> None:
        self._environ = environ

    def __getitem__(self, name: str) -> str:
        watching.note(_VARIABLE + name)
        return self._environ[name]

    def __iter__(self) -> Iterator[str]:
        watching.note(_VARIABLE)
        return iter(self._environ)

    def __len__(self) -> int:
        return len(list(iter(self)))


class _Unpickler(pickle.Unpickler):
    """It makes nothing but the report's own records, so a cache file cannot run code."""

    def find_class(self, module: str, name: str) -> Any:
        if module == Report.__module__:
            found = super().find_class(module, name)
            if isinstance(found, type) and found.__module__ == module:
                return found
        raise pickle.UnpicklingError(f"{module}.{name} is no part of a report")
