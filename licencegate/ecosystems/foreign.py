"""The package managers that the gate does not read."""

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

PURL_TYPES = (
    *("alpm", "apk", "cocoapods", "composer", "conan", "conda", "cpan", "cran", "deb", "gem", "generic", "github"),
    *("hackage", "hex", "luarocks", "nuget", "pub", "rpm", "swift"),
)
"""What an SBOM calls their packages' ecosystems."""
