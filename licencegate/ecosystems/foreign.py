"""The package managers that the gate does not read."""

import re
from collections.abc import Iterable, Iterator

MANIFESTS = {
    "Scala": r"build\.(?:sbt|mill)",
    "Ivy": r"ivy\.xml",
    "Clojure": r"deps\.edn|project\.clj",
    "Bundler": r"gemfile|gemfile\.lock|gems\.rb|.+\.gemspec",
    "Composer": r"composer\.(?:json|lock)",
    "NuGet": r".+\.(?:csproj|fsproj|vbproj|slnx?)|directory\.packages\.props|"
    r"packages\.config|packages\.lock\.json|paket\.dependencies",
    "Swift": r"package\.(?:swift|resolved)",
    "CocoaPods": r"podfile|podfile\.lock",
    "Carthage": r"cartfile",
    "Dart": r"pubspec\.(?:yaml|lock)",
    "Hex": r"mix\.exs|rebar\.config|gleam\.toml",
    "Conan": r"conanfile\.(?:txt|py)",
    "vcpkg": r"vcpkg\.json",
    "Haskell": r".+\.cabal|stack\.yaml",
    "OCaml": r".+\.opam",
    "R": r"renv\.lock",
    "Julia": r"(?:julia)?manifest\.toml",
    "CPAN": r"cpanfile",
    "LuaRocks": r".+\.rockspec",
    "Bazel": r"module\.bazel",
    "Deno": r"deno\.jsonc?",
    "Bower": r"bower\.json",
    "Elm": r"elm\.json",
    "Zig": r"build\.zig\.zon",
    "Crystal": r"shard\.yml",
    "Nimble": r".+\.nimble",
    "Dub": r"dub\.(?:json|sdl)",
    "dep and Glide": r"gopkg\.toml|glide\.yaml",
    "Pixi": r"pixi\.toml",
}

_INSTALLED = {
    "RubyGems": r"(.*/specifications)/[^/]+\.gemspec",
    "Composer": r"((?:.*/)?vendor/composer)/installed\.json",
    "NuGet": r"(.+)\.deps\.json",
    "R": r"(.+)/[^/]+/Meta/package\.rds",
    "CPAN": r"(.+?)/auto/.+/\.packlist",
    "LuaRocks": r"(.+/luarocks)/.+\.rockspec",
    "Hex": r"(.+)/[^/]+/ebin/[^/]+\.app",
}
"""What their installers leave in a built product. The group is what one install's files share."""
_INSTALLED_ENDINGS = (".gemspec", ".json", ".rds", ".packlist", ".rockspec", ".app")

PURL_TYPES = (
    *("alpm", "apk", "cocoapods", "composer", "conan", "conda", "cpan", "cran", "deb", "gem", "generic", "github"),
    *("hackage", "hex", "luarocks", "nuget", "pub", "rpm", "swift"),
)
"""What an SBOM calls their packages' ecosystems."""


def installed(paths: Iterable[str]) -> Iterator[tuple[str, str]]:
    """One file of each install, with the reason that it is not read."""
    likely = [path for path in paths if path.endswith(_INSTALLED_ENDINGS)]
    for manager, pattern in _INSTALLED.items():
        found = {match[1]: match[0] for match in map(re.compile(pattern).fullmatch, reversed(likely)) if match}
        yield from ((file, f"packages that {manager} installed are not read") for file in found.values())
