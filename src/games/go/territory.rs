//! The territories near the end of a game. A move inside one costs a point under Japanese rules.

use super::finish::LEAST_FULLNESS;
use super::geometry::{Cell, Point};
use super::notation::point_name;
use super::{Go, Ownership, Rules, Status};
use crate::model::{Player, for_player};

/// The game is in its last moves once no more than this fraction of the points is neutral.
const MOST_NEUTRAL_FRACTION: f32 = 0.15;
/// A point is surely a player's if this fraction of the playouts agrees.
const CERTAIN: f32 = 0.95;

/// The names of the empty points that the mover and the opponent have surrounded.
pub struct Territories {
    pub own: Vec<String>,
    pub enemy: Vec<String>,
    /// Whether the mover would win the count.
    pub is_mover_ahead: bool,
}

impl Go {
    /// Returns `None` until little else is left to play for.
    pub fn territories_at_end(&self) -> Option<Territories> {
        let board = &self.board;
        // A ko needs threats, wherever they lie.
        let sample = (self.ko.is_none() && self.fullness() >= LEAST_FULLNESS).then(|| Ownership::roughly(self))?;
        let owners = board.without(&sample.with_status(Status::Dead)).owners();
        let neutral = board.points().filter(|&point| owners[point] == Cell::Empty).count();
        let territory = |player| {
            let is_inside = |&point: &Point| board.at(point) == Cell::Empty && owners[point] == Cell::of(player);
            board.points().filter(is_inside).filter(|&point| !self.could_be_ko(point)).map(point_name).collect()
        };
        (neutral as f32 <= MOST_NEUTRAL_FRACTION * board.size().pow(2) as f32).then(|| Territories {
            own: territory(self.mover),
            enemy: territory(!self.mover),
            is_mover_ahead: sample.estimated_result().is_some_and(|result| for_player(self.mover, result.lead) > 0.0),
        })
    }

    /// Whether either side would start a ko here. Nobody owns such a point yet.
    fn could_be_ko(&self, point: Point) -> bool {
        let board = &self.board;
        let takes_ko = |player| board.captures(point, player) == 1 && board.clone().play(point, player).is_some();
        Player::BOTH.into_iter().any(takes_ko)
    }

    /// The points inside the bent fours that Japanese rules give to the mover as they stand. The search counts every stone
    /// as alive after two passes, so it would start a ko there.
    pub fn inside_dead_bent_fours(&self) -> Vec<String> {
        let mut corners = self.board.bent_fours().filter(|corner| corner.attacker == Cell::of(self.mover)).peekable();
        if self.rules != Rules::Japanese || corners.peek().is_none() {
            return Vec::new();
        }
        let sample = Ownership::of(self);
        let is_certain = |&point: &Point| sample.fraction(point, Cell::of(self.mover)) >= CERTAIN;
        corners.flat_map(|corner| corner.space).filter(is_certain).map(point_name).collect()
    }
}
