//! Sets of cells on a board of up to 15×15, and the lines in them.

use crate::games::bits::Bits;

pub const LONGEST_SIDE: usize = 15;
/// The distance between rows. The spare column stops lines from wrapping round.
pub const STRIDE: usize = 16;
pub const DIRECTIONS: [isize; 4] = [1, STRIDE as isize - 1, STRIDE as isize, STRIDE as isize + 1];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cells([u64; 4]);

impl Cells {
    pub fn insert(&mut self, cell: usize) {
        self.0[cell / 64] |= 1 << (cell % 64);
    }

    /// Accepts any number, and is false for one that is off the board.
    pub fn contains(&self, cell: isize) -> bool {
        self.0.get(cell as usize / 64).is_some_and(|word| word >> (cell % 64) & 1 == 1)
    }

    pub fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        (0..4).flat_map(move |word| Bits(self.0[word]).map(move |bit| 64 * word + bit))
    }

    /// Counts the lines of `length` cells that lie wholly in the set.
    pub fn lines(self, length: u8) -> i32 {
        let along = |step: isize| {
            let mut starts = self.0;
            for _ in 1..length {
                let above = [starts[1], starts[2], starts[3], 0];
                starts = std::array::from_fn(|word| starts[word] & (starts[word] >> step | above[word] << (64 - step)));
            }
            starts.iter().map(|word| word.count_ones() as i32).sum::<i32>()
        };
        DIRECTIONS.into_iter().map(along).sum()
    }

    /// Counts the members that adjoin `cell` without a gap, forwards and backwards, up to `most` each way.
    pub fn runs(&self, cell: usize, step: isize, most: u8) -> usize {
        let run =
            |step: isize| (1..=most.into()).take_while(|n: &isize| self.contains(cell as isize + n * step)).count();
        run(step) + run(-step)
    }
}
