//! Accuracy, precision, recall, F1, curves and entity scores.
