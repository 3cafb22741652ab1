- id: licencegate
  name: dependency licences
  description: Fail on any Python, Go or npm dependency whose licence the policy does not allow.
  entry: licencegate check
  language: python
  pass_filenames: false
  # One new import can move a Go module into a judged scope, so Go sources count too.
  files: |
    (?xi)(^|/)(
      [^/]+\.lock | bun\.lockb | (pylock[^/]*|pyproject|licen[cs]egate)\.toml | Pipfile | setup\.(py|cfg)
      | [^/]*requirements[^/]*\.txt | requirements/[^/]+\.txt | environment\.ya?ml
      | (package|package-lock|npm-shrinkwrap)\.json | pnpm-(lock|workspace)\.yaml
      | go\.(mod|sum|work) | vendor/modules\.txt | [^/]+\.go
    )$
