//! What the searches need to know about gomoku: its threats.
//!
//! Fours are its noisy moves, and a four must be blocked as a check must be answered. The quiescence search is thereby a
//! threat-space search for a victory by continuous fours (VCF).

use super::cells::{AMPLE_ROOM, Cells, LONGEST_SIDE};
use super::shapes::{Shape, Threat};
use super::{Cell, Gomoku};
use crate::model::{Depth, Game, Mcts, Parameters, Player, Score, Tactics, Threats};
use crate::network::Accumulators;
use crate::solver::Solver;

impl Gomoku {
    #[inline(always)]
    fn fours_of(&self, player: Player) -> Cells {
        self.cells_of(player, Threat::Four).union(self.cells_of(player, Threat::OpenFour))
    }

    #[inline(always)]
    pub(super) fn has_fours(&self, player: Player) -> bool {
        self.count(player, Threat::Four) + self.count(player, Threat::OpenFour) > 0
    }

    /// Whether the opponent's next move would make an open four.
    #[inline(always)]
    pub(super) fn faces_open_three(&self) -> bool {
        self.count(!self.mover, Threat::OpenFour) > 0
    }

    #[inline(always)]
    fn noisy(&self) -> Cells {
        match [self.mover, !self.mover].into_iter().find(|&player| self.count(player, Threat::Five) > 0) {
            Some(player) => self.cells_of(player, Threat::Five),
            None => self.fours_of(self.mover),
        }
    }

    /// A stone stops an open four only on a cell where the opponent could make a four.
    #[inline(always)]
    fn quiet(&self) -> Cells {
        let cells = match () {
            () if self.is_forced() => Cells::default(),
            () if self.faces_open_three() => self.fours_of(!self.mover),
            () if self.stones == 0 => self.empty,
            () => self.near.intersection(self.empty),
        };
        cells.without(self.fours_of(self.mover))
    }

    #[inline(always)]
    fn visit(&self, cells: Cells, mut visit: impl FnMut(Cell)) {
        if self.winner.is_none() {
            cells.each(|cell| visit(Cell(cell as u16)));
        }
    }

    /// The number of cells between `cell` and the nearest edge, up to [`AMPLE_ROOM`].
    #[inline(always)]
    pub(super) fn room(&self, cell: usize) -> usize {
        let (column, row) = (cell % LONGEST_SIDE, cell / LONGEST_SIDE);
        AMPLE_ROOM
            .min(column)
            .min(row)
            .min(usize::from(self.width) - 1 - column)
            .min(usize::from(self.height) - 1 - row)
    }
}

impl Tactics for Gomoku {
    type Evaluator = Accumulators<Self>;

    const PARAMETERS: Parameters = super::parameters::PARAMETERS;
    const BENCH_DEPTH: Depth = 14;
    const COMPARISON: (Depth, u16) = (2, 4);
    const IS_SOLVABLE: bool = false;
    const SMALL_LEAD: i32 = 40;
    const HAS_REMOTE_MOVES: bool = true;

    // Quiescence.

    #[inline]
    fn is_noisy(&self, cell: Cell) -> bool {
        matches!(self.pattern(self.mover, cell.index()).threat, Threat::Four | Threat::OpenFour | Threat::Five)
            || self.pattern(!self.mover, cell.index()).threat == Threat::Five
    }

    #[inline(always)]
    fn each_noisy(&self, visit: impl FnMut(Cell)) {
        if self.is_forced() || self.has_fours(self.mover) {
            self.visit(self.noisy(), visit);
        }
    }

    #[inline(always)]
    fn each_quiet(&self, visit: impl FnMut(Cell)) {
        self.visit(self.quiet(), visit);
    }

    fn each_remote(&self, with_hopeless: bool, visit: impl FnMut(Cell)) {
        if with_hopeless || !(self.is_forced() || self.faces_open_three()) {
            self.visit(self.empty.without(self.noisy()).without(self.quiet()), visit);
        }
    }

    #[inline]
    fn is_forced(&self) -> bool {
        self.count(Player::First, Threat::Five) + self.count(Player::Second, Threat::Five) > 0
    }

    /// One stone cannot stop two fives, nor two open threes unless it makes a four.
    #[inline]
    fn evident_mate(&self) -> Option<Score> {
        let (mover, other) = (self.mover, !self.mover);
        match self.count(other, Threat::Five) {
            _ if self.count(mover, Threat::Five) > 0 => Some(Score::win_at(1)),
            2.. => Some(Score::loss_at(2)),
            0 if self.count(mover, Threat::OpenFour) > 0 => Some(Score::win_at(3)),
            0 if self.count(mover, Threat::DoubleThree) > 0 && !self.has_fours(other) => Some(Score::win_at(5)),
            _ => None,
        }
    }

    /// A four gains something if it also makes a three, from which another four can follow. Any other four is spent for
    /// little.
    #[inline]
    fn see_ge(&self, cell: Cell, threshold: i32) -> bool {
        if threshold <= -400 || self.is_forced() || !self.is_noisy(cell) {
            return threshold <= 0 || self.is_forced();
        }
        let shapes = [0, 4, 8, 12].map(|shift| self.shapes[cell.index()][self.mover.index()] >> shift & 15);
        let count = |least: Shape| shapes.iter().filter(|&&shape| shape >= least as u16).count();
        count(Shape::ClosedThree) > 1 || count(Shape::OpenFour) > 0 || threshold <= -100 && count(Shape::SplitTwo) > 1
    }

    // Move ordering.

    #[inline(always)]
    fn move_score(&self, cell: Cell) -> i32 {
        self.rank(cell.index())
    }

    #[inline(always)]
    fn threat_index(&self, cell: Cell, _: &Threats) -> usize {
        2 * usize::from(self.faces_open_three())
            + usize::from(self.pattern(self.mover, cell.index()).threat != Threat::None)
    }

    #[inline]
    fn key_after(&self, cell: Cell) -> Option<u64> {
        Some(!self.key() ^ Self::stone_key(self.mover, cell.index()))
    }

    // Pruning and extensions.

    /// An open three must be answered, and so must the threat of an open four.
    #[inline]
    fn is_forcing(&self, cell: Cell, _: &Threats) -> bool {
        self.faces_open_three() || self.pattern(self.mover, cell.index()).threat != Threat::None
    }

    fn has_check_extension(&self) -> bool {
        true
    }

    /// A further stone never harms its player under the freestyle rules, and seldom under the standard ones.
    #[inline]
    fn null_move(&self) -> Option<Self> {
        (!self.faces_open_three()).then(|| {
            let mut child = self.clone();
            child.mover = !self.mover;
            child
        })
    }

    // The length of the game.

    fn expected_moves(&self) -> u32 {
        14
    }
}

impl Solver for Gomoku {}
impl Mcts for Gomoku {}
