//! BERTScore and transformer perplexity.
