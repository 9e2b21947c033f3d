//! The crate's tests, in one program.

mod bounds;
mod options;
mod properties;
mod samples;
mod twins;
mod verdicts;
