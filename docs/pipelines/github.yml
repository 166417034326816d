# Copy to .github/workflows/mutation.yml.
# ci/setup.sh is yours: it installs your projects' dependencies and puts polymut on PATH.
name: Mutation testing

on:
  pull_request:
  schedule:
    - cron: "17 2 * * *"

permissions:
  contents: read

jobs:
  change:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - run: ci/setup.sh
      - uses: actions/cache@v4
        with:
          path: ~/.cache/polymut
          key: polymut-change-${{ github.sha }}
          restore-keys: |
            polymut-change-
            polymut-shard-
      - run: polymut run --since "origin/$GITHUB_BASE_REF" --reporters text,html,github
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: mutation-report
          path: reports/mutation

  shard:
    if: github.event_name == 'schedule'
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    env:
      SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
    steps:
      - uses: actions/checkout@v5
      - run: ci/setup.sh
      - uses: actions/cache@v4
        with:
          path: ~/.cache/polymut
          key: polymut-shard-${{ matrix.shard }}-${{ github.sha }}
          restore-keys: polymut-shard-${{ matrix.shard }}-
      - run: polymut run --shard "$SHARD" --reporters json
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: reports/mutation/mutation.json

  merge:
    needs: shard
    if: ${{ !cancelled() && github.event_name == 'schedule' }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: ci/setup.sh
      - uses: actions/download-artifact@v5
        with:
          pattern: shard-*
          path: shards
      - run: polymut merge shards/*/mutation.json --reporters text,json,html,github
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: mutation-report
          path: reports/mutation
