#!/usr/bin/env bash
# polymut on its own code. Each part meets the tests that are written for it. Arguments choose among the parts.
set -euo pipefail
cd "$(dirname "$0")/.."
polymut=${POLYMUT:-target/release/polymut}
[ -n "${POLYMUT:-}" ] || cargo build --release --locked --quiet
judge() { "$polymut" run --all --timings --out "reports/mutation/$part" "$@"; }

weaving() { judge --mutate src/weave --test-command 'cargo test --test operators -- weaving rollback'; }
scheduling() {
    judge --mutate src/engine/queue.rs,src/engine/fast/packing.rs --test-command 'cargo test --lib -- engine::'
}
# These two take seconds for each mutant, so one shard stands for the rest.
mutating() {
    judge --mutate src/mutate --shard 1/20 --test-command 'cargo test --test operators -- --skip weaving --skip rollback'
}
cache() {
    judge --mutate src/store,src/engine/fast/recall.rs --shard 1/12 \
        --test-command 'cargo test --test cli -- engine::reuse engine::edits'
}

[ $# -gt 0 ] || set -- weaving scheduling mutating cache
for part in "$@"; do "$part"; done
