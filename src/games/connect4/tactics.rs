//! What the depth-limited searches need to know about Connect Four.

use super::geometry::{Geometry, specialised};
use super::{ConnectFour, Drop};
use crate::model::parameters::Lmr;
use crate::model::{Depth, Parameters, Stateless, Tactics};
use crate::runtime::cpu;

/// Scores one side's open lines and threats. As the board fills up, zugzwang gives each player every second row,
/// so a threat in the side's own rows is worth far more.
#[inline(always)]
fn side_score(geometry: Geometry, discs: u64, filled: u64, own_rows: u64) -> i32 {
    let (others, count) = (filled ^ discs, |cells: u64| cells.count_ones() as i32);
    let [up, across, falling, rising] = geometry.fours(geometry.cells & !others);
    let threats =
        geometry.threats(discs, filled) & !(geometry.and_above(geometry.threats(others, filled) & !own_rows) << 1);
    2 * count(up)
        + 4 * (count(across) + count(falling) + count(rising))
        + 12 * count(threats)
        + 50 * count(threats & own_rows).min(2)
        + 100 * count(threats & threats << 1)
}

impl Tactics for ConnectFour {
    type Evaluator = Stateless;

    const PARAMETERS: Parameters = Parameters { lmr: Some(Lmr::PLAIN), ..Parameters::PLAIN };
    const BENCH_DEPTH: Depth = 20;

    fn heuristic(&self) -> i32 {
        cpu::dispatch(
            #[inline(always)]
            || {
                specialised!(geometry = self.geometry => {
                    let can_win_now = geometry.threats(self.own, self.filled) & self.legal() != 0;
                    let moves_last = self.empties() % 2 == 1;
                    let own_rows = if moves_last { geometry.rows_like_top() } else { !geometry.rows_like_top() };
                    1000 * i32::from(can_win_now) + side_score(geometry, self.own, self.filled, own_rows)
                        - side_score(geometry, self.own ^ self.filled, self.filled, !own_rows)
                })
            },
        )
    }

    /// Tries wins first, then blocks, and then the columns nearest the centre.
    fn move_score(&self, mv: Drop) -> i32 {
        specialised!(geometry = self.geometry => {
            let completes = |discs: u64| i32::from(geometry.has_four(discs | mv.cell()));
            let column = geometry.column_of(mv.cell());
            200_000 * completes(self.own) + 100_000 * completes(self.own ^ self.filled)
                + 500 * column.min(geometry.width - 1 - column) as i32
        })
    }

    fn expected_moves(&self) -> u32 {
        // Only the opening takes time, because the rest is soon solved.
        self.empties().saturating_sub(24) / 2 + 3
    }
}
