//! mutmut.

use super::Peer;

const MARKER: &str = r"pragma:.*?(?<verb>no mutate)[: ]*(?:(?<extent>start|end|block)\b)?";

pub const PEER: Peer = Peer { preset: "mutmut", marker: Some(("pragma:", MARKER)), overlooks: |_| false };
