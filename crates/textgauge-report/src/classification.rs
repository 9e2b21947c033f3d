//! The per-class report and the confusion matrix.
