//! The nodes between the last few empties and the shared table. They are too cheap to wait for
//! main memory, so each thread keeps their results in a table that fits its cache.

use super::ordering::{self, Children};
use super::{Search, last_empties, stability};
use crate::games::othello::kernels::Kernels;
use crate::games::othello::{Board, Othello};
use crate::model::{Evaluator, mix};
use crate::runtime::Stopped;

/// From this many empty squares, moves are sorted and results are kept.
const SORTED_EMPTIES: u32 = 7;
const MOST_INDEX_BITS: u32 = 15;

/// A direct-mapped cache of results. Each word holds a value in its low byte, under 56 bits of a hash of the
/// board and beta.
pub struct Cache(Vec<u64>);

impl Cache {
    /// The cache lasts for one probe, so a small endgame gets a small cache that is quick to allocate.
    pub fn new(empties: u32) -> Self {
        Self(vec![0; 1 << empties.saturating_sub(SORTED_EMPTIES).min(MOST_INDEX_BITS)])
    }

    #[inline(always)]
    fn slot(&mut self, key: u64) -> &mut u64 {
        let index = key as usize & (self.0.len() - 1);
        &mut self.0[index]
    }
}

impl<K: Kernels, E: Evaluator<Othello>> Search<'_, K, E> {
    #[inline(always)]
    pub(super) fn search_near_end(&mut self, board: Board, legal: u64, beta: i32) -> Result<i32, Stopped> {
        self.meter.tick()?;
        if board.empty().count_ones() < SORTED_EMPTIES {
            return Ok(last_empties::search(self.kernels, board, legal, beta));
        }
        self.search_sorted(board, legal, beta)
    }

    fn search_sorted(&mut self, board: Board, legal: u64, beta: i32) -> Result<i32, Stopped> {
        self.kernels.enter(
            #[inline(always)]
            || {
                if legal == 0 {
                    let replies = self.kernels.mobility(board.other, board.own);
                    return if replies == 0 {
                        Ok(board.final_lead())
                    } else {
                        Ok(-self.search_sorted(board.passed(), replies, 1 - beta)?)
                    };
                }
                let key = mix(mix(board.own).wrapping_add(beta as u64) ^ board.other);
                let word = *self.cache.slot(key);
                if let Some(upper) = stability::upper_bound(board, beta) {
                    return Ok(upper);
                } else if word >> 8 == key >> 8 {
                    return Ok((word as i8).into());
                }
                let (mut children, mut best) = (Children::new(), i32::MIN);
                self.list_children(board, legal, 0, &mut children);
                while best < beta
                    && let Some(child) = ordering::take_best(&mut children)
                {
                    best = best.max(-self.search_near_end(child.board, child.legal, 1 - beta)?);
                }
                *self.cache.slot(key) = key >> 8 << 8 | u64::from(best as u8);
                Ok(best)
            },
        )
    }
}
