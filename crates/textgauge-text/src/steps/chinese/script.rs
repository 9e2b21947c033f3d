//! Traditional characters to simplified ones, by the tables that xtask makes from OpenCC's.

use std::sync::LazyLock;

use crate::Replacements;
use crate::steps::COMMON_HAN;

/// Each line of these has a character or a phrase, a tab, and what it becomes.
const SIMPLIFIED: &str = include_str!("../../../data/simplified.tsv");
const ZHE: &str = include_str!("../../../data/zhe.tsv");

fn pairs(table: &str) -> impl Iterator<Item = (&str, &str)> {
    table.lines().filter_map(|line| line.split_once('\t'))
}

pub(super) fn simplify(text: &str) -> Option<String> {
    static TABLE: LazyLock<Replacements> = LazyLock::new(|| Replacements::new(pairs(SIMPLIFIED)));
    TABLE.apply(text)
}

/// Taiwan writes 著 also for the particle 着. It stays in such words as 著名.
pub(super) fn simplify_zhe(text: &str) -> Option<String> {
    static TABLE: LazyLock<Replacements> = LazyLock::new(|| Replacements::new(pairs(ZHE)));
    text.contains('著').then(|| TABLE.apply(text))?
}

/// Whether `code` is that of a common character that simplified text writes otherwise.
#[inline]
pub(crate) fn is_traditional(code: u32) -> bool {
    static BY_CODE: LazyLock<Vec<bool>> = LazyLock::new(|| {
        let mut by_code = vec![false; *COMMON_HAN.end() as usize + 1];
        for (from, _) in pairs(SIMPLIFIED) {
            if let Ok(c) = from.parse::<char>()
                && COMMON_HAN.contains(&c)
            {
                by_code[c as usize] = true;
            }
        }
        by_code
    });
    BY_CODE.get(code as usize) == Some(&true)
}
