//! Go's search constants, and what the depth-limited searches need. They play legal Go, but far worse than MCTS.

use super::geometry::{Cell, Point};
use super::{Go, Vertex};
use crate::model::parameters::{Puct, Uct};
use crate::model::{Depth, Parameters, Stateless, Tactics, for_player};
use crate::solver::Solver;

const POINT: i32 = 100;

impl Go {
    /// How surely a point is Black's. A stone is judged by its liberties, and an empty point by the stones round it.
    fn black_ownership(&self, point: Point) -> i32 {
        let board = &self.board;
        match board.at(point) {
            Cell::Empty => {
                let around = board.around(point);
                let influence = i32::from(around.all(Cell::Black)) - i32::from(around.all(Cell::White));
                influence.clamp(-2, 2) * POINT / 2
            }
            stone => stone.sign() * i32::from(board.chain(point).liberties.min(3) + 1) * POINT / 4,
        }
    }
}

impl Tactics for Go {
    type Evaluator = Stateless;

    const PARAMETERS: Parameters = Parameters {
        uct: Uct { exploration_percent: 45, expansion_visits: 0 },
        puct: Some(Puct { width: 24, fpu_percent: 15, lead_percent: 25, lcb_percent: 30 }),
        ..Parameters::PLAIN
    };
    const BENCH_DEPTH: Depth = 1;
    const IS_SOLVABLE: bool = false;

    /// The expected lead in area, komi included.
    fn heuristic(&self) -> i32 {
        let area_lead: i32 = self.board.points().map(|point| self.black_ownership(point)).sum();
        for_player(self.mover, area_lead - (self.area_komi() * POINT as f32) as i32)
    }

    fn move_score(&self, mv: Vertex) -> i32 {
        let Some(point) = mv.point() else { return 100 };
        if self.board.around(point).is_eye(self.mover) {
            return 0;
        }
        let shape = if self.board.self_atari(point, self.mover).is_some() {
            0
        } else {
            400 + self.pattern_weight_root(point, 0)
        };
        200 + shape as i32 + 500 * self.board.captures(point, self.mover).min(4) as i32
    }

    fn expected_moves(&self) -> u32 {
        // A game ends with a quarter of the board empty, and its last moves are quick ones.
        let points = self.board.size().pow(2);
        (self.board.empties().len().saturating_sub(points / 3) / 3).max(points / 24).max(6) as u32
    }
}

impl Solver for Go {}
