"""The report, and the frozen records that it holds."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import ClassVar, Literal, NamedTuple, get_args

SCHEMA = 1
"""The version of the JSON report's format."""

Scope = Literal["runtime", "system", "test", "dev"]
Verdict = Literal["allowed", "excepted", "skipped", "denied", "unlisted", "unknown", "missing"]
BundledKind = Literal["code", "library", "aside", "paper"]
Effect = Literal["listed", "warns", "judged"]
Linking = Literal["static", "dynamic", "program", "loaded"]
Ground = Literal["licence", "unread", "unexplained", "absent", "uninspected", "relicensed"]
"""What a verdict rests on."""
Category = Literal[
    "public-domain", "permissive", "weak-copyleft", "strong-copyleft", "network-copyleft", "not-open", "unknown"
]

SCOPES: tuple[Scope, ...] = get_args(Scope)
"""Widest first."""
SHIPPED: tuple[Scope, ...] = ("runtime", "system")
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
CATEGORIES: tuple[Category, ...] = get_args(Category)
"""Least demanding first."""
UNREAD = "LicenseRef-Unread"
"""The licence of a file in use that could not be read whole."""
_NAMED_COMPONENTS = 3
_LINKED: dict[Linking | None, str] = {
    "static": ", linked statically",
    "dynamic": ", linked dynamically",
    "program": ", run as a separate program",
    "loaded": ", loaded at run time",
    None: "",
}
PROBLEMS: tuple[Verdict, ...] = ("denied", "unlisted", "unknown", "missing")


class Remark(str):
    """A warning about packages. It reads as its whole sentence."""

    brief: str = ""
    """The sentence with a long list of names cut short."""
    about: tuple[str, str] | None = None
    """The component's path and the purl, if it is about one package."""


def some(names: Iterable[str], most: int = 8) -> str:
    """The first few names, and a count of the rest."""
    distinct = list(dict.fromkeys(names))
    return ", ".join(distinct[:most]) + (f" and {len(distinct) - most:,} more" if len(distinct) > most else "")


@dataclass(frozen=True)
class Evidence:
    """One thing that was read: a declaration, a licence file, a clarification, a fault, or a void grant."""

    kind: Literal["declared", "file", "readme", "clarification", "fault", "set-aside"]
    source: str
    value: str
    exact: bool = True
    """False for a standard licence that has been reworded."""

    NO_LICENCE: ClassVar[str] = "no licence recognised"
    """The `value` of a file that is no licence."""


@dataclass(frozen=True)
class Bundled:
    """A further licence inside a package."""

    licence: str
    source: str
    components: tuple[str, ...] = ()
    """The libraries or projects that it is for, where they are named."""
    kind: BundledKind = "paper"
    line: int | None = None
    paths: tuple[str, ...] = ()
    """In a report, every file that has this finding. `source` is the first."""
    effect: Effect = "listed"
    """What the policy makes of it. One that is "judged" counts as part of the package's licence."""
    system: bool = False
    """It is the runtime of a compiler, a C library or a hardware maker."""
    linking: Linking | None = None
    """How code in use joins the program."""
    note: str = ""
    """The chain by which it is in use, or the reason that it is not."""
    needs: tuple[tuple[str, ...], ...] = ()
    """Unless this is empty, it is in use only while all the features in one of these are on."""
    path: str = field(default="", compare=False)
    """`source` as a path inside the package, which a policy's `files` matches."""

    @property
    def component(self) -> str | None:
        """The first few of `components`, and a count of the rest."""
        return some(self.components, _NAMED_COMPONENTS) or None

    @property
    def files(self) -> int:
        return len(self.paths) or 1

    def __str__(self) -> str:
        """A phrase that follows the package's name."""
        what = {
            "code": "ships {} code",
            "library": "ships a library under {}",
            "aside": "has data or unused files under {}",
        }
        named = f" ({self.component})" if self.component else ""
        place = f"{self.source}:{self.line}" if self.line else self.source
        more = f" and {self.files - 1:,} more" if self.files > 1 else ""
        return f"{what.get(self.kind, 'names {}').format(self.licence)}{named} in {place}{more}{_LINKED[self.linking]}"


@dataclass(frozen=True)
class Unexplained:
    """A passage of a licence file that is no licence, notice, title, copyright line or pointer."""

    source: str
    lines: tuple[int, int]
    digest: str
    text: str
    may_set_terms: bool = True
    """False for a title, thanks, a history or a list of parts, which is no warning."""


class LicenceText(NamedTuple):
    role: str
    file: str
    """Where the scan put it."""
    holds: frozenset[str]
    """The licences whose terms it sets out."""
    names: frozenset[str]
    """Those, and the ones that it only refers to."""


class Attribution(NamedTuple):
    """What notices and SBOMs say of a package beyond its verdict. A plain check does not gather it."""

    copyrights: tuple[str, ...] = ()
    supplier: str | None = None
    download: str | None = None
    hashes: tuple[tuple[str, str], ...] = ()
    """Each as the algorithm's name in `hashlib`, and hexadecimal digits."""
    here: bool = True
    """It ships on the host's platform."""
    has_notice: bool | None = None
    """Whether it has a NOTICE file. None where its files are not known."""
    has_texts: bool = False
    """Its `documents` are all the texts that it ships, even if there are none."""


@dataclass(frozen=True)
class Location:
    """The manifest or lockfile that brings a package in. The line is found only for what gets an annotation."""

    file: str
    line: int | None = None


@dataclass(frozen=True)
class Layer:
    """A layer of an image, counted from 1. A root folder has only one, with no number."""

    number: int = 0
    digest: str = ""
    instruction: str = ""
    """The line of the Dockerfile that made it, if the image's history says."""

    def __str__(self) -> str:
        return f"layer {self.number} ({self.digest.partition(':')[2][:12]})"


@dataclass(frozen=True)
class Unclarified:
    """How a package would be judged without a clarification that is not tied to its version."""

    licence: str | None
    verdict: Verdict
    fails: bool


class Offer(NamedTuple):
    """A part of a project that may not ship, and the policy key that would say so."""

    key: str
    name: str
    among: frozenset[str] = frozenset()
    """Where the key lists what does ship, all that ships now."""


@dataclass(frozen=True)
class Package:
    name: str
    version: str | None
    purl: str
    scope: Scope
    direct: bool
    licence: str | None
    elected: str | None
    verdict: Verdict
    reason: str
    via: tuple[str, ...]
    evidence: tuple[Evidence, ...] = ()
    bundled: tuple[Bundled, ...] = ()
    fails: bool = False
    """The verdict is a problem, and the policy's `warn` does not name it."""
    conflict: bool = False
    """The declaration and the licence files disagree, so both apply."""
    offending: tuple[str, ...] = ()
    """The licences that an exception would have to cover."""
    rule: str | None = None
    """Where the rule that decided is written."""
    remedy: str | None = None
    """For a missing package, the command that mends it."""
    why: str | None = None
    """Its entry in the policy's `[reasons]`."""
    required_by: tuple[str, ...] = ()
    """The purls of the packages that depend on it."""
    stray: bool = False
    """It is installed, and no lockfile or manifest accounts for it."""
    location: Location | None = None
    documents: tuple[LicenceText, ...] = field(default=(), repr=False, compare=False)
    """Its licence and NOTICE files, which are kept only for `notices`."""
    ecosystem: str = ""
    """Its component's, except in an SBOM, which can hold packages of several."""
    category: Category = "unknown"
    url: str | None = None
    """Its project's source or home page."""
    unexplained: tuple[Unexplained, ...] = ()
    inspected: bool = False
    """The files that it ships were read, here or by `fetch`."""
    unidentified: tuple[str, ...] = ()
    unread_files: tuple[str, ...] = ()
    """Files in use that could not be read whole."""
    decided_by: str = "policy"
    """Or "floor"."""
    unclarified: Unclarified | None = None
    locked: bool = field(default=True, repr=False, compare=False)
    """False where its version is known only from what is installed, or from a pin in a manifest."""
    unpublished: bool = field(default=False, repr=False, compare=False)
    """It comes from git or a folder, and not from a registry."""
    scanned_as: tuple[str, ...] = field(default=(), repr=False, compare=False)
    """For a problem, the folder and the options that a command needs to see it again."""
    attribution: Attribution = field(default=Attribution(), repr=False, compare=False)
    ground: Ground = field(default="licence", repr=False, compare=False)
    imported_by: str | None = field(default=None, repr=False, compare=False)
    """For one that is listed as dev, a file of the project's that imports it into the product."""
    offers: tuple[Offer, ...] = field(default=(), repr=False, compare=False)
    """For a problem that only optional parts of the project bring in, those parts."""
    deciding_file: str = field(default="", repr=False, compare=False)
    """Where it is `unknown` for a file that it ships, that file's path in the package."""
    recorded: bool = field(default=False, repr=False, compare=False)
    """Its evidence is an entry of `licences.lock`."""
    outdated: bool = field(default=False, repr=False, compare=False)
    """That entry is an earlier release's, which inspected less or nothing."""
    layer: Layer | None = None
    """Only in an image."""
    source_package: str | None = None
    """For a system package, the name and version of what it was built from."""

    @property
    def is_problem(self) -> bool:
        """Whether it needs a look. A system has many packages whose terms have no name, and they do not."""
        return self.verdict in PROBLEMS and (self.fails or self.scope != "system")

    @property
    def label(self) -> str:
        return f"{self.name} {self.version}" if self.version else self.name


@dataclass(frozen=True)
class Component:
    name: str
    path: str
    ecosystem: str
    packages: tuple[Package, ...]
    places: tuple[str, ...] = ()
    """The lockfiles, manifests, environments and caches that were used."""
    scopes: tuple[Scope, ...] = ("runtime", "test")
    """The scopes that its policy judges."""
    requires_reasons: bool = False
    project: tuple[str, str | None] | None = field(default=None, repr=False, compare=False)
    """The name and version in its manifest. Like `runtime`, it is gathered with its packages' `attribution`."""
    runtime: Package | None = field(default=None, repr=False, compare=False)
    """What the toolchain puts into every program, and no lockfile lists."""

    @property
    def failures(self) -> tuple[Package, ...]:
        return tuple(package for package in self.packages if package.fails)

    @property
    def passed(self) -> bool:
        return not self.failures


@dataclass(frozen=True)
class Setting:
    """One key of the policy that was in force, after inheritance. A component has only those that differ."""

    component: str | None
    key: str
    values: tuple[str, ...]


@dataclass(frozen=True)
class Unread:
    """A project, or a folder that may hold one, whose dependencies were not judged."""

    path: str
    file: str
    reason: str = ""
    fails: bool = False


class Product(NamedTuple):
    """What an SBOM is about."""

    name: str = "repository"
    version: str | None = None
    supplier: str | None = None
    created: str = "1970-01-01T00:00:00Z"
    with_reasons: bool = False
    """Whether to give each verdict's reason, which can quote the policy's internal notes."""


@dataclass(frozen=True)
class Report:
    components: tuple[Component, ...]
    warnings: tuple[str, ...] = ()
    policy: tuple[Setting, ...] = field(default=(), repr=False)
    folder: str = field(default="", compare=False)
    """The repository, from the working folder, if it is below that. It is not in the JSON report."""
    unread: tuple[Unread, ...] = ()
    floor: tuple[Setting, ...] = field(default=(), repr=False)
    """The settings of `--floor`, with what it trusts of the policy."""
    product: Product = field(default=Product(), repr=False, compare=False)
    failures_left_out: int = field(default=0, repr=False)
    """How many failing packages a narrowed listing does not show."""
    dockerfiles: tuple[str, ...] = field(default=(), repr=False)
    """What these install is not judged."""
    narrowed_by: tuple[str, ...] = field(default=(), repr=False)
    """The options, such as `--component web`, that make it a report of only a part of the repository."""

    def __iter__(self) -> Iterator[tuple[Component, Package]]:
        return ((component, package) for component in self.components for package in component.packages)

    @property
    def packages(self) -> tuple[Package, ...]:
        return tuple(package for _, package in self)

    @property
    def failures(self) -> tuple[Package, ...]:
        return tuple(package for _, package in self if package.fails)

    @property
    def passed(self) -> bool:
        return not (self.failures or self.failures_left_out) and not any(project.fails for project in self.unread)

    @property
    def summary(self) -> dict[Verdict, int]:
        counts = Counter(package.verdict for _, package in self)
        return {verdict: counts[verdict] for verdict in VERDICTS}
