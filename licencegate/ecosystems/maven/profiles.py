"""Which profiles are active, on one machine with one JDK."""

import os
import re
from collections.abc import Callable, Mapping, Sequence

from licencegate.ecosystems.interface import Site
from licencegate.ecosystems.maven import versions
from licencegate.ecosystems.maven.pom import REFERENCE, Profile
from licencegate.ecosystems.maven.settings import Settings
from licencegate.files.tree import resolve

_SYSTEMS = {"linux": "Linux", "darwin": "Mac OS X", "win32": "Windows 10", "freebsd": "FreeBSD"}
_DETECTED = {"darwin": "osx", "win32": "windows", "aarch64": "aarch_64", "x86": "x86_32", "ppc64le": "ppcle_64"}
_DETECTED |= {"amd64": "x86_64", "arm": "arm_32", "s390x": "s390_64"}
_MACHINES = {"x86_64": "amd64", "arm64": "aarch64", "i686": "x86", "armv7l": "arm"}


class Machine:
    def __init__(self, site: Site, settings: Settings, jdk: str) -> None:
        self._site = site
        self.settings = settings
        self.properties_used: set[str] = set()
        self._by_jdk: dict[int, tuple[Profile, bool]] = {}
        platform, machine = site.host.platform, site.host.machine.lower()
        machine = machine if (platform, machine) == ("darwin", "x86_64") else _MACHINES.get(machine, machine)
        system, processor = _DETECTED.get(platform, platform), _DETECTED.get(machine, machine)
        self.facts = {
            "java.version": jdk,
            "java.specification.version": jdk[:3] if jdk.startswith("1.") else re.split(r"\D", jdk)[0],
            "os.name": _SYSTEMS.get(platform, platform),
            "os.arch": machine,
            # The extension os-maven-plugin sets these, and Netty's and gRPC's classifiers are made of them.
            "os.detected.name": system,
            "os.detected.arch": processor,
            "os.detected.classifier": f"{system}-{processor}",
        }

    def value(self, name: str) -> str | None:
        found = self.settings.value(name)
        return self.facts.get(name) if found is None else found

    def active(
        self, profiles: Sequence[Profile], properties: Mapping[str, str], folder: str | None, is_ours: bool
    ) -> list[Profile]:
        """`-P` reaches only what `is_ours`: the project and its parents. `folder` is None for a published POM."""
        chosen = self.settings.chosen if is_ours else {}
        left = [one for one in profiles if chosen.get(one.id, True)]
        self._by_jdk.update((id(one), (one, is_ours)) for one in left if one.activation.get("jdk"))
        found = [one for one in left if one.id in chosen or self._applies(one, properties, folder)]
        return found or [one for one in left if one.activation.get("activeByDefault") == "true"]

    def jdk_conditions(self) -> list[str]:
        """Those that were met on profiles which can change a graph."""
        met = self._by_jdk.values()
        return sorted({one.activation["jdk"] for one, is_ours in met if self.can_change_a_graph(one, is_ours=is_ours)})

    def can_change_a_graph(self, profile: Profile, *, is_ours: bool) -> bool:
        properties, needs, manages, modules, _ = profile.section
        adds = (needs or modules) if is_ours else any(one.scope != "test" for one in needs)
        return bool(adds or manages or not self.properties_used.isdisjoint(properties))

    def _applies(self, profile: Profile, properties: Mapping[str, str], folder: str | None) -> bool:
        stated = {key: value for key, value in profile.activation.items() if value}
        results = [_unless_negated(stated[key], self._os_test(key)) for key in stated if key.startswith("os.")]
        if "jdk" in stated:
            results.append(is_for_jdk(stated["jdk"], self.value("java.version") or ""))
        if name := stated.get("property.name"):
            found = self.value(name.removeprefix("!"))
            wanted = stated.get("property.value")
            results.append(
                _unless_negated(wanted, lambda it: it == found) if wanted else bool(found) != (name[0] == "!")
            )
        if path := stated.get("file.exists") or stated.get("file.missing"):
            results.append(self._exists(path, properties, folder) is ("file.exists" in stated))
        return bool(results) and all(results)

    def _os_test(self, key: str) -> Callable[[str], bool]:
        name = (self.value("os.name") or "").lower()
        if key == "os.family":
            families = ("windows", "winnt", "dos") if name.startswith("windows") else ("unix",)
            return lambda family: family.lower() in families or family.lower() in name
        return lambda written: written.lower() == (self.value(key) or "").lower()

    def _exists(self, path: str, properties: Mapping[str, str], folder: str | None) -> bool | None:
        """None where it cannot be asked, as of a published POM's own folder."""
        path = re.sub(r"^\$\{(?:project\.)?basedir\}", ".", path)
        path = REFERENCE.sub(lambda name: properties.get(name[1]) or self.value(name[1]) or name[0], path)
        if folder is None and not os.path.isabs(path):
            return None
        above, _, name = resolve(folder or "", path).rpartition("/")
        listing = (self._site.disk if os.path.isabs(path) else self._site.tree).listing(above)
        return name in listing.files or name in listing.folders


def _unless_negated(condition: str, test: Callable[[str], bool]) -> bool:
    return test(condition.removeprefix("!")) != condition.startswith("!")


def is_for_jdk(condition: str, jdk: str) -> bool:
    if not versions.is_range(condition):
        return _unless_negated(condition, jdk.startswith)
    # Maven reads only the first interval and three numbers, and forgives a bracket that is not closed.
    low, high = [*condition.replace(" ", "").split(","), ")"][:2]
    interval = f"{low.rstrip(']')},{high if high.endswith((']', ')')) else ')'}"
    return versions.admits(interval, ".".join(re.findall(r"\d+", jdk)[:3]))
