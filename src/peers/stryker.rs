//! StrykerJS.

use super::Peer;

const MARKER: &str =
    r"^Stryker (?<verb>(?:disable|restore)(?: next-line)?) (?<names>[a-zA-Z, ]+)(?::(?<reason>.*))?";

pub const PEER: Peer = Peer { preset: "stryker", marker: Some(("Stryker ", MARKER)), overlooks: |_| false };
