"""Seeded builds that use everything which bears on Maven's choice of versions and scopes."""

import random

from tests.ecosystems.maven.builds import (
    bom,
    dependency,
    jar,
    listed_versions,
    parent,
    pom,
    published,
    section,
    stem,
    tags,
)

VERSIONS = ("1.0-beta-2", "1.0", "1.9", "1.10")
RANGES = ("[1.0,)", "(,1.9]", "[1.9]", "(1.0-alpha,1.10)", "[1.0],[1.10]")
SCOPES = (None, None, None, None, "compile", "runtime", "runtime", "provided", "test")
ACTIVATIONS = (
    tags(activeByDefault="true"),
    *(tags(jdk=one) for one in ("[9,)", "(,11)", "1.8", "!1.8", "[11,17]", "[17,18)")),
    *(tags(os=tags(family=one)) for one in ("unix", "windows", "!mac")),
    *(tags(property=tags(name=one)) for one in ("absent", "!absent")),
    tags(jdk="[9,)", os=tags(family="windows")),
)
LIBRARIES = 12


class Build:
    """One module, with libraries, parents and BOMs that only it uses."""

    def __init__(self, seed):
        self.name = f"m{seed}"
        self._random = random.Random(seed)
        self._has_ranges, self.has_cycles = self._chance(0.3), self._chance(0.15)
        self.files = {}
        for at in range(LIBRARIES):
            self._library(at)
        self._shared("inner", manages=self._managed(-1))
        self._shared("outer", manages=[bom(f"{self.name}-inner"), *self._managed(-1)])
        self._shared("other", manages=self._managed(-1))
        imports = [bom(f"{self.name}-{one}") for one in self._random.sample(("outer", "other"), self._count(2))]
        self._shared("base", manages=[*self._managed(-1), *imports[:1]], needs=self._needs(-1, 1))
        self.files[f"{self.name}/pom.xml"] = pom(
            self.name,
            needs=self._needs(-1, 5, least=2),
            manages=[*imports[1:], *self._managed(-1)],
            parent=parent(f"{self.name}-base", relativePath=""),
            properties=self._properties() if self._chance(0.5) else None,
            profiles=self._profiles(-1),
        )

    def _chance(self, share):
        return self._random.random() < share

    def _count(self, most, least=0):
        return self._random.randint(least, most)

    def _properties(self):
        return tags(chosen=self._random.choice(VERSIONS), indirect="${chosen}")

    def _shared(self, name, **more):
        name = f"{self.name}-{name}"
        self.files[f"{stem(name)}.pom"] = pom(name, packaging="pom", properties=self._properties(), **more)

    def _later(self, at, count):
        later = range(LIBRARIES) if self.has_cycles and self._chance(0.2) else range(at + 1, LIBRARIES)
        return [f"{self.name}-l{one}" for one in self._random.sample(later, min(count, len(later))) if one != at]

    def _entry(self, name, at, **more):
        version = self._random.choice(RANGES if self._has_ranges and self._chance(0.15) else (*VERSIONS, "${indirect}"))
        without = self._later(at, self._count(2)) if self._chance(0.3) else ["*"] * self._chance(0.03)
        classifier = "native" if self._chance(0.08) else None
        return dependency(name, version, without=without, classifier=classifier, **more)

    def _needs(self, at, most, least=0):
        return [
            self._entry(name, at, scope=self._random.choice(SCOPES), optional="true" if self._chance(0.1) else None)
            for name in self._later(at, self._count(most, least))
        ]

    def _managed(self, at):
        scopes = (*SCOPES, *[None] * 10)
        return [self._entry(name, at, scope=self._random.choice(scopes)) for name in self._later(at, self._count(2))]

    def _profiles(self, at):
        found = (
            tags(id=f"p{number}", activation=self._random.choice(ACTIVATIONS))
            + section(self._needs(at, 2), self._managed(at), properties=self._properties())
            for number in range(self._count(2) if self._chance(0.4) else 0)
        )
        return "".join(tags(profile=one) for one in found) or None

    def _library(self, at):
        name, family = f"{self.name}-l{at}", f"family{at}"
        self.files |= listed_versions(name, *VERSIONS)
        inherited = self._later(at, 1)
        self._shared(family, manages=[self._entry(one, at).replace(tags(classifier="native"), "") for one in inherited])
        # Either all its versions have moved to another library, or the later ones to a name of their own.
        target = (self._later(at, 1) if self._chance(0.03) and not self.has_cycles else None) or [f"{name}-new"]
        first_moved = 0 if target != [f"{name}-new"] else 2 if self._chance(0.1) else len(VERSIONS)
        for version in VERSIONS:
            moved = target if version in VERSIONS[first_moved:] else []
            if moved == [f"{name}-new"]:
                self.files |= published(moved[0], version, self._needs(at, 2), properties=self._properties())
            needs = self._needs(at, 4)
            needs += [dependency(one, None) for one in inherited if f">{one}<" not in "".join(needs)]
            self.files[f"{stem(name, version)}.pom"] = pom(
                name,
                version,
                needs,
                ["MIT"],
                parent=parent(f"{self.name}-{family}"),
                properties=self._properties() if self._chance(0.5) else None,
                profiles=self._profiles(at),
                distributionManagement=tags(relocation=tags(artifactId=moved[0])) if moved else None,
            )
            self.files |= dict.fromkeys((f"{stem(name, version)}{end}.jar" for end in ("", "-native")), _EMPTY)


_EMPTY = jar()
