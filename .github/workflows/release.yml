# A tag such as v1.2.3 publishes the crate, the wheels and the npm packages. Each registry must trust this workflow.
name: Release
on:
  push:
    tags: ['v*']
permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        # The oldest images, since a Linux binary needs the glibc that it was built on.
        runner: [ubuntu-22.04, ubuntu-22.04-arm, macos-15-intel, macos-15]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: '3.15'
      - uses: actions/setup-node@v5
        with:
          node-version: 26
      - run: rustup update stable
      - run: grep -qx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: python3 packaging/build.py
      - run: packaging/check wheel npm-package
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist

  publish:
    needs: build
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - uses: actions/setup-node@v5
        with:
          node-version: 26
      - id: crates
        uses: rust-lang/crates-io-auth-action@v1
      - run: rustup update stable && cargo publish --locked
        env:
          CARGO_REGISTRY_TOKEN: ${{ steps.crates.outputs.token }}
      # The launcher comes last, when the binaries that it names are there.
      - run: for package in ./dist/polymut-{linux,darwin}-*.tgz ./dist/polymut-[0-9]*.tgz; do npm publish "$package"; done
      - run: mkdir wheels && mv dist/*.whl wheels
      - uses: pypa/gh-action-pypi-publish@release/v1
        with:
          packages-dir: wheels
