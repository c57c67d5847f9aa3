//! Tic-tac-toe and every other m,n,k game: the first to have k in a row wins.

mod cells;
mod notation;
mod presentation;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use crate::model::{Game, Mcts, Move, Outcome, Player, Random, Stateless, Tactics, mix};
use crate::solver::Solver;
use cells::{Cells, DIRECTIONS, STRIDE};

static STONE_KEYS: LazyLock<[[u64; 256]; 2]> = LazyLock::new(|| {
    let mut random = Random::new(0x717ac);
    [(); 2].map(|()| std::array::from_fn(|_| random.word()))
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell(u8);

impl Move for Cell {
    fn code(self) -> u16 {
        u16::from(self.0) + 1
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TicTacToe {
    stones: [Cells; 2],
    board: Cells,
    key: u64,
    width: u8,
    height: u8,
    /// The length of a winning line.
    length: u8,
    /// Whether a line must have exactly that length, so that an overline does not win.
    is_exact: bool,
    empty_cells: u8,
    mover: Player,
    winner: Option<Player>,
}

impl TicTacToe {
    fn put(&mut self, owner: Player, cell: usize) {
        self.stones[owner.index()].insert(cell);
        self.key ^= STONE_KEYS[owner.index()][cell];
        self.empty_cells -= 1;
    }

    /// The cells through which `player` may still make a line.
    fn open_to(&self, player: Player) -> Cells {
        self.board.without(self.stones[(!player).index()])
    }

    fn owner(&self, cell: usize) -> Option<Player> {
        Player::BOTH.into_iter().find(|player| self.stones[player.index()].contains(cell as isize))
    }

    fn vacant(&self) -> Cells {
        self.open_to(Player::First).without(self.stones[0])
    }

    fn completes_line(&self, player: Player, cell: usize) -> bool {
        let stones = &self.stones[player.index()];
        let wins = |run| run == usize::from(self.length) || run > usize::from(self.length) && !self.is_exact;
        DIRECTIONS.iter().any(|&step| wins(stones.runs(cell, step, self.length) + 1))
    }
}

impl Game for TicTacToe {
    type Move = Cell;

    fn mover(&self) -> Player {
        self.mover
    }

    fn each_move(&self, visit: impl FnMut(Cell)) {
        if self.winner.is_none() {
            self.vacant().iter().map(|cell| Cell(cell as u8)).for_each(visit);
        }
    }

    fn decode(&self, code: u16) -> Option<Cell> {
        (self.winner.is_none() && self.vacant().contains(code as isize - 1)).then(|| Cell((code - 1) as u8))
    }

    fn play(&mut self, Cell(cell): Cell) {
        self.winner = self.completes_line(self.mover, cell.into()).then_some(self.mover);
        self.put(self.mover, cell.into());
        self.mover = !self.mover;
    }

    fn outcome(&self) -> Option<Outcome> {
        Outcome::of_contest(self.winner, self.mover, self.empty_cells == 0)
    }

    fn key(&self) -> u64 {
        if self.mover == Player::First { self.key } else { !self.key }
    }

    fn symmetric_key(&self) -> u64 {
        let (right, top) = (usize::from(self.width) - 1, usize::from(self.height) - 1);
        // Only a square board can be turned by a quarter.
        let mut keys = [0; 8];
        let keys = &mut keys[..if right == top { 8 } else { 4 }];
        for (stones, stone_keys) in self.stones.iter().zip(&*STONE_KEYS) {
            for cell in stones.iter() {
                for (image, key) in keys.iter_mut().enumerate() {
                    let column = if image & 1 == 0 { cell % STRIDE } else { right - cell % STRIDE };
                    let row = if image & 2 == 0 { cell / STRIDE } else { top - cell / STRIDE };
                    *key ^= stone_keys[if image < 4 { row * STRIDE + column } else { column * STRIDE + row }];
                }
            }
        }
        // A sum does not depend on the order of the images.
        keys.iter().fold(self.key() ^ keys[0], |sum, &key| sum.wrapping_add(mix(key)))
    }
}

impl Tactics for TicTacToe {
    type Evaluator = Stateless;

    /// Counts the lines still open to the mover, less those open to the opponent.
    fn heuristic(&self) -> i32 {
        self.open_to(self.mover).lines(self.length) - self.open_to(!self.mover).lines(self.length)
    }

    /// Prefers cells that extend long runs, the mover's before the opponent's, and then cells with room around them.
    fn move_score(&self, Cell(cell): Cell) -> i32 {
        let along = |step| {
            let run = |cells: Cells| cells.runs(cell.into(), step, self.length - 1) as i32;
            let weight = |player: Player| {
                let run = run(self.stones[player.index()]);
                if run + 1 >= self.length.into() { 20_000 } else { 100 * run * run }
            };
            3 * weight(self.mover) + weight(!self.mover) + 20 * (run(self.board) + 2 - i32::from(self.length)).max(0)
        };
        DIRECTIONS.into_iter().map(along).sum()
    }
}

impl Solver for TicTacToe {}
impl Mcts for TicTacToe {}
