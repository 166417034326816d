//! Source in, mutants and their switches out.

mod catalogue;
mod choosing;
mod grouping;
mod leaving_out;
mod properties;
mod rollback;
mod support;
mod weaving;
