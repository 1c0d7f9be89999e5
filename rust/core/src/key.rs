//! Keys as plain words, so that hashing and comparing them never involves the engine.

/// Text is its code points, which is how Godot stores it. Any other value starts with a word that
/// has [`NOT_TEXT`] set.
pub type Key = [u32];

/// A bit that no code point has.
pub const NOT_TEXT: u32 = 1 << 31;

/// Whether patterns apply to this key.
#[inline]
pub fn is_text(key: &Key) -> bool {
    key.first().is_none_or(|word| word & NOT_TEXT == 0)
}

/// `one == other`, without the call of `memcmp` that takes longer than comparing a usual key.
#[inline(always)]
pub fn are_equal(one: &Key, other: &Key) -> bool {
    one.len() == other.len() && one.iter().zip(other).fold(0, |bits, (a, b)| bits | (a ^ b)) == 0
}

/// The key for a text.
pub fn from_text(text: &str) -> Vec<u32> {
    text.chars().map(u32::from).collect()
}

/// The text of a text key.
pub fn to_text(key: &Key) -> String {
    key.iter().map(|&word| char::from_u32(word).unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}
