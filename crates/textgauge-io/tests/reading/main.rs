//! The readers, on the sample files and on files written by each test.

mod binary;
mod fields;
mod json;
mod limits;
mod lines;
mod pairing;
mod problems;
mod recordings;
mod samples;
mod support;
mod tables;
mod threads;
mod timed;
mod tools;
mod wmt;
mod words;
mod writing;
