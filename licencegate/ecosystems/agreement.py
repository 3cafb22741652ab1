"""Choosing the registry for a package whose lockfile names none.

A public registry can hold a stranger's package under a private package's name, and each package manager has its own
rules for which setting wins. So no setting wins here: a fetcher collects them all, and they have to agree.
"""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from licencegate.errors import GateError
from licencegate.files.addresses import without_secrets

PUBLIC = ""
"""Stands for the address of the ecosystem's public registry."""
_FLAG = re.compile(r"(?:([^=]+?)=)?((?:sparse\+)?(?:https?|file)://\S+)", re.IGNORECASE)


class NamedRegistry(NamedTuple):
    """A registry, as one setting names it."""

    address: str | None
    """None where the setting cannot be worked out."""
    setting: str
    """Such as "registry in .npmrc". Where there is no address, it also says why."""


def plain(address: str) -> str:
    """The same for two spellings of one registry."""
    return re.sub(r"(?<=://)[^/]*@|/+$", "", address)


def agreed(named: Collection[NamedRegistry]) -> str | None:
    """The one address that all of them name; None if there are none."""
    if unknown := [one.setting for one in named if one.address is None]:
        raise GateError(f"its registry cannot be told from {unknown[0]}; name it with --registry")
    addresses = [one.address or PUBLIC for one in named]
    if len(set(map(plain, addresses))) > 1:
        raise disagreement(named)
    # The longest spelling is one with a login, if any has.
    return max(addresses, key=len, default=None)


def disagreement(named: Iterable[NamedRegistry]) -> GateError:
    shown = (f"{one.setting} ({without_secrets(one.address or 'the public one')})" for one in dict.fromkeys(named))
    return GateError(f"the settings disagree on its registry: {', '.join(shown)}; choose one with --registry")


class Flags:
    """The values of `--registry`: each an address, which may follow `ECOSYSTEM=` or `PACKAGE=`."""

    def __init__(self, values: Sequence[str] = ()) -> None:
        self._flags: list[tuple[str, str]] = []
        for value in values:
            if not (found := _FLAG.fullmatch(value)):
                raise GateError(
                    "--registry takes an address, such as https://registry.example.test/ or 'acme-*=https://...'"
                )
            self._flags.append((found[1] or "", found[2]))

    def choice(
        self, ecosystem: str, package: str, named: Collection[NamedRegistry], *, is_tied: bool = False
    ) -> str | None:
        """The user's word on a package. `is_tied` says that the settings are for it or its scope, not for all."""
        own = self._given(lambda key: fnmatchcase(package, key))
        general = self._given(lambda key: key == ecosystem) or self._given(lambda key: not key)
        stated = {plain(one.address): one.address for one in sorted(named, key=str) if one.address}
        known = [flag for flag in general if plain(flag.address or "") in stated]
        # An address for all packages does not take one away from a registry of its own.
        is_settled = is_tied and len(stated) == 1 and all(one.address for one in named)
        chosen = agreed(own or known or ([] if is_settled else general))
        # The settings' spelling of the address may have a login.
        return chosen and max(chosen, stated.get(plain(chosen), ""), key=len)

    def _given(self, applies: Callable[[str], bool]) -> list[NamedRegistry]:
        return [NamedRegistry(address, "--registry") for key, address in self._flags if applies(key)]
