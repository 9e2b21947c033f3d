//! How a JSON value spells its numbers, which serde_json does not tell.

use super::scan::after_string;

/// Follows serde_json through one value. It reads the text only when a spelling is asked for, and
/// then only as far as that number, which serde_json has already found to be valid JSON.
pub(super) struct Spellings<'a> {
    /// The text that has not been looked at.
    rest: &'a str,
    /// How many lists and objects are open where that starts.
    depth: usize,
    /// The member of the outermost object in which it starts, from 0.
    member: usize,
    /// The member that serde_json is in.
    current_member: usize,
    /// How many numbers of that member were passed without a look at the text.
    passed: usize,
}

impl<'a> Spellings<'a> {
    #[inline]
    pub(super) fn new(value: &'a str) -> Self {
        Self { rest: value, depth: 0, member: 0, current_member: 0, passed: 0 }
    }

    /// Moves on to a record's next member, so that a member may be skipped whole.
    #[inline]
    pub(super) fn end_member(&mut self) {
        self.current_member += 1;
        self.passed = 0;
    }

    /// Passes a number whose spelling is not needed.
    #[inline]
    pub(super) fn pass(&mut self) {
        self.passed += 1;
    }

    /// The spelling of the number that serde_json has just read.
    pub(super) fn take(&mut self) -> &'a str {
        for _ in 0..std::mem::take(&mut self.passed) {
            self.next_number();
        }
        self.next_number()
    }

    fn next_number(&mut self) -> &'a str {
        let is_in_number =
            |byte: &u8| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E');
        while let Some(&first) = self.rest.as_bytes().first() {
            match first {
                b'"' => {
                    self.rest = after_string(&self.rest[1..]).unwrap_or_default();
                    continue;
                }
                b'-' | b'0'..=b'9' if self.member >= self.current_member => {
                    let length = self.rest.bytes().take_while(is_in_number).count();
                    let (number, rest) = self.rest.split_at(length);
                    self.rest = rest;
                    return number;
                }
                b'[' | b'{' => self.depth += 1,
                b']' | b'}' => self.depth -= 1,
                b',' if self.depth == 1 => self.member += 1,
                _ => {}
            }
            // Outside its strings, JSON is ASCII.
            self.rest = &self.rest[1..];
        }
        ""
    }
}
