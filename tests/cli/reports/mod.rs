//! Reports, and the commands and options that are there for CI and for coding agents.

mod agent;
mod diffs;
mod gates;
mod hook;
mod hosts;
mod page;
mod samples;
mod shards;
mod terminal;
