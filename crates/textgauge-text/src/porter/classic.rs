//! Porter's stemmer as ROUGE-1.5.5 has it: without NLTK's extensions, and with its own step 4.

use super::{
    DERIVING_SUFFIXES, DOUBLE_SUFFIXES, LAST_SUFFIXES, apply_first, consonants, measure,
    replace_end,
};

/// Replaces a lower-case ASCII `word` with its stem, as the Perl script ROUGE-1.5.5 does for a
/// word that is not among its irregular forms.
///
/// ```
/// let mut word = String::from("agreement");
/// textgauge_text::classic_porter_stem(&mut word);
/// assert_eq!(word, "agreem");
/// ```
pub fn classic_porter_stem(word: &mut String) {
    if word.len() < 3 || !word.is_ascii() {
        return;
    }
    apply_first(word, &[("sses", "ss"), ("ies", "i"), ("ss", "ss"), ("s", "")], |_| true);
    strip_participle(word);
    apply_first(word, &[("y", "i")], has_vowel);

    let has_syllable = |stem: &str| measure(stem) > 0;
    if word.ends_with("alli") || word.ends_with("logi") {
        apply_first(word, &[("alli", "al"), ("logi", "log")], has_syllable);
    } else if !word.ends_with("fulli") {
        apply_first(word, &DOUBLE_SUFFIXES, has_syllable);
    }
    apply_first(word, &DERIVING_SUFFIXES, has_syllable);
    strip_last_suffixes(word);

    let may_lose_e = |stem: &str| measure(stem) > 1 || has_syllable(stem) && !is_short(stem);
    apply_first(word, &[("e", "")], may_lose_e);
    if word.ends_with("ll") && measure(word) > 1 {
        word.pop();
    }
}

fn strip_participle(word: &mut String) {
    if word.ends_with("eed") {
        return apply_first(word, &[("eed", "ee")], |stem| measure(stem) > 0);
    }
    let len = word.len();
    apply_first(word, &[("ed", ""), ("ing", "")], has_vowel);
    match word.as_bytes() {
        _ if word.len() == len => {}
        [.., b'a', b't'] | [.., b'b', b'l'] | [.., b'i', b'z'] => word.push('e'),
        [.., before, last] if before == last && !b"aeiouylsz".contains(last) => {
            replace_end(word, 1, "");
        }
        _ if is_short(word) => word.push('e'),
        _ => {}
    }
}

/// Three tries in a row, where Porter has one: "environmental" loses "al" and then "ment".
fn strip_last_suffixes(word: &mut String) {
    let is_long = |stem: &str| measure(stem) > 1;
    let comes_later = word.ends_with("ion") || word.ends_with("ent") && !word.ends_with("ement");
    if !comes_later {
        apply_first(word, &LAST_SUFFIXES.map(|suffix| (suffix, "")), is_long);
    }
    apply_first(word, &[("ment", "")], is_long);
    let is_ion = word.ends_with("ion");
    let allowed = |stem: &str| is_long(stem) && (!is_ion || stem.ends_with(['s', 't']));
    apply_first(word, &[("ent", ""), ("ion", "")], allowed);
}

fn has_vowel(stem: &str) -> bool {
    consonants(stem).any(|consonant| !consonant)
}

/// One syllable that ends in consonant, vowel and a consonant other than w, x or y.
fn is_short(stem: &str) -> bool {
    stem.len() > 2 && measure(stem) == 1 && super::ends_in_short_syllable(stem)
}

#[cfg(test)]
mod tests {
    /// Each pair is what the Perl script gives.
    #[test]
    fn stems_equal_the_scripts() {
        let pairs = "says:sai died:di news:new using:us hopping:hop filing:file falling:fall \
            agreement:agreem environmental:environ professional:profess geology:geologi \
            hopefully:hopefulli possibly:possibl opinion:opinion controlling:control 1990s:1990";
        for (word, stem) in pairs.split_whitespace().filter_map(|pair| pair.split_once(':')) {
            let mut found = word.to_owned();
            super::classic_porter_stem(&mut found);
            assert_eq!(found, stem, "{word}");
        }
    }
}
