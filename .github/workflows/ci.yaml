name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    # .ci/run installs Debian's packages, as root.
    container:
      image: debian:12
      options: --init
    steps:
      - run: |
          apt-get update -qq
          apt-get install -y -qq --no-install-recommends bzip2 ca-certificates git maven openjdk-17-jdk-headless procps
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run
