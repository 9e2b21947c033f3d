//! The lm commands.
