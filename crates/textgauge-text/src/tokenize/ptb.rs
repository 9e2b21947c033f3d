//! Penn Treebank tokens, as the COCO caption tool makes them.

use crate::Tokens;

/// Replaces `tokens` with those of `text`. See [`Tokenizer::PtbJoined`](super::Tokenizer::PtbJoined).
pub(super) fn split(_text: &str, _joined: bool, _tokens: &mut Tokens) {
    unimplemented!("the PTB tokenizer")
}
