# docs/pull-requests.md is the manual. Inputs reach the scripts as variables, never as code.
name: ticdiff
description: Fuzz a pull request's build of a Doom port against its base, and fail if they play differently.

inputs:
  build:
    description: Shell commands that build the port with debug information, run at the top of a checkout.
    required: true
  program:
    description: The executable that they make, from the top of the checkout.
    required: true
  packages:
    description: The Debian or Ubuntu packages that the build needs, separated by spaces.
    default: ""
  base:
    description: The commit to compare with. By default the pull request's base, or the commit before a push.
    default: ""
  time:
    description: The seconds of searching.
    default: "120"
  vary:
    description: With settings, drawing or both, a second campaign compares the build with itself.
    default: ""
  coverage:
    description: Whether to build with GCC's --coverage, and list the changed lines that were not run.
    default: "true"
  options:
    description: More options for ticdiff fuzz, separated by spaces, such as --sync-only.
    default: ""

outputs:
  reports:
    description: The folder of the campaigns' reports.
    value: ${{ runner.temp }}/ticdiff-reports

runs:
  using: composite
  steps:
    - uses: actions/setup-python@v6
      id: python
      with:
        python-version: "3.13"
        update-environment: false

    - name: Install the packages, and name the caches
      id: prepare
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action/prepare"
      env:
        PACKAGES: ${{ inputs.packages }}
        BASE: ${{ inputs.base }}
        EVENT_BASE: ${{ github.event.pull_request.base.sha || github.event.before }}
        BUILD: ${{ inputs.build }}
        COVERAGE: ${{ inputs.coverage }}
        PYTHON: ${{ steps.python.outputs.python-path }}

    # Caches are saved by steps of their own, because a job that finds a bug fails.
    - uses: actions/cache/restore@v4
      id: ticdiff
      with:
        path: ${{ runner.temp }}/ticdiff
        key: ${{ steps.prepare.outputs.ticdiff-key }}
    - name: Install ticdiff
      if: steps.ticdiff.outputs.cache-hit != 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action/install"
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
    - uses: actions/cache/save@v4
      if: steps.ticdiff.outputs.cache-hit != 'true'
      with:
        path: ${{ runner.temp }}/ticdiff
        key: ${{ steps.prepare.outputs.ticdiff-key }}

    - uses: actions/cache/restore@v4
      id: base
      with:
        path: ${{ runner.temp }}/ticdiff-base
        key: ${{ steps.prepare.outputs.base-key }}
    - name: Build the base
      if: steps.base.outputs.cache-hit != 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action/build-base"
      env:
        BASE: ${{ steps.prepare.outputs.base }}
        BUILD: ${{ inputs.build }}
        COVERAGE: ${{ inputs.coverage }}
    - uses: actions/cache/save@v4
      if: steps.base.outputs.cache-hit != 'true'
      with:
        path: ${{ runner.temp }}/ticdiff-base
        key: ${{ steps.prepare.outputs.base-key }}

    - name: Build the pull request
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action/build"
      env:
        BUILD: ${{ inputs.build }}
        COVERAGE: ${{ inputs.coverage }}

    - name: Fuzz it
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action/fuzz"
      env:
        BASE: ${{ steps.prepare.outputs.base }}
        PROGRAM: ${{ inputs.program }}
        SEARCH_SECONDS: ${{ inputs.time }}
        VARY: ${{ inputs.vary }}
        COVERAGE: ${{ inputs.coverage }}
        OPTIONS: ${{ inputs.options }}

    - uses: actions/upload-artifact@v4
      if: ${{ !cancelled() }}
      with:
        name: ticdiff-${{ github.job }}-${{ strategy.job-index }}-${{ github.run_attempt }}
        path: |
          ${{ runner.temp }}/ticdiff-reports
          !${{ runner.temp }}/ticdiff-reports/*/kept
        if-no-files-found: ignore
