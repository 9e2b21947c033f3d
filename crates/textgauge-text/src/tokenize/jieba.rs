//! Chinese words.

use std::sync::LazyLock;

use jieba_rs::Jieba;

use crate::{Tokens, is_space};

/// Loaded on first use, so that other work never pays for the dictionary.
static JIEBA: LazyLock<Jieba> = LazyLock::new(Jieba::new);

pub(super) fn split(text: &str, tokens: &mut Tokens) {
    tokens.reset(text);
    for token in JIEBA.cut(text, true) {
        if !token.word.starts_with(is_space) {
            tokens.push(token.byte_start..token.byte_end);
        }
    }
}
