//! Counts the discs that the last move flips. On a full board one side's discs determine the other's, so each of
//! the four lines is gathered into a byte and looked up.

use crate::games::othello::FILE_A;
use crate::games::othello::kernels::RAYS;

/// The flips along one line, indexed by the place that is played and by the player's discs in the line.
static FLIP_COUNTS: [[u8; 256]; 8] = {
    let (mut counts, mut index) = ([[0; 256]; 8], 0);
    while index < 8 * 256 {
        let (place, own) = (index / 256, index as u8);
        let (above, below) = (own.unbounded_shr(place as u32 + 1), own.unbounded_shl(8 - place as u32));
        // With no disc of the player's on a side, the count is 8 and nothing flips.
        counts[place][index % 256] = (above.trailing_zeros() % 8 + below.leading_zeros() % 8) as u8;
        index += 1;
    }
    counts
};

static DIAGONALS: [[u64; 2]; 64] = {
    let (mut diagonals, mut square) = ([[0; 2]; 64], 0);
    while square < 64 {
        let [up, down] = RAYS.0[square];
        diagonals[square] = [up[2] | down[2], up[3] | down[3]];
        square += 1;
    }
    diagonals
};

/// Counts the flips of a move on `square`, which must be the only empty square.
#[inline(always)]
pub fn count(own: u64, square: usize) -> i32 {
    let (file, row, [rising, falling]) = (square % 8, square / 8 % 8, DIAGONALS[square % 64]);
    let by_file = |line: u64| FLIP_COUNTS[file][((own & line).wrapping_mul(FILE_A) >> 56) as usize];
    let column = (own >> file & FILE_A).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let straight = FLIP_COUNTS[file][(own >> (8 * row)) as usize % 256] + FLIP_COUNTS[row][column as usize];
    i32::from(straight + by_file(rising) + by_file(falling))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::othello::kernels::{Kernels, Portable};
    use crate::model::Random;

    #[test]
    fn the_count_is_that_of_the_flips() {
        let mut random = Random::new(1);
        for square in (0..64).cycle().take(20_000) {
            let (filled, some) = (!(1 << square), random.word() & random.word());
            let flips = Portable.flips(filled & some, filled & !some, square);
            assert_eq!(count(filled & some, square), flips.count_ones() as i32);
        }
    }
}
