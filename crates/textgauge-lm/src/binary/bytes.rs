//! Reads little-endian numbers from a file that may be damaged. Past its end, all is zero.

use textgauge_core::checkpoint;

/// About a millisecond of copying or hashing.
pub(super) const PIECE_BYTES: usize = 2 << 20;

/// All of `bytes`, with a checkpoint before each piece.
pub(super) fn pieces(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.chunks(PIECE_BYTES).inspect(|_| checkpoint())
}

#[inline(always)]
fn array_at<const N: usize>(file: &[u8], at: usize) -> [u8; N] {
    let bytes = file.get(at..at.wrapping_add(N));
    bytes.and_then(|bytes| bytes.try_into().ok()).unwrap_or([0; N])
}

#[inline(always)]
pub(super) fn u32_at(file: &[u8], at: usize) -> u32 {
    u32::from_le_bytes(array_at(file, at))
}

#[inline(always)]
pub(super) fn u64_at(file: &[u8], at: usize) -> u64 {
    u64::from_le_bytes(array_at(file, at))
}

#[inline(always)]
pub(super) fn f32_at(file: &[u8], at: usize) -> f32 {
    f32::from_bits(u32_at(file, at))
}

/// The number of `width` bits, at most 57, that starts at the file's bit `at`.
#[inline(always)]
pub(super) fn bits_at(file: &[u8], at: u64, width: u32) -> u64 {
    (u64_at(file, (at / 8) as usize) >> (at % 8)) & ((1 << width) - 1)
}

/// Walks over the parts of a file, which follow each other without gaps.
pub(super) struct Cursor<'a> {
    pub(super) file: &'a [u8],
    at: usize,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(file: &'a [u8]) -> Self {
        Self { file, at: 0 }
    }

    /// Passes `count` items of `width` bytes, and gives the place of the first.
    pub(super) fn pass(&mut self, count: u64, width: usize) -> Result<usize, String> {
        let end = u128::from(count) * width as u128 + self.at as u128;
        let size = self.file.len();
        if end > size as u128 {
            return Err(format!(
                "the file is cut off or damaged: it has {size} bytes, and its tables need at \
                 least {end}"
            ));
        }
        Ok(std::mem::replace(&mut self.at, end as usize))
    }

    /// Passes the next `N` bytes, and gives them.
    pub(super) fn take<const N: usize>(&mut self) -> Result<[u8; N], String> {
        self.pass(1, N).map(|at| array_at(self.file, at))
    }

    /// Passes what is left up to a multiple of 8 bytes.
    pub(super) fn align(&mut self) -> Result<(), String> {
        self.pass(1, self.at.next_multiple_of(8) - self.at).map(drop)
    }

    pub(super) fn rest(&self) -> &'a [u8] {
        &self.file[self.at..]
    }
}

/// Refuses a `part` of the file that has another version than the one `known`.
pub(super) fn check_version(part: &str, found: u32, known: u32) -> Result<(), String> {
    if found == known {
        return Ok(());
    }
    Err(format!(
        "the file is damaged or from another KenLM: its {part} has version {found}, not {known}; \
         compile it again from the ARPA file"
    ))
}
