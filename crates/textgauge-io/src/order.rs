//! Whether numbered ids, such as `7`, `task-7` or `0007.wav`, come in their order.

use crate::quoted;

/// Some servers end the id of a response with a random number.
const REQUEST_PREFIXES: [&str; 2] = ["chatcmpl-", "cmpl-"];

/// Compares each id of a file with the one before it.
#[derive(Default)]
pub(crate) struct Order {
    previous: String,
    ids: u64,
    /// How many ids differ from the one before only in a number.
    steps: u64,
    /// The number from which the first of those steps starts.
    first_number: Option<u64>,
    /// The least and the greatest of the numbers that they lead to.
    bounds: Option<(u64, u64)>,
    /// The line of the first step down, and its two ids in words.
    descent: Option<(u64, String)>,
}

impl Order {
    #[inline]
    pub(crate) fn push(&mut self, id: &str, line: u64) {
        self.ids += 1;
        if let Some((before, number)) = differing_numbers(&self.previous, id) {
            self.steps += 1;
            self.first_number.get_or_insert(before);
            self.include(number);
            if number < before && self.descent.is_none() && !is_of_request(id) {
                let ids = format!("{} follows {}", quoted(id), quoted(&self.previous));
                self.descent = Some((line, ids));
            }
        }
        self.previous.clear();
        self.previous.push_str(id);
    }

    /// Adds the ids of `later` but for its first, which has been pushed here too.
    pub(crate) fn append(&mut self, later: Self) {
        self.previous = later.previous;
        self.ids += later.ids - 1;
        self.steps += later.steps;
        self.first_number = self.first_number.or(later.first_number);
        if let Some((least, greatest)) = later.bounds {
            self.include(least);
            self.include(greatest);
        }
        self.descent = self.descent.take().or(later.descent);
    }

    #[inline]
    fn include(&mut self, number: u64) {
        let (least, greatest) = self.bounds.unwrap_or((number, number));
        self.bounds = Some((least.min(number), greatest.max(number)));
    }

    /// Whether enough of the ids are numbered for them to show an order. One odd id spoils two steps.
    pub(crate) fn is_numbered(&self) -> bool {
        self.steps * 3 + 1 >= self.ids
    }

    /// The line of the first numbered id that is out of order, and a sentence on it.
    pub(crate) fn disorder(&self) -> Option<(u64, String)> {
        let (line, ids) = self.descent.as_ref().filter(|_| self.is_numbered())?;
        Some((*line, format!("the ids are out of order ({ids})")))
    }

    /// Whether the ids leave out no number, and so are those of rows.
    pub(crate) fn has_no_gaps(&self) -> bool {
        let Some((first, (least, greatest))) = self.first_number.zip(self.bounds) else {
            return false;
        };
        greatest.max(first) - least.min(first) == self.ids - 1
    }
}

fn is_of_request(id: &str) -> bool {
    REQUEST_PREFIXES.iter().any(|prefix| id.starts_with(prefix))
}

/// The number in each of two ids that are otherwise the same.
#[inline]
fn differing_numbers(one: &str, other: &str) -> Option<(u64, u64)> {
    let shared = one.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
    let shared_digits = one.as_bytes()[..shared].iter().rev().take_while(|b| b.is_ascii_digit());
    let start = shared - shared_digits.count();
    let (first, after_first) = leading_number(one.get(start..)?)?;
    let (second, after_second) = leading_number(other.get(start..)?)?;
    (after_first == after_second).then_some((first, second))
}

#[inline]
fn leading_number(text: &str) -> Option<(u64, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    Some((digits.parse().ok()?, rest))
}
