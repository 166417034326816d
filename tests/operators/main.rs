//! Source in, mutants out.

mod catalogue;
mod choosing;
mod grouping;
mod leaving_out;
mod properties;
mod support;
