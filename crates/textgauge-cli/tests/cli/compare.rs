//! The compare commands.
