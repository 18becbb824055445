//! What each cell's text has been found to mean, for the fast path of a batch.

use rustc_hash::FxHashMap;

/// The spellings remembered for one column, and the longest.
const SPELLINGS: usize = 4096;
const LONGEST: usize = 256;

/// A short cell's length, first bytes and last bytes, which between them hold all of it.
type Key = (usize, u64, u64);

#[inline]
fn key(cell: &[u8]) -> Option<Key> {
    let (first, last) = match (
        cell.first_chunk().zip(cell.last_chunk()),
        cell.first_chunk().zip(cell.last_chunk()),
    ) {
        _ if cell.len() > 16 => return None,
        (Some((first, last)), _) => (u64::from_le_bytes(*first), u64::from_le_bytes(*last)),
        (_, Some((first, last))) => {
            (u32::from_le_bytes(*first).into(), u32::from_le_bytes(*last).into())
        }
        _ => {
            let ends = u16::from_le_bytes([*cell.first()?, *cell.last()?]);
            (ends.into(), cell[cell.len() / 2].into())
        }
    };
    Some((cell.len(), first, last))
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
    pub fn get(&self, cell: &[u8]) -> Option<&T> {
        match key(cell) {
            Some(key) => self.short.get(&key),
            None => self.long.get(cell),
        }
    }

    /// Does nothing once the memory is full.
    pub fn remember(&mut self, cell: &[u8], meaning: T) {
        if self.short.len() + self.long.len() < SPELLINGS && cell.len() <= LONGEST {
            match key(cell) {
                Some(key) => self.short.insert(key, meaning),
                None => self.long.insert(cell.into(), meaning),
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Spellings;

    #[test]
    fn cells_that_differ_in_one_byte_are_told_apart() {
        for length in 0..20 {
            let (mut spellings, cell) = (Spellings::new(), vec![b'a'; length]);
            spellings.remember(&cell, length);
            assert_eq!(spellings.get(&cell), Some(&length));
            assert_eq!(spellings.get(&vec![b'a'; length + 1]), None);
            for place in 0..length {
                let mut other = cell.clone();
                other[place] = b'b';
                assert_eq!(spellings.get(&other), None);
            }
        }
    }
}
