//! N-gram language models, ARPA files and perplexity.
