//! polymut: mutation testing. docs/architecture.md explains the stages.

pub mod adapters;
pub mod assets;
pub mod language;
pub mod mutate;
pub mod platform;
pub mod problem;
pub mod process;
pub mod protocol;
pub mod report;
pub mod scratch;
pub mod source;
pub mod verdict;
pub mod weave;
