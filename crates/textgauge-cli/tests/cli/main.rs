//! Runs the built program as a user would. One module per family, in one test binary.

mod answers;
mod classification;
mod cleaning;
mod clusters;
mod compare;
mod edit;
mod external;
mod gates;
mod health;
mod html;
mod io;
mod label_files;
mod leaderboard;
mod lm;
mod lm_filter;
mod manual;
#[cfg(feature = "neural")]
mod neural;
mod options;
mod predictions;
mod presets;
mod process;
mod ranking;
mod recordings;
mod score;
mod semantic;
mod sources;
mod support;
mod tables;
