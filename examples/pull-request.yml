# Does this pull request change how the game plays? A workflow for a fork of Chocolate Doom.
#
# It builds the branch and its base, plays both on your demos and on generated cases, and fails
# on the first tic on which they differ. To use it:
#   1. Copy it to .github/workflows/.
#   2. Set the repository variable TICDIFF to the URL of a ticdiff wheel, or to git+URL@TAG.
#   3. Change PORT, the packages and the build step if your port needs others. Keep the debug
#      information: ticdiff reads the port's memory layout from it.
name: Same game as the base

on:
  pull_request:

permissions:
  contents: read

env:
  PORT: build/src/chocolate-doom
  DEMOS: branch/demos

jobs:
  compare:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      # This is the pull request merged into its base, so only its own changes show.
      - uses: actions/checkout@v5
        with:
          path: branch
          persist-credentials: false
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: base
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"

      - name: Install ticdiff, Freedoom and the port's libraries
        env:
          TICDIFF: ${{ vars.TICDIFF }}
        run: |
          python -m pip install "ticdiff[build] @ ${TICDIFF:?set the repository variable TICDIFF}"
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends \
            cmake freedoom libsdl2-dev libsdl2-mixer-dev libsdl2-net-dev

      - name: Build both
        run: |
          for tree in base branch; do
            cmake -S "$tree" -B "$tree/build" -DCMAKE_BUILD_TYPE=RelWithDebInfo
            cmake --build "$tree/build" --parallel "$(nproc)" --target chocolate-doom
          done

      - name: Compare them on generated cases
        run: >
          ticdiff fuzz --target "build:branch/$PORT" --against "build:base/$PORT"
          --time 120 --out reports/fuzz

      - name: Compare them on your demos
        if: ${{ !cancelled() && hashFiles(format('{0}/**', env.DEMOS)) != '' }}
        run: >
          ticdiff diff "$DEMOS" --target "build:branch/$PORT" --against "build:base/$PORT"
          --out reports/demos

      - name: Keep the reports
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: ticdiff-reports
          path: reports
