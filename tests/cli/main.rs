//! The binary against small real projects, with their real runners.

mod cargo;
mod engine;
mod gaps;
mod generated;
mod go;
mod gradle;
mod manual;
mod maven;
mod node;
mod operators;
mod peers;
mod python;
mod reports;
mod support;
