//! What each cell's text has been found to mean, for the fast path of a batch.

use std::ops::Range;

use rustc_hash::FxHashMap;

/// The spellings remembered for one column, and the longest.
const SPELLINGS: usize = 4096;
const LONGEST: usize = 256;

/// The bytes in a short cell.
const SHORT: usize = 24;

/// A short cell's length and bytes, filled up with zeros.
type Key = (usize, u64, u64, u64);

/// A row's cells end to end, with room to read a whole key from any of them. Keys are then made
/// without a branch on a cell's length, which no processor can predict.
#[derive(Default)]
pub struct Padded(Vec<u8>);

impl Padded {
    #[inline]
    pub fn fill(&mut self, bytes: &[u8]) {
        self.0.clear();
        self.0.extend_from_slice(bytes);
        self.0.extend_from_slice(&[0; SHORT]);
    }

    #[inline]
    fn key(&self, cell: &Range<usize>) -> Option<Key> {
        const MASKS: [[u8; SHORT]; 2] = [[u8::MAX; SHORT], [0; SHORT]];
        let mask: &[u8; SHORT] =
            MASKS.as_flattened()[SHORT.checked_sub(cell.len())?..].first_chunk()?;
        let bytes: &[u8; SHORT] = self.0.get(cell.start..)?.first_chunk()?;
        let (bytes, mask) = (bytes.as_chunks().0, mask.as_chunks().0);
        let word =
            |index: usize| u64::from_ne_bytes(bytes[index]) & u64::from_ne_bytes(mask[index]);
        Some((cell.len(), word(0), word(1), word(2)))
    }
}

pub struct Spellings<T> {
    /// Most cells are short, and comparing words is quicker than comparing slices.
    short: FxHashMap<Key, T>,
    long: FxHashMap<Box<[u8]>, T>,
}

impl<T> Spellings<T> {
    pub fn new() -> Self {
        Spellings { short: FxHashMap::default(), long: FxHashMap::default() }
    }

    #[inline]
    pub fn get(&self, row: &Padded, cell: Range<usize>) -> Option<&T> {
        match row.key(&cell) {
            Some(key) => self.short.get(&key),
            None => self.long.get(&row.0[cell]),
        }
    }

    /// Does nothing once the memory is full.
    pub fn remember(&mut self, row: &Padded, cell: Range<usize>, meaning: T) {
        if self.short.len() + self.long.len() < SPELLINGS && cell.len() <= LONGEST {
            match row.key(&cell) {
                Some(key) => self.short.insert(key, meaning),
                None => self.long.insert(row.0[cell].into(), meaning),
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Padded, Spellings};

    #[test]
    fn a_cell_is_known_by_its_own_bytes_alone() {
        for length in 0..30 {
            let (mut spellings, mut row) = (Spellings::new(), Padded::default());
            row.fill(&[b'a'; 32]);
            spellings.remember(&row, 1..1 + length, length);
            assert_eq!(spellings.get(&row, 0..1 + length), None);
            for place in 0..32 {
                let mut bytes = [b'a'; 32];
                bytes[place] = b'b';
                row.fill(&bytes);
                let is_inside = (1..=length).contains(&place);
                assert_eq!(spellings.get(&row, 1..1 + length), (!is_inside).then_some(&length));
            }
        }
    }
}
