//! The readers, on the sample files and on files written by each test.

mod samples;
mod support;
