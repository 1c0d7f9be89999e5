//! Wildcard patterns: `*` is any run of characters, `|` separates alternatives.

use crate::key::Key;

const STAR: u32 = '*' as u32;
const BAR: u32 = '|' as u32;

/// Whether `text` fits `pattern`, in at most pattern length times text length steps.
pub fn matches(pattern: &Key, text: &Key) -> bool {
    pattern.split(|&word| word == BAR).any(|alternative| fits(alternative, text))
}

/// Taking each inner literal at its first occurrence leaves the most room for the rest, so nothing
/// is ever tried twice.
fn fits(alternative: &Key, text: &Key) -> bool {
    let mut literals = alternative.split(|&word| word == STAR);
    let Some(rest) = literals.next().and_then(|first| text.strip_prefix(first)) else {
        return false;
    };
    let Some(last) = literals.next_back() else { return rest.is_empty() };
    let Some(inner) = rest.strip_suffix(last) else { return false };
    literals
        .filter(|literal| !literal.is_empty())
        .try_fold(inner, |rest, literal| {
            let start = rest.windows(literal.len()).position(|window| window == literal)?;
            Some(&rest[start + literal.len()..])
        })
        .is_some()
}

/// A Bloom filter of neighbouring characters, which rules out most patterns in one instruction.
#[derive(Clone, Copy, Debug)]
pub struct Pairs(u128);

impl Pairs {
    /// The pairs that occur in `text`.
    pub fn in_text(text: &Key) -> Self {
        let bit = |pair: &Key| (pair[0].wrapping_mul(31) ^ pair[1]).wrapping_mul(0x9E37_79B1) >> 25;
        Self(text.windows(2).fold(0, |bits, pair| bits | 1 << bit(pair)))
    }

    /// The pairs that occur in every text that fits `pattern`.
    pub fn required_by(pattern: &Key) -> Self {
        let of_alternative = |alternative: &Key| {
            let literals = alternative.split(|&word| word == STAR);
            literals.fold(0, |bits, literal| bits | Self::in_text(literal).0)
        };
        Self(pattern.split(|&word| word == BAR).fold(!0, |bits, one| bits & of_alternative(one)))
    }

    /// False only if some pair of `required` is surely absent.
    #[inline]
    pub fn may_contain(self, required: Self) -> bool {
        required.0 & !self.0 == 0
    }
}
