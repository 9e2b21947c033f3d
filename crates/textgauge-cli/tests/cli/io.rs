//! The io commands.
