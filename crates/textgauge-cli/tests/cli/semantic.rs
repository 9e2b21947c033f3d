//! The semantic commands.
