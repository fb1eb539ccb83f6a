# Does this pull request change how the game plays? A workflow for a fork of Chocolate Doom.
#
# Copy it to .github/workflows/, and set the repository variables TICDIFF_REPOSITORY and TICDIFF_REF
# to ticdiff's OWNER/NAME and to one of its tags. docs/pull-requests.md has the inputs for other ports.
name: Same game as the base

on:
  pull_request:

permissions:
  contents: read

jobs:
  compare:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      # This is the pull request merged into its base, so only its own changes show.
      - uses: actions/checkout@v5
      - uses: actions/checkout@v5
        with:
          repository: ${{ vars.TICDIFF_REPOSITORY }}
          ref: ${{ vars.TICDIFF_REF }}
          path: .ticdiff
          persist-credentials: false

      - uses: ./.ticdiff
        with:
          packages: cmake libsdl2-dev libsdl2-mixer-dev libsdl2-net-dev
          build: |
            cmake -B build -DCMAKE_BUILD_TYPE=RelWithDebInfo
            cmake --build build --parallel "$(nproc)" --target chocolate-doom
          program: build/src/chocolate-doom
          vary: settings drawing
