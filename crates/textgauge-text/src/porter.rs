//! Porter's (1980) stemmer for English, with the extensions that NLTK applies by default.

mod classic;

pub use classic::classic_porter_stem;

/// Replaces a lower-case `word` with its stem, as NLTK's `PorterStemmer` does.
///
/// ```
/// let mut word = String::from("generalizations");
/// textgauge_text::porter_stem(&mut word);
/// assert_eq!(word, "gener");
/// ```
pub fn porter_stem(word: &mut String) {
    if let Some(stem) = irregular_stem(word) {
        return stem.clone_into(word);
    }
    if word.chars().nth(2).is_none() {
        return;
    }
    strip_plural(word);
    strip_participle(word);
    if let Some(stem) = word.strip_suffix('y')
        && stem.chars().nth(1).is_some()
        && ends_in_consonant(stem)
    {
        replace_end(word, 1, "i");
    }
    simplify_double_suffix(word);
    apply_first(word, &DERIVING_SUFFIXES, |stem| measure(stem) > 0);
    strip_last_suffix(word);
    if let Some(stem) = word.strip_suffix('e')
        && (measure(stem) > 1 || measure(stem) == 1 && !ends_in_short_syllable(stem))
    {
        word.pop();
    }
    if word.ends_with("ll") && measure(word) > 1 {
        word.pop();
    }
}

fn irregular_stem(word: &str) -> Option<&'static str> {
    Some(match word {
        "sky" | "skies" => "sky",
        "dying" => "die",
        "lying" => "lie",
        "tying" => "tie",
        "news" => "news",
        "inning" | "innings" => "inning",
        "outing" | "outings" => "outing",
        "canning" | "cannings" => "canning",
        "howe" => "howe",
        "proceed" => "proceed",
        "exceed" => "exceed",
        "succeed" => "succeed",
        _ => return None,
    })
}

/// What "ies" and "ied" become: "ties" keeps its e, "flies" does not.
fn short_or_long_i(word: &str) -> &'static str {
    if word.chars().count() == 4 { "ie" } else { "i" }
}

/// Step 1a.
fn strip_plural(word: &mut String) {
    if word.ends_with('s') {
        let rules = [("sses", "ss"), ("ies", short_or_long_i(word)), ("ss", "ss"), ("s", "")];
        apply_first(word, &rules, |_| true);
    }
}

/// Step 1b.
fn strip_participle(word: &mut String) {
    if word.ends_with("ied") {
        return replace_end(word, 3, short_or_long_i(word));
    }
    if word.ends_with("eed") {
        return apply_first(word, &[("eed", "ee")], |stem| measure(stem) > 0);
    }
    let Some(stem) = word.strip_suffix("ed").or_else(|| word.strip_suffix("ing")) else { return };
    if consonants(stem).all(|consonant| consonant) {
        return;
    }
    word.truncate(stem.len());
    let mut letters = word.chars().rev();
    if ["at", "bl", "iz"].iter().any(|end| word.ends_with(end)) {
        word.push('e');
    } else if letters.next() == letters.next() && ends_in_consonant(word) {
        if !word.ends_with(['l', 's', 'z']) {
            word.pop();
        }
    } else if measure(word) == 1 && ends_in_short_syllable(word) {
        word.push('e');
    }
}

/// Step 2.
fn simplify_double_suffix(word: &mut String) {
    if word.strip_suffix("alli").is_some_and(|stem| measure(stem) > 0) {
        replace_end(word, 2, "");
    }
    if word.ends_with("logi") {
        // The l counts towards the stem, so that "geology" loses its ending too.
        return apply_first(word, &[("ogi", "og")], |stem| measure(stem) > 0);
    }
    apply_first(word, &DOUBLE_SUFFIXES, |stem| measure(stem) > 0);
}

/// Step 4.
fn strip_last_suffix(word: &mut String) {
    let is_ion = word.ends_with("ion");
    let rules = LAST_SUFFIXES.map(|suffix| (suffix, ""));
    apply_first(word, &rules, |stem| measure(stem) > 1 && (!is_ion || stem.ends_with(['s', 't'])));
}

#[rustfmt::skip]
const DOUBLE_SUFFIXES: [(&str, &str); 20] = [
    ("ational", "ate"), ("tional", "tion"), ("enci", "ence"), ("anci", "ance"), ("izer", "ize"),
    ("bli", "ble"), ("entli", "ent"), ("eli", "e"), ("ousli", "ous"), ("ization", "ize"),
    ("ation", "ate"), ("ator", "ate"), ("alism", "al"), ("iveness", "ive"), ("fulness", "ful"),
    ("ousness", "ous"), ("aliti", "al"), ("iviti", "ive"), ("biliti", "ble"), ("fulli", "ful"),
];

/// Step 3.
#[rustfmt::skip]
const DERIVING_SUFFIXES: [(&str, &str); 7] = [
    ("icate", "ic"), ("ative", ""), ("alize", "al"), ("iciti", "ic"), ("ical", "ic"), ("ful", ""),
    ("ness", ""),
];

const LAST_SUFFIXES: [&str; 19] = [
    "al", "ance", "ence", "er", "ic", "able", "ible", "ant", "ement", "ment", "ent", "ion", "ou",
    "ism", "ate", "iti", "ous", "ive", "ize",
];

/// Applies the first rule whose suffix matches, if its stem is `allowed`. No later rule is tried.
#[inline(always)]
fn apply_first(word: &mut String, rules: &[(&str, &str)], allowed: impl Fn(&str) -> bool) {
    let last = word.as_bytes().last();
    let matches = |suffix: &str| suffix.as_bytes().last() == last && word.ends_with(suffix);
    if let Some((suffix, replacement)) = rules.iter().find(|(suffix, _)| matches(suffix))
        && allowed(&word[..word.len() - suffix.len()])
    {
        replace_end(word, suffix.len(), replacement);
    }
}

fn replace_end(word: &mut String, bytes: usize, replacement: &str) {
    word.truncate(word.len() - bytes);
    word.push_str(replacement);
}

/// Whether each letter is a consonant. A y is one unless it follows one.
fn consonants(word: &str) -> impl Iterator<Item = bool> {
    word.chars().scan(false, |consonant, letter| {
        *consonant = match letter {
            'a' | 'e' | 'i' | 'o' | 'u' => false,
            'y' => !*consonant,
            _ => true,
        };
        Some(*consonant)
    })
}

fn ends_in_consonant(word: &str) -> bool {
    consonants(word).last() == Some(true)
}

/// Porter's m: how often a consonant follows a vowel.
fn measure(stem: &str) -> usize {
    let count = |(count, before): (usize, bool), now| (count + usize::from(now & !before), now);
    consonants(stem).fold((0, true), count).0
}

/// Consonant, vowel and a consonant other than w, x or y; or a whole stem of vowel and consonant.
fn ends_in_short_syllable(stem: &str) -> bool {
    match consonants(stem).fold([None; 3], |[_, b, c], next| [b, c, Some(next)]) {
        [None, Some(false), Some(true)] => true,
        [Some(true), Some(false), Some(true)] => !stem.ends_with(['w', 'x', 'y']),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    /// Each pair is what NLTK 3.10 gives.
    #[test]
    fn stems_equal_nltks() {
        let pairs = "skies:sky dying:die innings:inning news:news died:die cried:cri ties:tie \
            flies:fli says:say trying:tri using:use agreed:agre feed:feed hopping:hop falling:fall \
            sized:size filing:file rationally:ration possibly:possibl hopefully:hope \
            geology:geolog agreement:agreement adoption:adopt opinion:opinion controlling:control \
            is:is caresses:caress cafés:café sing:sing";
        for (word, stem) in pairs.split_whitespace().filter_map(|pair| pair.split_once(':')) {
            let mut found = word.to_owned();
            super::porter_stem(&mut found);
            assert_eq!(found, stem, "{word}");
        }
    }
}
