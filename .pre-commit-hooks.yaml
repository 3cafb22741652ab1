- id: licencegate
  name: dependency licences
  description: Fail on any dependency whose licence the policy does not allow.
  entry: licencegate check
  language: python
  pass_filenames: false
  # A requirements file can include a file of any name, and so can a policy, so whole kinds of file count.
  # One new import can move a Go module into a judged scope, so Go sources count too.
  # The last five lines are the manifests of projects that the gate reports as unread.
  files: |
    (?xi)(^|/)(
      [^/]+\.(lock|lockb|toml|in|pip) | (?!(readme|notes|todo|changes|changelog|authors|robots|cmakelists)\.)[^/]+\.txt
      | Pipfile | setup\.(py|cfg) | environment\.ya?ml | conda-lock\.yml
      | (package|package-lock|npm-shrinkwrap|vlt-lock)\.json | (pnpm-lock|pnpm-workspace|shrinkwrap)\.yaml
      | go\.(mod|sum|work) | [^/]+\.go
      | \.cargo/config | \.mvn/[^/]+\.config | \.gitmodules
      | [^/]*(bom|cdx|cyclonedx|spdx)[^/]*\.json | s?boms?/[^/]+\.json
      | (pom|ivy)\.xml | (build|settings)\.gradle(\.kts)? | build\.(sbt|mill) | deps\.edn | project\.clj
      | Gemfile | gems\.rb | [^/]+\.(gemspec|csproj|fsproj|vbproj|cabal|opam|rockspec|nimble|slnx?) | Podfile | Cartfile | cpanfile
      | (composer|packages\.lock|vcpkg|bower|elm|deno|dub)\.jsonc? | packages\.config | paket\.dependencies
      | Package\.(swift|resolved) | (pubspec|stack|glide)\.yaml | shard\.yml | mix\.exs | rebar\.config
      | conanfile\.py | MODULE\.bazel | build\.zig\.zon | gradle\.lockfile | dub\.sdl | Directory\.Packages\.props
    )$
