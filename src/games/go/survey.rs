//! Judging a position that players would not play out: dead stones, the score, and when to pass.

use super::Go;
use super::board::Board;
use super::geometry::{Cell, POINTS, Point, neighbours};
use super::notation::point_name;
use crate::model::{Game, Playout, Random};

const PLAYOUTS: u32 = 400;
/// Enough to see that most positions are far from settled.
const GLANCE: u32 = 12;
/// The share of playouts that must agree on every point before a pass: the first, or an answer to one.
const AGREEMENT: [f32; 2] = [0.96, 0.85];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Alive,
    Dead,
    Seki,
}

/// Who ends up with each point, over many playouts.
pub struct Survey<'a> {
    position: &'a Go,
    playouts: u32,
    /// By point, and by the [`Cell`] of its owner.
    endings: [[u32; 4]; POINTS],
}

impl<'a> Survey<'a> {
    pub fn of(position: &'a Go) -> Self {
        Self::with(position, PLAYOUTS)
    }

    /// The survey of a position in which neither side has anything left to gain.
    pub fn if_settled(position: &'a Go, follows_pass: bool) -> Option<Self> {
        let survey = Self::with(position, GLANCE).agrees(0.5).then(|| Self::of(position))?;
        survey.agrees(AGREEMENT[usize::from(follows_pass)]).then_some(survey)
    }

    fn with(position: &'a Go, playouts: u32) -> Self {
        let (mut random, mut endings) = (Random::new(position.board.key()), [[0; 4]; POINTS]);
        for playout in 0..playouts {
            // Each side starts half of them, so that whatever depends on the turn shows as open.
            let mover = if playout % 2 == 0 { position.mover } else { !position.mover };
            let mut game = Go::new(position.board.clone(), mover, position.komi);
            for _ in 0..game.playout_limit() {
                let Some(mv) = game.playout_move(&mut random) else { break };
                game.play(mv);
            }
            let owners = game.board.owners();
            game.board.points().for_each(|point| endings[point][owners[point] as usize] += 1);
        }
        Self { position, playouts, endings }
    }

    fn share(&self, point: Point, owner: Cell) -> f32 {
        self.endings[point][owner as usize] as f32 / self.playouts as f32
    }

    fn heads(&self) -> impl Iterator<Item = Point> {
        let board = &self.position.board;
        board.points().filter(|&point| board.head(point) == point)
    }

    fn status(&self, head: Point) -> Status {
        let board = &self.position.board;
        let captor = if board.at(head) == Cell::Black { Cell::White } else { Cell::Black };
        let lost: f32 = board.stones(head).map(|stone| self.share(stone, captor)).sum();
        if lost > 0.65 * f32::from(board.chain(head).stones) {
            Status::Dead
        } else if board.stones(head).flat_map(neighbours).any(|point| self.share(point, Cell::Empty) > 0.5) {
            Status::Seki
        } else {
            Status::Alive
        }
    }

    fn without_the_dead(&self) -> Board {
        let mut board = self.position.board.clone();
        self.heads().filter(|&head| self.status(head) == Status::Dead).for_each(|head| board.remove_chain(head));
        board
    }

    /// Whether counting now gives every point to whoever would get it by playing on.
    fn agrees(&self, share: f32) -> bool {
        let owners = self.without_the_dead().owners();
        self.position.board.points().all(|point| self.share(point, owners[point]) >= share)
    }

    /// The chains with this status, by the names of their stones.
    pub fn chains(&self, status: Status) -> Vec<Vec<String>> {
        let names = |head| self.position.board.stones(head).map(point_name).collect();
        self.heads().filter(|&head| self.status(head) == status).map(names).collect()
    }

    /// The opponent's dead chains.
    fn prisoners(&self) -> impl Iterator<Item = Point> {
        let Go { board, mover, .. } = self.position;
        self.heads().filter(|&head| board.at(head) == Cell::of(!*mover) && self.status(head) == Status::Dead)
    }

    /// Whether the mover has dead stones of the opponent's still to capture.
    pub fn leaves_captures(&self) -> bool {
        self.prisoners().next().is_some()
    }

    /// The safe moves toward capturing them, if nothing else is left to play for. A search that
    /// wins whatever it does would not find these by itself.
    pub fn mopping_up(&self) -> Vec<String> {
        let Go { board, mover, .. } = self.position;
        let prisoners: Vec<_> = if self.agrees(AGREEMENT[1]) { self.prisoners().collect() } else { Vec::new() };
        let is_safe = |&point: &Point| self.position.allows(point) && board.self_atari(point, *mover).is_none();
        let presses = |&point: &Point| prisoners.iter().any(|&head| board.touches(point, head));
        board.points().filter(presses).filter(is_safe).map(point_name).collect()
    }

    /// Black's lead once the dead stones are off the board, komi included.
    pub fn lead(&self) -> f32 {
        self.without_the_dead().area_lead() as f32 - self.position.komi
    }
}
