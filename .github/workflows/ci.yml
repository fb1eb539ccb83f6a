name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        image: ["python:3.11-bookworm", "python:3.13-trixie"]
    # The local runner needs Debian. The docker runner reaches the host's engine through the
    # socket that GitHub mounts into a job's container.
    container:
      image: ${{ matrix.image }}
      options: --init
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: bash .ci/run
