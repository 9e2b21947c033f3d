//! Per-segment scores as CSV, TSV or JSON Lines.
