"""The entry point for programs."""

import os
from collections.abc import Sequence

from licencegate.host import Host
from licencegate.model import Report
from licencegate.scan import scan
from licencegate.scan.options import Options


def audit(
    path: str | os.PathLike[str] = ".",
    *,
    policy: str | os.PathLike[str] | None = None,
    components: Sequence[str] = (),
    python: str | os.PathLike[str] | None = None,
    cache: bool = True,
    floor: str | os.PathLike[str] | None = None,
    platform: str | None = None,
) -> Report:
    """Judge every component under `path`, as `licencegate check` does.

    The other arguments are those of `--policy`, `--component`, `--python`, `--no-cache`, `--floor` and `--platform`.
    Raises GateError where the command would exit 2.
    """
    options = Options(
        os.fspath(path),
        None if policy is None else os.fspath(policy),
        [components] if isinstance(components, str) else components,
        None if python is None else os.fspath(python),
        cache,
        floor=None if floor is None else os.fspath(floor),
        platform=platform,
    )
    return scan(options, Host.current())
