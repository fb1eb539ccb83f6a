# Fuzzes each rule set of the engine every night, going on from the night before, and measures speed.
name: Nightly

on:
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:
    inputs:
      seconds:
        description: Seconds of searching
        type: number
        default: 14400

permissions:
  contents: read

# Two runs at once would each save a folder that lacks the other's findings.
concurrency: nightly

jobs:
  fuzz:
    runs-on: ubuntu-24.04
    timeout-minutes: 330
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: nightly, args: "" }
          - { name: boom, args: --complevel 9 --against dsda }
          - { name: mbf, args: --complevel 11 --against dsda }
          - { name: mbf21, args: --complevel 21 --against dsda }
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Restore the campaign
        uses: actions/cache/restore@v4
        with:
          path: reports/nightly
          key: ${{ matrix.name }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: ${{ matrix.name }}-
      - run: make nightly
        env:
          NIGHTLY_SECONDS: ${{ inputs.seconds || 14400 }}
          ARGS: ${{ matrix.args }}
          NIGHTLY_SEED: ${{ github.run_id }}
      # A night that fails has the findings, so these two steps always run.
      - name: Save the campaign
        if: always()
        uses: actions/cache/save@v4
        with:
          path: reports/nightly
          key: ${{ matrix.name }}-${{ github.run_id }}-${{ github.run_attempt }}
      - name: Upload the reports
        if: always()
        uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}-${{ github.run_attempt }}
          path: |
            reports/nightly
            !reports/nightly/kept
          retention-days: 30

  speed:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    # The local runner needs Debian.
    container:
      image: python:3.13-trixie
      options: --init
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/cache@v4
        with:
          path: reports/speed
          key: speed-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: speed-
      - run: make bench ARGS="--history reports/speed/ratios.json --summary $GITHUB_STEP_SUMMARY"

  lowest:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    container:
      image: python:3.11-bookworm
      options: --init
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: sh .ci/packages run
      - run: make installs WAYS=lowest
        env:
          TICDIFF_RUNNER: local
