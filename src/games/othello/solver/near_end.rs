//! The nodes between the last few empties and the shared table. They are too cheap to wait for
//! main memory, so each thread keeps their results in a table that fits its cache.

use super::ordering::{self, Children};
use super::{Solver, last_empties, stability};
use crate::games::othello::kernels::Kernels;
use crate::games::othello::{Board, Othello};
use crate::model::{Evaluator, mix};
use crate::runtime::Stopped;

/// From this many empty squares, moves are sorted and results are kept.
const SORTED_EMPTIES: u32 = 7;
const MOST_INDEX_BITS: u32 = 15;

/// The latest answers. Each is a byte, under the high 56 bits of a hash of its board and its question.
pub struct Recent(Vec<u64>);

impl Recent {
    /// It lasts for one probe, and must be quick to make for a small one.
    pub fn new(empties: u32) -> Self {
        Self(vec![0; 1 << empties.saturating_sub(SORTED_EMPTIES).min(MOST_INDEX_BITS)])
    }

    #[inline(always)]
    fn slot(&mut self, key: u64) -> &mut u64 {
        let index = key as usize & (self.0.len() - 1);
        &mut self.0[index]
    }
}

impl<K: Kernels, E: Evaluator<Othello>> Solver<'_, K, E> {
    /// `open` is where the mover may play.
    #[inline(always)]
    pub(super) fn search_near_end(&mut self, board: Board, open: u64, beta: i32) -> Result<i32, Stopped> {
        self.meter.tick()?;
        if board.empty().count_ones() < SORTED_EMPTIES {
            return Ok(last_empties::search(self.kernels, board, open, beta));
        }
        self.search_sorted(board, open, beta)
    }

    fn search_sorted(&mut self, board: Board, open: u64, beta: i32) -> Result<i32, Stopped> {
        self.kernels.enter(
            #[inline(always)]
            || {
                if open == 0 {
                    let replies = self.kernels.mobility(board.other, board.own);
                    return if replies == 0 {
                        Ok(board.final_lead())
                    } else {
                        Ok(-self.search_sorted(board.passed(), replies, 1 - beta)?)
                    };
                }
                let key = mix(mix(board.own).wrapping_add(beta as u64) ^ board.other);
                let word = *self.recent.slot(key);
                if let Some(upper) = stability::upper_bound(board, beta) {
                    return Ok(upper);
                } else if word >> 8 == key >> 8 {
                    return Ok((word as i8).into());
                }
                let (mut children, mut best) = (Children::new(), i32::MIN);
                self.list_children(board, open, 0, &mut children);
                while best < beta
                    && let Some(child) = ordering::take_best(&mut children)
                {
                    best = best.max(-self.search_near_end(child.board, child.open, 1 - beta)?);
                }
                *self.recent.slot(key) = key >> 8 << 8 | u64::from(best as u8);
                Ok(best)
            },
        )
    }
}
