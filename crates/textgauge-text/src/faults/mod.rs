//! Finds the ways in which a model's output goes wrong whatever the task. These checks run beside
//! every score, so each passes over a sound text many bytes at a time.

mod loops;
mod scripts;
mod window;

pub use loops::has_loop;
pub use scripts::is_in_another_script;

use crate::residue::{Residue, first_with_possible_residue, remove_residue};

/// Whether `text` opens a block of reasoning that never closes, and so holds no answer.
#[inline]
pub fn has_unclosed_reasoning(text: &str) -> bool {
    first_with_possible_residue(&[text]).is_some()
        && remove_residue(text).1.contains(Residue::UNCLOSED_REASONING)
}
