//! polymut: mutation testing. docs/architecture.md explains the stages.

pub mod adapters;
pub mod assets;
pub mod cli;
pub mod config;
pub mod engine;
pub mod explain;
pub mod hook;
pub mod init;
pub mod judging;
pub mod language;
pub mod mutate;
pub mod peers;
pub mod platform;
pub mod problem;
pub mod process;
pub mod project;
pub mod protocol;
pub mod report;
pub mod run;
pub mod scratch;
pub mod select;
pub mod source;
pub mod store;
pub mod verdict;
pub mod watch;
pub mod weave;
