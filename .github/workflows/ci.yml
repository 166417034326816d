name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: '3.15'
      - uses: actions/setup-node@v5
        with:
          node-version: 26
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 25
      - uses: actions/setup-go@v6
        with:
          go-version: '1.27'
      - run: rustup update stable
      - uses: mamba-org/setup-micromamba@v2
      - run: bash .ci/run

  macos:
    runs-on: macos-15
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: '3.15'
      - uses: actions/setup-node@v5
        with:
          node-version: 26
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 25
      - uses: actions/setup-go@v6
        with:
          go-version: '1.27'
      - run: rustup update stable
      - run: cargo clippy --locked --all-targets -- -D warnings
      # Those that need no browser, database or Linux's deadlock check.
      - run: cargo test --locked --no-fail-fast -- engine::usage engine::harmless engine::interruption engines_agree --skip exhaustively
      - run: cargo run --locked -- run -C example
