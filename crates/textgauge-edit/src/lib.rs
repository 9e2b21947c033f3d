//! Edit distances, alignments, WER, CER, TER and dictionary search.
