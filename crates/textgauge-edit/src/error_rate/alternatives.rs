//! References in which `{ a / b }` offers a choice, as in NIST's trn files.

use textgauge_core::{Error, Result};
use textgauge_text::Id;

use crate::Op;
use crate::alignment::Rule;
use crate::kernels::lattice::Lattice;
use crate::kernels::{Workspace, weighted};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Piece<'a> {
    Word(&'a str),
    /// `@`, the way to write a branch without words.
    Nothing,
    Open,
    Or,
    Close,
}

/// Whether `text` may read differently with alternatives.
#[inline]
pub(super) fn may_occur_in(text: &str) -> bool {
    memchr::memchr2(b'{', b'@', text.as_bytes()).is_some()
}

/// Whether `text` has a choice written the usual way, with spaces.
pub(super) fn seem_meant_in(text: &str) -> bool {
    text.split_once("{ ")
        .and_then(|(_, rest)| rest.split_once(" / "))
        .is_some_and(|(_, rest)| rest.contains(" }"))
}

/// A brace opens a choice at the start of a word, and `/` and `}` are special only inside one.
fn pieces(text: &str) -> Result<Vec<Piece<'_>>> {
    let (mut pieces, mut depth) = (Vec::new(), 0usize);
    for mut rest in text.split_ascii_whitespace() {
        while let Some(first) = rest.bytes().next() {
            let (piece, len) = match first {
                b'{' => (Piece::Open, 1),
                b'/' if depth > 0 => (Piece::Or, 1),
                b'}' if depth > 0 => (Piece::Close, 1),
                _ => {
                    let word = if depth > 0 {
                        rest.split(['/', '}']).next().unwrap_or(rest)
                    } else {
                        rest
                    };
                    (if word == "@" { Piece::Nothing } else { Piece::Word(word) }, word.len())
                }
            };
            depth = depth + usize::from(piece == Piece::Open) - usize::from(piece == Piece::Close);
            pieces.push(piece);
            rest = &rest[len..];
        }
    }
    if depth > 0 {
        return Err(Error::input(
            "the reference opens alternatives with { and does not close them; add the }, or set \
             the option alternatives to false",
        ));
    }
    Ok(pieces)
}

/// The words of `reference` on the branches that align best with `hypothesis`. `number` appends
/// the ids of a word's symbols.
pub(super) fn choose(
    reference: &str,
    hypothesis: &[Id],
    mut number: impl FnMut(&str, &mut Vec<Id>),
    rule: Rule,
    work: &mut Workspace,
) -> Result<String> {
    let mut lattice = Lattice::default();
    let mut node = lattice.reset();
    // For each open choice, the node before it and the node after its finished branches.
    let mut open: Vec<(u32, Option<u32>)> = Vec::new();
    let (mut words, mut ids, mut previous) = (Vec::new(), Vec::new(), Piece::Nothing);
    for piece in pieces(reference)? {
        match piece {
            Piece::Nothing if open.is_empty() => {}
            Piece::Nothing => node = lattice.skip(node),
            Piece::Word(word) => {
                ids.clear();
                number(word, &mut ids);
                node = lattice.extend(node, &ids, open.is_empty());
                if !ids.is_empty() {
                    words.push((node, word));
                }
            }
            Piece::Open => open.push((node, None)),
            Piece::Or | Piece::Close => {
                let (before, mut after) = open.pop().expect("these pieces lie inside a choice");
                // As in sclite, a branch with nothing written in it is no branch.
                if !matches!(previous, Piece::Open | Piece::Or) {
                    let ends_choices = piece == Piece::Close && open.is_empty();
                    after = Some(
                        after.map_or(node, |earlier| lattice.join(earlier, node, ends_choices)),
                    );
                }
                if piece == Piece::Or {
                    open.push((before, after));
                }
                node = after.filter(|_| piece == Piece::Close).unwrap_or(before);
            }
        }
        previous = piece;
    }

    let mut chosen = Vec::new();
    weighted::walk(&lattice, hypothesis, rule.weights, rule.preference, work, &mut |op, node| {
        if let Ok(at) = words.binary_search_by_key(&node, |&(end, _)| end)
            && op != Op::Insert
        {
            chosen.push(words[at].1);
        }
    })?;
    chosen.reverse();
    Ok(chosen.join(" "))
}
