#!/usr/bin/env bash
# A Cargo workspace of three published crates, each with its own tests.
set -euo pipefail
for crate in regex-syntax@0.8.5 regex-lite@0.1.6 semver@1.0.26; do
  cargo info "$crate" >/dev/null
  files=("${CARGO_HOME:-$HOME/.cargo}"/registry/cache/*/"${crate/@/-}.crate")
  mkdir -p "crates/${crate%@*}"
  tar -xzmf "${files[0]}" --strip-components=1 -C "crates/${crate%@*}"
done
# The data of regex-lite's integration tests is not in its package.
rm -r crates/regex-lite/tests
sed -i '/^\[\[test\]\]/,/^$/d; /^\[dev-dependencies/,/^$/d' crates/regex-lite/Cargo.toml
printf '[workspace]\nresolver = "2"\nmembers = ["crates/*"]\n' >Cargo.toml
cargo fetch --quiet
