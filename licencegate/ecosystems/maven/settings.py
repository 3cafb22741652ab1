"""What Maven is told from outside the POM: `settings.xml`, `.mvn/`, its variables, and the JDK that runs it."""

import os
import re
from collections.abc import Iterator
from functools import cached_property
from xml.etree.ElementTree import Element

from licencegate.ecosystems.interface import Site
from licencegate.ecosystems.maven.markup import below, load_xml, texts, values
from licencegate.ecosystems.maven.pom import FILE, REFERENCE, read_profiles
from licencegate.files import watching
from licencegate.files.parsing import text_of
from licencegate.files.tree import join, resolve

_WORD = re.compile(r"""(?:"[^"]*"|'[^']*'|\S)+""")
_OPTION = re.compile(r"(--define|--activate-profiles|--settings|--global-settings|-gs|-[DPs])=?(.*)")
_SHORT = {"--define": "-D", "--activate-profiles": "-P", "--settings": "-s", "--global-settings": "-gs"}
_JAVA_VERSION = re.compile(r'^JAVA_VERSION="?([^"\s]+)', re.MULTILINE)
_BUILD_TOP = ("maven.multiModuleProjectDirectory", "session.rootDirectory", "session.topDirectory")


class Settings:
    def __init__(self, site: Site) -> None:
        self._site = site
        environ = site.host.environ
        self._top = next((one for one in folders_above(site) if ".mvn" in site.tree.listing(one).folders), site.folder)
        committed = _options(self._config("maven.config"))
        options = committed + _options(environ.get("MAVEN_ARGS", ""))
        self.committed = _defined(committed)
        """Those of the user's properties that are in the repository, and so are no secret."""
        self.user = _defined(options)
        self.system = {"user.home": site.host.home, **dict.fromkeys(_BUILD_TOP, site.disk.absolute(self._top))}
        self.system |= _defined(_options(f"{self._config('jvm.config')} {environ.get('MAVEN_OPTS', '')}"))
        self.home = self._installation("mvn", "MAVEN_HOME", "M2_HOME")
        self.files = dict(self._files(dict(options)))
        """The user's, then the installation's."""
        self.profiles = [profile for top in reversed(self.files.values()) for profile in read_profiles(top)]
        named = [name for top in self.files.values() for name in texts(top, "activeProfiles")]
        named += (name.strip() for option, names in options if option == "-P" for name in names.split(","))
        self.chosen = {name.lstrip("+?!-"): not name.startswith(("!", "-")) for name in named}
        """For each profile that is named, whether it is turned on."""

    def _config(self, name: str) -> str:
        text = text_of(self._site.tree.read(join(self._top, f".mvn/{name}")) or b"")
        return re.sub(r"(?m)^\s*#.*", "", text)

    def _files(self, options: dict[str, str]) -> Iterator[tuple[str, Element]]:
        home = self.home
        users = os.path.join(self.system["user.home"], ".m2", "settings.xml")
        for path in (options.get("-s", users), options.get("-gs", home and f"{home}/conf/settings.xml")):
            absolute = path and self._absolute(path)
            if absolute and (content := self._site.disk.read(absolute)):
                name = self._site.inside(absolute) or absolute
                yield name, load_xml(content, name, "settings").top

    def _absolute(self, path: str) -> str:
        return os.path.normpath(os.path.join(self._site.disk.root, self._top, self.expand(path)))

    def _installation(self, program: str, *variables: str) -> str | None:
        """The folder that a variable names, else the one whose `bin` has the program that PATH leads to."""
        environ = self._site.host.environ
        if named := next(filter(None, map(environ.get, variables)), None):
            return named
        folders = filter(os.path.isabs, environ.get("PATH", "").split(os.pathsep))
        paths = (os.path.join(folder, program + end) for folder in folders for end in ("", ".exe", ".cmd"))
        found = next(filter(watching.is_file, paths), None)
        return found and os.path.dirname(os.path.dirname(watching.real_path(found)))

    def value(self, name: str) -> str | None:
        if name in self.user or name in self.system:
            return self.user.get(name, self.system.get(name))
        return self._site.host.environ.get(name[4:]) if name.startswith("env.") else None

    def expand(self, text: str) -> str:
        return REFERENCE.sub(lambda name: self.value(name[1]) or name[0], text)

    def entries(self, tag: str) -> list[dict[str, str]]:
        """The mirrors or the servers."""
        found = (values(one) for top in self.files.values() for one in below(top, tag))
        return [{key: self.expand(value) for key, value in one.items()} for one in found]

    @cached_property
    def local_repository(self) -> str:
        stated = (values(top).get("localRepository") for top in self.files.values())
        named = next(filter(None, (self.value("maven.repo.local"), *stated)), "${user.home}/.m2/repository")
        return self._absolute(named)

    @cached_property
    def jdk(self) -> str | None:
        """The version of the JDK that would run Maven, if there is one here."""
        home = self._installation("java", "JAVA_HOME")
        # In Java 8 the program is in the JDK's `jre` folder.
        files = (self._site.disk.read(f"{home}/{path}") for path in (("release", "../release") if home else ()))
        found = _JAVA_VERSION.search(text_of(next(filter(None, files), b"")))
        return found[1] if found else None


def folders_above(site: Site) -> Iterator[str]:
    """The site's folder and each above it: to the top of the git work tree, and further while there are POMs."""
    depth = (len(site.folder.split("/")) if site.folder else 0) + site.work_tree.count("..")
    for up in range(depth + site.disk.root.count("/") + 1):
        folder = resolve(site.folder, "../" * up)
        if up > depth and not (site.is_work_tree and site.disk.head(join(folder, FILE), 1)):
            return
        yield folder


def _options(text: str) -> list[tuple[str, str]]:
    words = (re.sub("[\"']", "", word) for word in _WORD.findall(text))
    matches = filter(None, map(_OPTION.fullmatch, words))
    return [(_SHORT.get(found[1], found[1]), found[2] or next(words, "")) for found in matches]


def _defined(options: list[tuple[str, str]]) -> dict[str, str]:
    pairs = (written.partition("=") for option, written in options if option == "-D")
    return {name: value if equals else "true" for name, equals, value in pairs}
