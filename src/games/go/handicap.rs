//! Fixed and free placement of handicap stones.

use super::board::Board;
use super::geometry::{Cell, Point, column_and_row, point_at};
use super::notation::point_name;
use super::{Compensation, Go, Rules};
use crate::model::{NotationError, Player};
use crate::records::BoardSetup;

/// This komi only keeps a handicap game from being drawn.
const HANDICAP_KOMI: f32 = 0.5;

/// The start of a game that a referee sets up. With a handicap of 1, Black only moves first and gives no komi.
pub fn game(BoardSetup { size, komi, handicap }: BoardSetup, rules: Rules) -> Result<Go, NotationError> {
    let (size, count) = (size.unwrap_or(Go::USUAL_SIZE), handicap.unwrap_or(0));
    if !Go::SIZES.contains(&size) {
        return Err(NotationError::unexpected("a size from 2 to 19", size));
    }
    let komi = Go::parse_komi(&komi.unwrap_or(if count > 0 { HANDICAP_KOMI } else { Go::USUAL_KOMI }).to_string())?;
    let stones = if count < 2 { Some(Vec::new()) } else { free(size, count) };
    let stones = stones.ok_or_else(|| NotationError::unexpected("a handicap that fits on the board", count))?;
    let position = Go { rules, handicap: stones.len() as u16, ..start(size, komi, &stones)? };
    Ok(Go { komi: komi + position.compensation(), ..position })
}

impl Go {
    /// The points that White gets for the handicap stones, as on the Go servers.
    pub(super) fn compensation(&self) -> f32 {
        Compensation::EachStone.points(self.rules, self.handicap.into())
    }
}

/// The position before the first move. White makes it if there are handicap `stones`.
pub fn start(size: usize, komi: f32, stones: &[String]) -> Result<Go, NotationError> {
    let mut board = Board::new(size);
    for name in stones {
        let is_meant = |&point: &Point| board.at(point) == Cell::Empty && point_name(point).eq_ignore_ascii_case(name);
        let point = board.points().find(is_meant).ok_or_else(|| NotationError::unexpected("an empty point", name))?;
        board.put(point, Player::First);
    }
    Go::set_up(board, if stones.is_empty() { Player::First } else { Player::Second }, komi)
}

/// The fixed placement that GTP specifies, if it has one for this size and count.
pub fn fixed(size: usize, count: usize) -> Option<Vec<String>> {
    (2..=most_fixed(size)).contains(&count).then(|| star_points(size, count).into_iter().map(point_name).collect())
}

/// Places stones on the star points, and then on whichever points have the most room. One point must stay empty.
pub fn free(size: usize, count: usize) -> Option<Vec<String>> {
    if !(2..size * size).contains(&count) {
        return None;
    }
    let (board, mut stones) = (Board::new(size), star_points(size, count.min(most_fixed(size))));
    while stones.len() < count {
        let room = |&point: &Point| {
            let (column, row) = column_and_row(point);
            let squared_distance = |(x, y): (usize, usize)| x.abs_diff(column).pow(2) + y.abs_diff(row).pow(2);
            let distances = stones.iter().map(|&stone| squared_distance(column_and_row(stone)));
            distances.fold(board.line(point).pow(2), usize::min)
        };
        stones.push(board.points().max_by_key(room)?);
    }
    Some(stones.into_iter().map(point_name).collect())
}

fn most_fixed(size: usize) -> usize {
    match size {
        ..7 => 0,
        9.. if size % 2 == 1 => 9,
        _ => 4,
    }
}

fn star_points(size: usize, count: usize) -> Vec<Point> {
    let low = if size < 12 { 2 } else { 3 };
    let (middle, high) = (size / 2, size.saturating_sub(low + 1));
    let corners = [(low, low), (high, high), (low, high), (high, low)];
    let sides = [(low, middle), (high, middle), (middle, low), (middle, high)];
    let centre = (count >= 5 && count % 2 == 1).then_some((middle, middle));
    let outer = corners.into_iter().chain(sides).take(count - usize::from(centre.is_some()));
    outer.chain(centre).map(|(column, row)| point_at(column, row)).collect()
}
