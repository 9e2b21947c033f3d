//! The classification commands.
