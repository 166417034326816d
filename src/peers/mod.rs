//! The tools that polymut can stand in for. Besides the adapters, only this folder names them.

mod cargo_mutants;
mod mutmut;
mod stryker;

use crate::source::SourceFile;

pub struct Peer {
    /// The preset that makes its mutants.
    pub preset: &'static str,
    /// A word that its comments in source all hold, and a regex for them with a `verb`, and any `names`, `extent` and `reason`.
    pub marker: Option<(&'static str, &'static str)>,
    /// Whether it does not find this file, in which its preset then makes no mutant.
    pub overlooks: fn(&SourceFile) -> bool,
}

pub static PEERS: [Peer; 3] = [stryker::PEER, mutmut::PEER, cargo_mutants::PEER];

pub fn preset_overlooks(preset: &str, file: &SourceFile) -> bool {
    PEERS.iter().any(|peer| peer.preset == preset && (peer.overlooks)(file))
}
