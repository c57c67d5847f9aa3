//! Reading whether stones can be captured by a run of ataris, which covers double ataris, throw-ins and short ladders.

use super::board::Board;
use super::geometry::{Cell, Point, neighbours};
use crate::model::Player;

/// The most moves that the attacker makes.
const DEPTH: usize = 10;

pub struct Attack<'a> {
    pub attacker: Player,
    /// These stones are given up already, so capturing them gains nothing.
    pub dead: &'a [Point],
}

impl Attack<'_> {
    /// Counts the points at which the attacker could begin to capture something.
    pub fn openings(&self, board: &Board) -> usize {
        self.ataris(board, board.heads()).filter(|&point| self.succeeds(board, point, DEPTH)).count()
    }

    fn is_target(&self, board: &Board, stone: Point) -> bool {
        board.at(stone) == Cell::of(!self.attacker) && !self.dead.contains(&stone)
    }

    /// The moves that capture the chains of these stones, or put them in atari.
    fn ataris(&self, board: &Board, stones: impl Iterator<Item = Point>) -> impl Iterator<Item = Point> {
        let liberties =
            |stone| board.two_liberties(stone).into_iter().flatten().chain(board.chain(stone).last_liberty());
        let mut points: Vec<_> = stones.filter(|&stone| self.is_target(board, stone)).flat_map(liberties).collect();
        points.sort_unstable();
        points.dedup();
        points.into_iter().filter(|&point| board.would_have_liberty(point, self.attacker))
    }

    fn succeeds(&self, board: &Board, point: Point, depth: usize) -> bool {
        let in_atari = |board: &Board| {
            let is_in_atari = |&head: &Point| self.is_target(board, head) && board.chain(head).liberties == 1;
            board.chains_around(point).into_iter().filter(is_in_atari).collect::<Vec<_>>()
        };
        let mut after = board.clone();
        after.play(point, self.attacker);
        if !in_atari(board).is_empty() {
            let own = after.chain(point);
            let is_snapback = own.liberties == 1 && own.stones > 1;
            return !is_snapback;
        }
        let (defender, pressed) = (!self.attacker, in_atari(&after));
        let escapes = |&head: &Point| after.counter_captures(head, defender).chain(after.chain(head).last_liberty());
        let fails = |escape: Point| {
            let mut next = after.clone();
            let ko = next.play(escape, defender);
            let stones = neighbours(point).into_iter().chain([escape]).chain(pressed.iter().copied());
            self.ataris(&next, stones).any(|again| ko != Some(again) && self.succeeds(&next, again, depth - 1))
        };
        depth > 1
            && pressed.iter().flat_map(escapes).filter(|&escape| after.would_have_liberty(escape, defender)).all(fails)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::go::Go;
    use crate::model::{Notation, Style};

    fn threats(text: &str, dead: &[&str]) -> usize {
        let go = Go::parse(text, Style::PLAIN).unwrap();
        let dead: Vec<_> = dead.iter().map(|name| go.vertex(name).unwrap().point().unwrap()).collect();
        Attack { attacker: Player::First, dead: &dead }.openings(&go.board)
    }

    #[test]
    fn a_stone_in_atari_can_be_captured_unless_it_is_dead_already() {
        assert_eq!(threats("5/2x2/1xox1/5/5", &[]), 1);
        assert_eq!(threats("5/2x2/1xox1/5/5", &["c3"]), 0);
    }

    #[test]
    fn a_double_atari_wins_one_of_two_stones() {
        // Either stone alone could run to the wall above.
        assert_eq!(threats("ooooooo/7/7/1xo1ox1/2x1x2/7/7", &[]), 1);
        assert_eq!(threats("ooooooo/7/7/1xooox1/2x1x2/7/7", &[]), 0);
    }

    #[test]
    fn taking_a_stone_into_a_snapback_is_no_capture() {
        assert_eq!(threats("ooooo/o1o1o/ooooo/xxxoo/1oxoo", &[]), 0);
    }
}
