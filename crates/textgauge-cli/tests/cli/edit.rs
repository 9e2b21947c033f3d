//! The edit commands.
