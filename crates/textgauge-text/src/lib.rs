//! Text in, integer ids out.
//!
//! A [`Normalizer`] applies NFC and lower-casing, a [`Tokenizer`] cuts the text into [`Tokens`],
//! and a [`Vocabulary`] numbers them ([`Stems`] numbers their stems, and [`append_characters`]
//! characters). [`PositionMasks`] then tells where each id occurs, which drives the bit-parallel
//! kernels. Every step writes into buffers that the caller keeps and reuses.
//!
//! ```
//! use textgauge_text::{Tokenizer, Tokens, Vocabulary};
//!
//! let (mut tokens, mut vocabulary, mut ids) = (Tokens::default(), Vocabulary::default(), vec![]);
//! Tokenizer::Mteval13a.split("to be, or not to be", &mut tokens);
//! vocabulary.intern(&tokens, &mut ids);
//! assert_eq!(ids, [1, 2, 3, 4, 5, 1, 2]);
//! ```

pub mod articles;
mod blocks;
mod char_class;
mod characters;
mod faults;
mod interner;
mod masks;
mod normalize;
mod porter;
pub mod punctuation;
mod residue;
mod script;
mod sentences;
mod sequences;
mod stems;
mod steps;
mod tokenize;
mod tokens;
mod vocabulary;
mod writing;

pub use blocks::any_byte;
pub use char_class::{CharClass, is_space};
pub use characters::{
    DIRECT_IDS, append_characters, append_code_points, id_limit, number_code_points,
};
pub use faults::{has_loop, has_unclosed_reasoning, is_in_another_script};
pub use interner::{Id, Interner, UNKNOWN};
pub use masks::PositionMasks;
pub use normalize::{Normalizer, plain_nfc};
pub use porter::{classic_porter_stem, porter_stem};
pub use residue::{Residue, first_with_possible_residue, remove_residue};
pub use script::ScriptCounts;
pub use sentences::{SentenceBreaks, for_each_sentence};
pub use sequences::Sequences;
pub use stems::Stems;
pub use steps::{NOTICES, Replacements, Step};
pub use tokenize::{ModelKind, Tokenizer, TokenizerModel, find_packages_with};
pub use tokens::Tokens;
pub use vocabulary::Vocabulary;
pub use writing::WritingCounts;
