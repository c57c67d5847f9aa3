//! Go on boards from 2×2 to 19×19: positional superko, no suicide, and a count by area or by territory.

mod bent_four;
mod board;
mod captures;
mod count;
mod finish;
mod geometry;
mod gib;
pub mod handicap;
mod history;
mod history_sgf;
mod leaf;
mod life_and_death;
mod notation;
mod ownership;
mod planes;
mod playout;
mod presentation;
mod problem_sgf;
mod reading;
mod record;
mod rules;
mod sgf;
mod tactics;
mod territory;
#[cfg(test)]
mod tests;
mod tsumego;

use std::ops::RangeInclusive;
use std::sync::Arc;

pub use history::{Compensation, History, RULE_SETS};
pub use ownership::{Ownership, Status};
pub use rules::Rules;

use crate::model::{Game, Move, Outcome, Player, Repetition, for_player, mix};
use crate::network::planar::Policy;
use board::Board;
use geometry::{Cell, LARGEST_SIZE, POINTS, Point};

/// A point to play on, or a pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Vertex(u16);

impl Vertex {
    /// A pass is encoded as a point off the board, where no stone can go.
    const PASS: Self = Self(1);

    #[inline(always)]
    fn at(point: Point) -> Self {
        Self(point as u16)
    }

    #[inline(always)]
    fn point(self) -> Option<Point> {
        (self != Self::PASS).then_some(self.0.into())
    }
}

impl Move for Vertex {
    fn code(self) -> u16 {
        self.0
    }
}

#[derive(Clone, Debug)]
pub struct Go {
    board: Board,
    mover: Player,
    komi: f32,
    rules: Rules,
    /// The number of handicap stones, if [`handicap::game`] set the game up. `komi` includes White's points for them.
    handicap: u16,
    /// The stones that Black has captured, less those that White has.
    prisoners: i32,
    /// The network that `PolicyFile` has loaded, or `None` for the embedded one.
    policy: Option<Arc<Policy>>,
    /// The point where a ko may not be retaken at once. Superko covers that too, but playouts keep no history.
    ko: Option<Point>,
    /// The number of consecutive passes.
    passes: u8,
    /// The last moves, the latest first. They guide the policy and the playouts, and are no part of the rules.
    recent: [Vertex; Self::RECENT_MOVES],
}

impl Go {
    pub const SIZES: RangeInclusive<usize> = 2..=LARGEST_SIZE;
    pub const USUAL_SIZE: usize = 9;
    pub const USUAL_KOMI: f32 = 7.5;
    const RECENT_MOVES: usize = 4;

    fn new(board: Board, mover: Player, komi: f32) -> Self {
        let (rules, recent) = (Rules::default(), [Vertex::PASS; _]);
        Self { board, mover, komi, rules, handicap: 0, prisoners: 0, policy: None, ko: None, passes: 0, recent }
    }

    /// A position with another board and mover, but the same komi, rules, prisoners and policy.
    fn with_board(&self, board: Board, mover: Player) -> Self {
        let Self { rules, prisoners, .. } = *self;
        Self { rules, prisoners, policy: self.policy.clone(), ..Self::new(board, mover, self.komi) }
    }

    /// Gives the turn to `mover`. Earlier passes are forgotten, because play may resume to settle a dispute.
    fn with_turn(&self, mover: Player) -> Self {
        Self { mover, ko: self.ko.filter(|_| mover == self.mover), passes: 0, ..self.clone() }
    }

    /// The position after a move that some rule set allows, or the reason why none does. This accepts any
    /// repetition but a simple ko, and the suicide of several stones, as Ing's and New Zealand's rules do.
    fn after_lenient(&self, mv: Vertex) -> Result<Self, &'static str> {
        let Some(point) = mv.point().filter(|&point| !self.allows(point)) else { return Ok(self.after(mv)) };
        if self.board.at(point) != Cell::Empty {
            return Err("a stone is there");
        } else if self.ko == Some(point) {
            return Err("it retakes a ko at once");
        }
        let mut after = self.with_board(self.board.clone(), !self.mover);
        after.board.put(point, self.mover);
        let stones = Some(after.board.chain(point).stones).filter(|&stones| stones > 1).ok_or("it has no liberty")?;
        after.prisoners -= i32::from(stones) * Cell::of(self.mover).sign();
        after.board.remove_chain(point);
        Ok(after)
    }

    /// The fraction of the points that hold a stone.
    pub fn fullness(&self) -> f32 {
        1.0 - self.board.empties().len() as f32 / self.board.size().pow(2) as f32
    }

    #[inline(always)]
    fn is_over(&self) -> bool {
        self.passes >= 2
    }

    #[inline(always)]
    fn allows(&self, point: Point) -> bool {
        self.board.at(point) == Cell::Empty
            && self.ko != Some(point)
            && self.board.would_have_liberty(point, self.mover)
    }
}

impl Game for Go {
    type Move = Vertex;

    const REPETITION: Repetition = Repetition::Forbidden;

    fn mover(&self) -> Player {
        self.mover
    }

    fn each_move(&self, visit: impl FnMut(Vertex)) {
        if !self.is_over() {
            let points = self.board.points().filter(|&point| self.allows(point));
            points.map(Vertex::at).chain([Vertex::PASS]).for_each(visit);
        }
    }

    fn decode(&self, code: u16) -> Option<Vertex> {
        let is_legal = Vertex(code).point().is_none_or(|point| point < POINTS && self.allows(point));
        (is_legal && !self.is_over()).then_some(Vertex(code))
    }

    #[inline]
    fn play(&mut self, mv: Vertex) {
        (self.ko, self.passes) = match mv.point() {
            Some(point) => {
                let remaining = self.board.empties().len() - 1;
                let ko = self.board.play(point, self.mover);
                self.prisoners += (self.board.empties().len() - remaining) as i32 * Cell::of(self.mover).sign();
                (ko, 0)
            }
            None => (None, self.passes + 1),
        };
        self.recent = [mv, self.recent[0], self.recent[1], self.recent[2]];
        self.mover = !self.mover;
    }

    fn outcome(&self) -> Option<Outcome> {
        self.is_over().then(|| {
            let sign = (self.board.area_lead() as f32).total_cmp(&self.area_komi()) as i32;
            for_player(self.mover, Outcome::Margin(sign).choose([Outcome::Loss, Outcome::Draw, Outcome::Win]))
        })
    }

    fn key(&self) -> u64 {
        let turn =
            self.ko.unwrap_or(0) << 4 | (self.rules as usize) << 3 | usize::from(self.passes) << 1 | self.mover.index();
        self.board.key() ^ mix(mix(u64::from(self.net_komi().to_bits()) << 32 | turn as u64))
    }

    fn repetition_key(&self) -> u64 {
        self.board.key()
    }
}
