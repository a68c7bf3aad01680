name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/ci.yaml

  release:
    needs: test
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Check that the tag names the version
        run: grep -xF -- "-Drevision=${GITHUB_REF_NAME#v}" .mvn/maven.config
      # The standalone archive's runtime is cut from this JDK, which needs no library of Ubuntu's.
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
      - name: Build the release
        run: .ci/release "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME"
      - name: Build the image, and run it as the chart does
        run: |
          docker build --tag "plimsoll:${GITHUB_REF_NAME#v}" .
          docker run --rm --interactive --read-only --network none --cap-drop ALL --memory 512m \
            "plimsoll:${GITHUB_REF_NAME#v}" check -f - --fail-on warning <deploy/plimsoll.yaml
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          awk -v heading="## ${GITHUB_REF_NAME#v}" '/^## / { inside = $0 == heading; next } inside' CHANGELOG.md |
            gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes-file - hosts/distribution/target/release/*
