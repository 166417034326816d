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
      - uses: mamba-org/setup-micromamba@v2
      - run: bash .ci/run

  macos:
    runs-on: macos-15
    steps:
      - uses: actions/checkout@v5
      - run: cargo clippy --locked --all-targets -- -D warnings
      # Those that need no browser, database or Linux's deadlock check.
      - run: cargo test --locked --no-fail-fast -- engine::usage engine::harmless engine::interruption engines_agree --skip exhaustively
      - run: cargo run --locked -- run -C example
