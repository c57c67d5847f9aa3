//! Life-and-death problems (tsumego), which show one fight on an otherwise empty board.
//!
//! The best move on such a board is in an empty corner. A problem is therefore searched within a frame: a living wall of
//! the attacker's fills everything else, and the board is cut down to the size that is left.

use std::ops::Range;

use super::board::Board;
use super::geometry::{Cell, Point, column_and_row, neighbours, point_at};
use super::notation::point_name;
use super::{Go, Vertex};
use crate::model::{Game, Notation, Planar, Player, Style};
use crate::records::Framed;

/// Fewer stones than this are an opening.
const FEWEST_STONES: usize = 6;
/// The frame leaves this many empty lines round the stones.
const MARGIN: usize = 1;
/// A wall needs one line to be solid, and one for its eyes.
const WALL: usize = 2;

/// The columns and the rows on which a problem is played.
struct Area([Range<usize>; 2]);

impl Area {
    /// The number of steps from a point into the area, where a diagonal step counts as one.
    fn distance(&self, column: usize, row: usize) -> usize {
        let along = |lines: &Range<usize>, line: usize| {
            lines.start.saturating_sub(line).max((line + 1).saturating_sub(lines.end))
        };
        along(&self.0[0], column).max(along(&self.0[1], row))
    }
}

impl Board {
    /// The stones' lines with a margin round them, if the stones look like a problem. They then hold a fight near
    /// an edge, and leave at least a third of the board free.
    fn problem_area(&self) -> Option<Area> {
        let (size, stones): (_, Vec<_>) =
            (self.size(), self.points().filter(|&point| self.at(point).is_stone()).collect());
        let touches_enemy =
            |&stone: &Point| neighbours(stone).into_iter().any(|near| self.at(near).sign() == -self.at(stone).sign());
        let is_fight = stones.len() >= FEWEST_STONES
            && stones.iter().any(touches_enemy)
            && stones.iter().any(|&stone| self.line(stone) <= 2);
        let span = |axis: fn((usize, usize)) -> usize| {
            let lines = || stones.iter().map(|&stone| axis(column_and_row(stone)));
            Some(lines().min()?..lines().max()? + 1)
        };
        let spans = [span(|(column, _)| column)?, span(|(_, row)| row)?];
        let is_dense = 8 * stones.len() >= spans[0].len() * spans[1].len();
        let widened = |lines: Range<usize>| {
            let start = if lines.start < MARGIN + WALL { 0 } else { lines.start - MARGIN };
            start..if lines.end + MARGIN + WALL > size { size } else { lines.end + MARGIN }
        };
        let area = Area(spans.map(widened));
        let is_local = 3 * area.0[0].len() * area.0[1].len() <= 2 * size * size;
        (is_fight && is_dense && is_local).then_some(area)
    }

    /// The side whose stones are met first on the way in from the rest of the board.
    fn attacker(&self, Area([columns, rows]): &Area) -> Player {
        let mut lead = 0;
        for (across, along, is_transposed) in [(columns, rows, false), (rows, columns, true)] {
            for line in across.clone() {
                let cell = |other| self.at(if is_transposed { point_at(other, line) } else { point_at(line, other) });
                let stones = || along.clone().map(cell).filter(|cell| cell.is_stone());
                let ends = [
                    stones().next().filter(|_| along.start > 0),
                    stones().next_back().filter(|_| along.end < self.size()),
                ];
                lead += ends.into_iter().flatten().map(Cell::sign).sum::<i32>();
            }
        }
        if lead >= 0 { Player::First } else { Player::Second }
    }
}

impl Go {
    pub(super) fn is_problem(&self) -> bool {
        self.board.problem_area().is_some()
    }

    pub(super) fn in_frame(&self) -> Option<Framed> {
        let (area, whole) = (self.board.problem_area()?, self.board.size());
        let walled = area.0.clone().map(|lines| lines.start.saturating_sub(WALL)..whole.min(lines.end + WALL));
        let size = walled[0].len().max(walled[1].len());
        let [left, bottom] = walled.map(|lines| lines.start.min(whole - size));
        let (mut board, mut names, attacker) = (Board::new(size), Vec::new(), self.board.attacker(&area));
        for point in board.points() {
            let (column, row) = column_and_row(point);
            let (column, row) = (left + column, bottom + row);
            let owner = match area.distance(column, row) {
                0 => self.board.at(point_at(column, row)).owner(),
                // Every second line of the wall has eyes.
                distance => Some(attacker).filter(|_| distance % 2 == 1 || (column + row) % 2 == 1),
            };
            owner.into_iter().for_each(|owner| board.put(point, owner));
            names.push((point_name(point), point_name(point_at(column, row))));
        }
        let framed = self.with_board(board, self.mover);
        // The komi lies halfway between the leads with and without the first move, so that the fight decides the game.
        let lead = (framed.predict(0).score - framed.after(Vertex::PASS).predict(0).score) / 2.0;
        Some(Framed { position: framed.with_komi(lead.floor() + 0.5).text(Style::PLAIN), names })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Random;

    fn frame(text: &str) -> Option<String> {
        let framed = Go::parse(text, Style::PLAIN).unwrap().in_frame()?;
        Some(framed.position.split(' ').next().unwrap().into())
    }

    #[test]
    fn the_side_that_is_outside_builds_the_wall() {
        assert_eq!(
            frame("9/9/9/9/9/9/xxxxx4/oooox4/3ox4 x").unwrap(),
            "x1x1x1x1/xxxxxxxx/x1x1x1x1/xxxxxxxx/6x1/xxxxx1xx/oooox1x1/3ox1xx"
        );
        let mirrored = frame("4ox3/4oxxxx/4ooooo/9/9/9/9/9/9 x").unwrap();
        assert_eq!(mirrored.matches('x').count(), 5, "{mirrored}");
    }

    #[test]
    fn an_opening_or_a_whole_board_is_no_problem() {
        for text in ["9/9/9/3xo4/3ox4/3xo4/9/9/9 x", "9/9/9/9/9/9/9/1xo6/9 x", "9/1xo3ox1/9/9/4x4/9/9/1ox3xo1/9 o"] {
            assert_eq!(frame(text), None, "{text}");
        }
    }

    #[test]
    fn a_frame_keeps_every_stone_and_its_wall_has_eyes() {
        let (mut random, mut framed) = (Random::new(1), 0);
        for _ in 0..200 {
            let size = 7 + random.below(13);
            let mut go = Go::new(Board::new(size), Player::First, 0.0);
            let [left, bottom] = [random.below(size - 3), [0, size - 4][random.below(2)]];
            for _ in 0..14 {
                go.decode(point_at(left + random.below(4), bottom + random.below(4)) as u16)
                    .into_iter()
                    .for_each(|mv| go.play(mv));
            }
            let Some(Framed { position, names }) = go.in_frame() else { continue };
            let (inner, area) = (Go::parse(&position, Style::PLAIN).unwrap(), go.board.problem_area().unwrap());
            let mut stones = 0;
            for (name, whole_name) in names {
                let [point, whole] =
                    [inner.vertex(&name), go.vertex(&whole_name)].map(|mv| mv.unwrap().point().unwrap());
                let (cell, (column, row)) = (inner.board.at(point), column_and_row(whole));
                match area.distance(column, row) {
                    0 => assert_eq!(cell, go.board.at(whole), "{position}"),
                    1 => assert!(cell.is_stone() && inner.board.chain(point).liberties >= 2, "{position}"),
                    _ => {}
                }
                stones += usize::from(go.board.at(whole).is_stone());
            }
            assert_eq!(stones, size * size - go.board.empties().len());
            framed += 1;
        }
        assert!(framed > 100, "{framed}");
    }
}
