//! Each fast path against an obvious version of itself, or against strsim, on seeded random input.

mod alignments;
mod distances;
mod error_rates;
mod inputs;
mod keywords;
mod resegment;
mod search;
mod ter;
mod twins;
