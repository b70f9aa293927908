# Builds and tries the packages. For a tag it drafts a release; a person publishes that, and
# uploads its files to PyPI and npm.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # One for each of the platforms in xtask/src/dist/platform.rs.
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      # The oldest Python and Node that the packages claim.
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: cargo xtask dist --out dist
      - name: Install the wheel and the npm packages, and run them
        run: |
          python -m pip install --no-index dist/*.whl
          npm install --offline --prefix "$RUNNER_TEMP" ./dist/*.tgz
          cd "$RUNNER_TEMP"
          holo test
          holo-invariant --version
          python -c 'from holo_invariant import Ledger; Ledger.create("ledger").remember("It runs")'
          node_modules/.bin/holo demo
      - name: Run the packages' own suite
        if: runner.os == 'Linux'
        run: |
          python -m pip install uv
          cargo xtask e2e packages --packages dist
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: dist/holo*
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: built
      - name: Gather the packages, and check them
        run: |
          mkdir dist
          # Every platform builds the npm launcher, so one copy is kept.
          for file in built/*/*; do cp "$file" dist; done
          cd dist
          sha256sum --check --strict ./*.sha256
          if [[ ! -f holo-invariant-${GITHUB_REF_NAME#v}.tgz ]]; then
            echo "::error::the tag $GITHUB_REF_NAME is not the version in Cargo.toml"
            exit 1
          fi
      - name: Draft the release, for a person to publish
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag dist/*
