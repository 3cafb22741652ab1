name: licencegate
description: Fail on any dependency whose licence the policy does not allow.

inputs:
  path:
    description: The folder to judge, or a saved image.
    default: .
  image:
    description: The name of an image in the runner's Docker, to judge in place of the folder.
    default: ""
  platform:
    description: Which image of an index, such as linux/arm64.
    default: ""
  base:
    description: A git revision or a saved report. With it, only what the change brings in can fail.
    default: ""
  policy:
    description: A policy file or a preset, in place of the repository's own policy.
    default: ""
  floor:
    description: A second policy file, which the repository's own cannot loosen.
    default: ""
  policy-from:
    description: With "base", the change is judged by the base's policy, so that it cannot approve itself.
    default: head
  verify:
    description: With "true", the entries of licences.lock (with a base, those that changed) are downloaded and compared.
    default: "false"
  sarif:
    description: A file to write every problem to, as SARIF.
    default: ""

runs:
  using: composite
  steps:
    # The gate has a Python and an environment of its own, so it changes nothing that it judges.
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false

    - id: install
      name: Install licencegate
      shell: bash
      env:
        GATE_PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        # On a self-hosted runner that Python has to be told where its own library is.
        export LD_LIBRARY_PATH="$(dirname "$GATE_PYTHON")/../lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$GATE_PYTHON" -I -m venv "$RUNNER_TEMP/licencegate"
        for scripts in "$RUNNER_TEMP"/licencegate/{Scripts,bin}; do [ ! -d "$scripts" ] || break; done
        "$scripts/pip" install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        where='from licencegate.host import Host; from licencegate.scan.options import cache_folder as f; print(f(Host.current()))'
        cache=$("$scripts/python" -P -c "$where")
        echo "cache=$cache" >> "$GITHUB_OUTPUT"

    # A pull request can save a cache for its own later runs, so a job that has to withstand one starts with none.
    - id: cache
      if: inputs.floor == '' && inputs.policy-from != 'base'
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.install.outputs.cache }}
        key: licencegate-${{ runner.os }}-${{ github.job }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: licencegate-${{ runner.os }}-${{ github.job }}-

    - name: Judge the dependencies
      shell: bash
      env:
        GATE_PYTHON: ${{ steps.python.outputs.python-path }}
        GATE_PATH: ${{ inputs.path }}
        GATE_IMAGE: ${{ inputs.image }}
        GATE_PLATFORM: ${{ inputs.platform }}
        GATE_BASE: ${{ inputs.base }}
        GATE_POLICY: ${{ inputs.policy }}
        GATE_FLOOR: ${{ inputs.floor }}
        GATE_POLICY_FROM: ${{ inputs.policy-from }}
        GATE_VERIFY: ${{ inputs.verify }}
        GATE_SARIF: ${{ inputs.sarif }}
      run: |
        for scripts in "$RUNNER_TEMP"/licencegate/{Scripts,bin}; do [ ! -d "$scripts" ] || break; done
        # Packages that the job installed with a bare `pip install` are in the job's own Python.
        if [ -z "$VIRTUAL_ENV$CONDA_PREFIX" ] && command -v python >/dev/null; then
          VIRTUAL_ENV=$(python -I -c 'import sys; print(sys.prefix)')
          export VIRTUAL_ENV
        fi
        if [ -n "$GATE_IMAGE" ]; then
          GATE_PATH="$RUNNER_TEMP/licencegate-image.tar"
          trap 'rm -f "$GATE_PATH"' EXIT
          docker save --output "$GATE_PATH" -- "$GATE_IMAGE" || exit 2
        fi
        export LD_LIBRARY_PATH="$(dirname "$GATE_PYTHON")/../lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        scan=("$GATE_PATH" ${GATE_POLICY:+"--policy=$GATE_POLICY"} ${GATE_FLOOR:+"--floor=$GATE_FLOOR"})
        [ -z "$GATE_PLATFORM" ] || scan+=("--platform=$GATE_PLATFORM")
        [ "$GATE_VERIFY" != true ] || "$scripts/licencegate" fetch --verify "${scan[@]}" ${GATE_BASE:+"--base=$GATE_BASE"}
        report=(--format github --format "markdown=$GITHUB_STEP_SUMMARY")
        if [ -z "$GATE_BASE" ]; then
          "$scripts/licencegate" check "${scan[@]}" "${report[@]}" ${GATE_SARIF:+"--format=sarif=$GATE_SARIF"}
        else
          [ -z "$GATE_SARIF" ] || "$scripts/licencegate" list "${scan[@]}" --format sarif --output "$GATE_SARIF"
          "$scripts/licencegate" diff "${scan[@]}" "${report[@]}" "--base=$GATE_BASE" "--policy-from=$GATE_POLICY_FROM"
        fi

    - if: ${{ !cancelled() && steps.cache.outcome == 'success' }}
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.install.outputs.cache }}
        key: ${{ steps.cache.outputs.cache-primary-key }}
