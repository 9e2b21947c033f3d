//! The neural commands.
