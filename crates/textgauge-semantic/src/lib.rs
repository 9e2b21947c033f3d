//! METEOR, CIDEr and TF-IDF, with no Java and no downloads.
