//! What a move looks like before any playout, in imagined wins and losses.

use super::geometry::{Cell, Point, column_and_row, point_at};
use super::{Go, Vertex};
use crate::model::Prior;

const EVEN: Prior = Prior { wins: 6, losses: 6 };
/// Tried only when every other move looks hopeless.
const PASS: Prior = Prior { wins: 1, losses: 24 };
/// Worse than a pass. It is legal, so a proof must still consider it.
const OWN_EYE: Prior = Prior { wins: 0, losses: 500 };

const CAPTURE_ONE: u32 = 15;
const CAPTURE_MORE: u32 = 30;
const RESCUE: u32 = 20;
const LADDER: u32 = 15;
const SHAPE: u32 = 12;
/// By half steps from the last move: two for a straight step, three for a diagonal one.
const NEARNESS: [u32; 6] = [0, 0, 20, 18, 12, 6];
const SELF_ATARI: u32 = 15;
const OPEN_SPACE: u32 = 12;

impl Go {
    pub(super) fn first_impression(&self, mv: Vertex) -> Prior {
        let Some(point) = mv.point() else { return PASS };
        if self.board.around(point).is_eye(self.mover) {
            return OWN_EYE;
        }
        let mut prior = EVEN;
        self.weigh_fights(point, &mut prior);
        match self.board.self_atari(point, self.mover) {
            Some(stones) => prior.losses += SELF_ATARI * stones.min(4) as u32,
            None => self.weigh_place(point, &mut prior),
        }
        prior
    }

    fn weigh_fights(&self, point: Point, prior: &mut Prior) {
        let (board, mover) = (&self.board, self.mover);
        prior.wins += [0, CAPTURE_ONE, CAPTURE_MORE][board.captures(point, mover).min(2)];
        for head in board.chains_around(point) {
            match (board.at(head) == Cell::of(mover), board.chain(head).liberties) {
                (true, 1) if board.flees_in_vain(head, mover) => prior.losses += RESCUE + LADDER,
                (true, 1) => prior.wins += RESCUE,
                (false, 2) if board.starts_ladder(head, !mover, point) => prior.wins += LADDER,
                _ => {}
            }
        }
    }

    fn weigh_place(&self, point: Point, prior: &mut Prior) {
        if self.board.around(point).is_urgent(self.mover) {
            prior.wins += SHAPE;
        }
        if let Some(last) = self.recent[0].point() {
            let ((column, row), (last_column, last_row)) = (column_and_row(point), column_and_row(last));
            let (across, up) = (column.abs_diff(last_column), row.abs_diff(last_row));
            let is_liberty = self.board.touches(point, self.board.head(last));
            prior.wins += NEARNESS.get(if is_liberty { 2 } else { across + up + across.max(up) }).unwrap_or(&0);
        }
        match self.board.line(point) {
            1 | 2 if self.is_in_open_space(point) => prior.losses += 2 * OPEN_SPACE,
            3 | 4 if self.is_in_open_space(point) => prior.wins += OPEN_SPACE,
            _ => {}
        }
    }

    /// No stone is within two steps, or a knight's move.
    fn is_in_open_space(&self, point: Point) -> bool {
        let (column, row) = column_and_row(point);
        let span = |middle: usize| middle.saturating_sub(2)..self.board.size().min(middle + 3);
        self.board.around(point).all(Cell::Black) + self.board.around(point).all(Cell::White) == 0
            && span(row).all(|y| {
                let is_near = |&x: &usize| x.abs_diff(column) + y.abs_diff(row) < 4;
                span(column).filter(is_near).all(|x| self.board.at(point_at(x, y)) == Cell::Empty)
            })
    }
}
