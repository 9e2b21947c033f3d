//! Users' text inside messages.

/// `text` in quotes for a message: cut if long, and with nothing that a terminal would act on.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 60;
    let cut = text.char_indices().nth(LONGEST).map_or(text.len(), |(at, _)| at);
    format!("{:?}{}", &text[..cut], if cut < text.len() { "..." } else { "" })
}

/// The first `most` of `texts`, each quoted.
pub(crate) fn some_of(texts: impl IntoIterator<Item = impl AsRef<str>>, most: usize) -> String {
    let mut texts = texts.into_iter();
    let shown: Vec<_> = texts.by_ref().take(most).map(|text| quoted(text.as_ref())).collect();
    match texts.count() {
        0 => shown.join(", "),
        others => format!("{} and {others} more", shown.join(", ")),
    }
}

/// "1 line" or "2 lines".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
