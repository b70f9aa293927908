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
      matrix:
        # The oldest Ubuntu on offer, so that the binary asks for an old glibc.
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - name: Build, try and pack
        run: |
          name="holo-$(rustc --print host-tuple)"
          cargo install --locked --no-track --path crates/cli --root "$name"
          "$name/bin/holo" test
          "$name/bin/holo" manual --man "$name/share/man/man1"
          mkdir "$name/completions"
          for shell in bash elvish fish powershell zsh; do
            "$name/bin/holo" completions "$shell" >"$name/completions/holo.$shell"
          done
          cp README.md LICENSE-* "$name"
          tar -czf "$name.tar.gz" "$name"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: holo-*.tar.gz

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Draft the release, for a person to publish
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum holo-*.tar.gz >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag holo-*.tar.gz SHA256SUMS
