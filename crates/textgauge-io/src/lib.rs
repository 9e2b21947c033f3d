//! Reads evaluation files into aligned records for textgauge.
