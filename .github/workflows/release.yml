name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    container: rust:1-bookworm
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: {node-version: 20}
      - name: Check that the tag is the version in Cargo.toml
        if: github.ref_type == 'tag'
        run: grep -qx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: make -j4 --output-sync=target test

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {name: linux-gnu-x64, runner: ubuntu-22.04}
          - {name: linux-gnu-arm64, runner: ubuntu-22.04-arm}
          - {name: linux-musl-x64, runner: ubuntu-24.04, musl: true}
          - {name: linux-musl-arm64, runner: ubuntu-24.04-arm, musl: true}
          - {name: macos-x64, runner: macos-15-intel}
          - {name: macos-arm64, runner: macos-15}
          - {name: windows-x64, runner: windows-2025}
          - {name: windows-arm64, runner: windows-11-arm}
    runs-on: ${{ matrix.runner }}
    env:
      TARGETS: dist-c dist-cli dist-python npm-addon
      UNIX_TARGETS: dist-php dist-ruby
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: {node-version: 22}
      - uses: actions/setup-python@v6
        with: {python-version: "3.13"}

      - if: runner.os == 'Linux' && !matrix.musl
        run: xargs make <<<"$TARGETS $UNIX_TARGETS"
      - if: matrix.musl
        run: >-
          docker run --rm -v "$PWD:/src" -w /src -e RUSTFLAGS=-Ctarget-feature=-crt-static rust:1-alpine sh -c
          "apk add bash build-base findutils nodejs patchelf python3 ruby tar && make $TARGETS $UNIX_TARGETS"
      - if: runner.os == 'macOS'
        run: brew install make && xargs gmake <<<"$TARGETS $UNIX_TARGETS"
      - if: runner.os == 'Windows'
        uses: msys2/setup-msys2@v2
        with: {install: make, path-type: inherit}
      - if: runner.os == 'Windows'
        shell: msys2 {0}
        # MSYS2 has a link.exe that would hide the linker.
        run: rm -f /usr/bin/link.exe && xargs make <<<"$TARGETS"

      - uses: actions/upload-artifact@v4
        with: {name: "dist-${{ matrix.name }}", path: dist}
      - uses: actions/upload-artifact@v4
        with: {name: "addon-${{ matrix.name }}", path: build/npm/addons}

  # The npm package holds every platform's addon, so it is packed last.
  pack:
    needs: [test, build]
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: {node-version: 22}
      - uses: actions/download-artifact@v5
        with: {pattern: "addon-*", path: build/npm/addons, merge-multiple: true}
      - uses: actions/download-artifact@v5
        with: {pattern: "dist-*", path: dist, merge-multiple: true}
      - run: make dist-js
      - uses: actions/upload-artifact@v4
        with: {name: packages, path: dist}
