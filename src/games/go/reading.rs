//! Local tactical reading: captures, self-atari, escapes, ladders and nakade.

use arrayvec::ArrayVec;

use super::board::Board;
use super::geometry::{Cell, Point, column_and_row, neighbours};
use crate::model::Player;

/// The most moves that reading one ladder may play, branches included. A ladder across the largest board takes 70.
const LADDER_BUDGET: u32 = 100;
/// The largest eye space that one stone at its centre reduces to a single eye.
const LARGEST_DEAD_SHAPE: usize = 6;

impl Board {
    /// The line that a point is on, counted from 1 at the nearest edge.
    pub fn line(&self, point: Point) -> usize {
        let (column, row) = column_and_row(point);
        (column + 1).min(row + 1).min(self.size() - column).min(self.size() - row)
    }

    /// Counts the stones that playing here would capture.
    pub fn captures(&self, point: Point, player: Player) -> usize {
        let is_taken = |&head: &Point| self.at(head) == Cell::of(!player) && self.chain(head).liberties == 1;
        self.chains_around(point).into_iter().filter(is_taken).map(|head| usize::from(self.chain(head).stones)).sum()
    }

    /// The size of the chain that playing here would make, if that captures nothing and leaves it
    /// one liberty at most.
    #[inline(always)]
    pub fn self_atari(&self, point: Point, player: Player) -> Option<usize> {
        if self.around(point).beside(Cell::Empty) >= 2 { None } else { self.cramped_self_atari(point, player) }
    }

    fn cramped_self_atari(&self, point: Point, player: Player) -> Option<usize> {
        let mut only = None;
        let mut is_second = |liberty: Point| liberty != point && *only.get_or_insert(liberty) != liberty;
        for neighbour in neighbours(point) {
            let (cell, liberties) = (self.at(neighbour), self.chain(neighbour).liberties);
            let is_safe = match cell {
                Cell::Edge => false,
                Cell::Empty => is_second(neighbour),
                _ if cell != Cell::of(player) => liberties == 1,
                _ => {
                    liberties > 2
                        || self.two_liberties(neighbour).is_some_and(|[one, other]| is_second(one) || is_second(other))
                }
            };
            if is_safe {
                return None;
            }
        }
        let friends = self.chains_around(point).into_iter().filter(|&head| self.at(head) == Cell::of(player));
        Some(1 + friends.map(|head| usize::from(self.chain(head).stones)).sum::<usize>())
    }

    /// Counts the liberties of a stone played here, up to three. Of the stones that it captures, only its
    /// neighbours count.
    pub fn liberties_after(&self, point: Point, player: Player) -> u8 {
        const ENOUGH: usize = 3;
        if usize::from(self.around(point).beside(Cell::Empty)) >= ENOUGH {
            return ENOUGH as u8;
        }
        let mut found = ArrayVec::<Point, ENOUGH>::new();
        let mut count = |liberty| {
            if liberty != point && !found.is_full() && !found.contains(&liberty) {
                found.push(liberty);
            }
        };
        for neighbour in neighbours(point) {
            match (self.at(neighbour), self.chain(neighbour).liberties) {
                (Cell::Empty, _) => count(neighbour),
                (cell, 1) if cell == Cell::of(!player) => count(neighbour),
                (cell, 4..) if cell == Cell::of(player) => return ENOUGH as u8,
                (cell, 2..) if cell == Cell::of(player) => {
                    let beside = self.stones(neighbour).flat_map(neighbours);
                    beside.filter(|&near| self.at(near) == Cell::Empty).for_each(&mut count);
                }
                _ => {}
            }
        }
        found.len() as u8
    }

    /// Whether a chain would have more liberties after extending to this one of them.
    pub fn gains_liberties(&self, stone: Point, liberty: Point) -> bool {
        let head = self.head(stone);
        let gain = |neighbour| match self.at(neighbour) {
            Cell::Empty => u16::from(!self.touches(neighbour, head)),
            cell if cell == self.at(head) && self.head(neighbour) != head => self.chain(neighbour).liberties - 1,
            _ => 0,
        };
        neighbours(liberty).into_iter().map(gain).sum::<u16>() >= 2
    }

    /// The moves that capture a neighbour of this chain. A move may be listed more than once.
    pub fn counter_captures(&self, stone: Point, owner: Player) -> impl Iterator<Item = Point> {
        let pressed = self.stones(stone).filter(move |&stone| self.around(stone).beside(Cell::of(!owner)) > 0);
        let enemies = pressed.flat_map(neighbours).filter(move |&point| self.at(point) == Cell::of(!owner));
        enemies.filter_map(|enemy| self.chain(enemy).last_liberty())
    }

    /// Whether a chain in atari is still caught in a ladder after it extends.
    pub fn escape_is_laddered(&self, stone: Point, owner: Player) -> bool {
        self.escape_fails(stone, owner, &mut { LADDER_BUDGET })
    }

    /// Whether a chain is in atari, and can save itself neither by capturing nor by extending.
    pub fn is_caught(&self, stone: Point, owner: Player) -> bool {
        self.chain(stone).liberties == 1
            && self.counter_captures(stone, owner).next().is_none()
            && self.escape_is_laddered(stone, owner)
    }

    /// Whether an atari at `liberty` catches a chain with two liberties in a ladder.
    pub fn starts_ladder(&self, stone: Point, owner: Player, liberty: Point) -> bool {
        self.chase_succeeds(stone, owner, liberty, &mut { LADDER_BUDGET })
    }

    fn escape_fails(&self, stone: Point, owner: Player, budget: &mut u32) -> bool {
        let Some(liberty) = self.chain(stone).last_liberty() else { return false };
        self.after(liberty, owner, budget).is_none_or(|board| match board.two_liberties(stone) {
            Some(liberties) => liberties.into_iter().any(|liberty| board.chase_succeeds(stone, owner, liberty, budget)),
            None => board.chain(stone).liberties < 2,
        })
    }

    fn chase_succeeds(&self, stone: Point, owner: Player, liberty: Point, budget: &mut u32) -> bool {
        *budget > 0
            && self.after(liberty, !owner, budget).is_some_and(|board| {
                board.counter_captures(stone, owner).next().is_none() && board.escape_fails(stone, owner, budget)
            })
    }

    fn after(&self, point: Point, player: Player, budget: &mut u32) -> Option<Self> {
        *budget = budget.saturating_sub(1);
        self.would_have_liberty(point, player).then(|| {
            let mut board = self.clone();
            board.play(point, player);
            board
        })
    }

    /// The one point that decides whether the small empty space round `start`, if `owner` alone
    /// encloses it, becomes one eye or two (nakade).
    pub fn vital_point(&self, start: Point, owner: Player) -> Option<Point> {
        let mut space = ArrayVec::<Point, LARGEST_DEAD_SHAPE>::new();
        space.push(start);
        let mut done = 0;
        while let Some(&point) = space.get(done) {
            for neighbour in neighbours(point) {
                match self.at(neighbour) {
                    Cell::Empty if !space.contains(&neighbour) => space.try_push(neighbour).ok()?,
                    cell if cell == Cell::of(!owner) => return None,
                    _ => {}
                }
            }
            done += 1;
        }
        centre(&space)
    }

    /// Whether a self-atari here fills an enemy eye space with a shape that leaves one eye when it is captured.
    pub fn is_nakade(&self, point: Point, player: Player) -> bool {
        let friends = self.chains_around(point).into_iter().filter(|&head| self.at(head) == Cell::of(player));
        let mut shape = ArrayVec::<Point, LARGEST_DEAD_SHAPE>::new();
        if friends.flat_map(|head| self.stones(head)).chain([point]).any(|stone| shape.try_push(stone).is_err()) {
            return false;
        }
        let is_square = shape.len() == 4 && shape.iter().all(|&stone| contacts(&shape, stone) == 2);
        let rim = || shape.iter().copied().flat_map(neighbours);
        let Some(liberty) = rim().find(|&near| near != point && self.at(near) == Cell::Empty) else { return false };
        // A captor with a liberty elsewhere would gain a second eye, or break out of a seki.
        let shared = |head| u16::from(self.touches(point, head)) + u16::from(self.touches(liberty, head));
        let is_inside = || {
            let mut captors = rim().filter(|&near| self.at(near) == Cell::of(!player));
            captors.all(|captor| self.chain(captor).liberties <= shared(self.head(captor)))
        };
        (shape.len() == 2 || is_square || centre(&shape).is_some()) && is_inside()
    }
}

fn contacts(shape: &[Point], point: Point) -> usize {
    neighbours(point).into_iter().filter(|near| shape.contains(near)).count()
}

/// The vital point of a dead shape.
fn centre(shape: &[Point]) -> Option<Point> {
    let joints = || shape.iter().map(|&point| contacts(shape, point)).sum::<usize>() / 2;
    let needed = match shape.len() {
        3 => 2,
        4 => 3,
        // Five points are dead as a cross, or as a square with a tail. Six are dead as both at once.
        5 if joints() == 5 => 3,
        6 if joints() != 6 => return None,
        _ => 4,
    };
    shape.iter().copied().find(|&point| contacts(shape, point) >= needed)
}
