//! What the depth-limited searches need to know about Connect Four.

use super::geometry::{Geometry, specialised};
use super::{ConnectFour, Drop, book, solver};
use crate::model::parameters::Lmr;
use crate::model::{Outcome, Parameters, Score, Stateless, Tactics, Window};
use crate::runtime::cpu;
use crate::solver::{Endgame, Probed, Solver, SolverContext, Unproven};

/// Open lines, and threats. When the board fills up, each player is forced into every second row,
/// so a threat in one's own rows is worth far more.
#[inline(always)]
fn prospects(geometry: Geometry, discs: u64, filled: u64, own_rows: u64) -> i32 {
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
    const BENCH_DEPTH: i32 = 20;
    const PARAMETERS: Parameters = Parameters { lmr: Some(Lmr::PLAIN), ..Parameters::PLAIN };

    fn expected_moves(&self) -> u32 {
        // Only the opening takes time: the rest is soon solved.
        self.empties().saturating_sub(24) / 2 + 3
    }

    fn heuristic(&self) -> i32 {
        cpu::dispatch(
            #[inline(always)]
            || {
                specialised!(geometry = self.geometry => {
                    let can_win_now = geometry.threats(self.own, self.filled) & self.open() != 0;
                    let moves_last = self.empties() % 2 == 1;
                    let own_rows = if moves_last { geometry.rows_like_top() } else { !geometry.rows_like_top() };
                    1000 * i32::from(can_win_now) + prospects(geometry, self.own, self.filled, own_rows)
                        - prospects(geometry, self.own ^ self.filled, self.filled, !own_rows)
                })
            },
        )
    }

    /// Wins, then blocks, then the centre.
    fn move_score(&self, mv: Drop) -> i32 {
        specialised!(geometry = self.geometry => {
            let completes = |discs: u64| i32::from(geometry.has_four(discs | mv.cell()));
            let column = geometry.column_of(mv.cell());
            200_000 * completes(self.own) + 100_000 * completes(self.own ^ self.filled)
                + 500 * column.min(geometry.width - 1 - column) as i32
        })
    }
}

impl Solver for ConnectFour {
    fn has_book(&self) -> bool {
        self.geometry == Geometry::STANDARD
    }

    fn look_up(&self) -> Option<(Outcome, Drop)> {
        book::BUILT_IN.look_up(self)
    }

    fn endgame(&self) -> Option<Endgame> {
        let empties = self.empties();
        let nodes = (0.72 * f64::from(empties) - 4.0).exp2();
        Some(Endgame { plies: empties as usize, nodes, rungs: 0, first_nodes: nodes })
    }

    fn probe(&self, beta: Score, context: SolverContext<Self::Evaluator>) -> Result<Probed<Self>, Unproven> {
        Ok(solver::probe(self, beta, context)?)
    }

    /// First whether the game is won or lost, then ever quicker ways to end it.
    fn next_probe(&self, known: Window, _: Score) -> Score {
        Score(1).clamp(known.alpha + 1, known.beta)
    }
}
