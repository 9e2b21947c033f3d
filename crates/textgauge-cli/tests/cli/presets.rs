//! The presets commands.
