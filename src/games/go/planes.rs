//! The input planes of the policy network. Each constant numbers the first plane of a group.

use super::board::Board;
use super::geometry::{Cell, Point, column_and_row, ring};
use super::{Go, Rules, Vertex};
use crate::model::{Planar, Planes, Player, Random, for_player};

/// Each side's stones have five planes, for chains with one to five or more liberties.
const OWN: u8 = 0;
const ENEMY: u8 = 5;
/// Four planes of empty points: a stone of the mover's there would be illegal, or have one, two or more liberties.
const EMPTY: u8 = 10;
/// The first three of those planes, for a stone of the opponent's.
const ENEMY_PLAYS: u8 = 14;
const CAPTURES: u8 = 17;
/// Two planes of stones that a ladder could catch: the mover's, and then the opponent's.
const LADDERED: u8 = 18;
const STARTS_LADDER: u8 = 20;
const KO: u8 = 21;
/// One plane for each of the last moves, the latest first.
const RECENT: u8 = 22;
/// Each side's stones have four planes, the mover's first, for those that one to four playouts lost. A small network often
/// takes a large group without eyes for alive, and playouts seldom do.
const LOST: u8 = RECENT + Go::RECENT_MOVES as u8;
/// Two planes of empty points that every playout gave to the mover, or to the opponent.
const WON: u8 = LOST + 2 * INPUT_PLAYOUTS;

/// Together, these playouts take about half as long as the network.
const INPUT_PLAYOUTS: u8 = 4;
/// The playouts that decide the ownership at the end of a game. Even two passes may leave dead stones on the board.
const FINAL_PLAYOUTS: usize = 8;
/// The share of self-play's own starts that are positions of life and death. The others are empty boards.
const LIFE_AND_DEATH_PERCENT: usize = 50;
/// The sizes of those boards, each with its percentage.
const SELF_PLAY_SIZES: [(usize, usize); 6] = [(5, 2), (7, 8), (9, 72), (11, 4), (13, 9), (19, 5)];

impl Go {
    #[inline]
    pub(super) fn cell_of(&self, point: Point) -> usize {
        let (column, row) = column_and_row(point);
        row * self.board.size() + column
    }

    fn mark_empty(&self, point: Point, mut mark: impl FnMut(Point, u8)) {
        let board = &self.board;
        let is_ko = self.ko == Some(point);
        mark(point, EMPTY + if is_ko { 0 } else { board.liberties_after(point, self.mover) });
        if let liberties @ ..3 = board.liberties_after(point, !self.mover) {
            mark(point, ENEMY_PLAYS + liberties);
        }
        if is_ko {
            mark(point, KO);
        } else if board.around(point).beside(Cell::of(!self.mover)) > 0 && board.captures(point, self.mover) > 0 {
            mark(point, CAPTURES);
        }
    }

    fn mark_chain(&self, head: Point, mut mark: impl FnMut(Point, u8)) {
        let board = &self.board;
        let is_own = board.at(head) == Cell::of(self.mover);
        let owner = if is_own { self.mover } else { !self.mover };
        let mut is_laddered = board.is_caught(head, owner);
        for liberty in board.two_liberties(head).into_iter().flatten() {
            if board.starts_ladder(head, owner, liberty) {
                is_laddered = true;
                if !is_own {
                    mark(liberty, STARTS_LADDER);
                }
            }
        }
        for stone in board.stones(head) {
            mark(stone, if is_own { OWN } else { ENEMY } + board.chain(head).liberties.min(5) as u8 - 1);
            if is_laddered {
                mark(stone, LADDERED + u8::from(!is_own));
            }
        }
    }

    fn mark_playouts(&self, mut mark: impl FnMut(Point, u8)) {
        let (mut random, start) = (Random::new(self.board.key()), Self { passes: 0, ..self.clone() });
        let ends = [(); INPUT_PLAYOUTS as usize].map(|()| start.clone().played_out(&mut random).board.owners());
        for point in self.board.points() {
            for (side, player) in (0..).zip([self.mover, !self.mover]) {
                let won = |player| ends.iter().filter(|owners| owners[point] == Cell::of(player)).count() as u8;
                match self.board.at(point).owner() {
                    None if won(player) == INPUT_PLAYOUTS => mark(point, WON + side),
                    Some(owner) if owner == player && won(!player) > 0 => {
                        mark(point, LOST + side * INPUT_PLAYOUTS + won(!player) - 1);
                    }
                    _ => {}
                }
            }
        }
    }
}

impl Planar for Go {
    const POLICY: &'static [u8] = include_bytes!("go.policy");
    const PLANES: usize = WON as usize + 2;
    const PATTERNS: usize = 1 << 17;

    fn side(&self) -> usize {
        self.board.size()
    }

    fn planes(&self) -> Planes {
        let board = &self.board;
        let (mut marks, mut chains) = (Vec::with_capacity(512), Vec::new());
        let mut mark = |point, plane| marks.push((self.cell_of(point) as u16, plane));
        for point in board.points() {
            if board.at(point) == Cell::Empty {
                self.mark_empty(point, &mut mark);
            } else if board.head(point) == point {
                self.mark_chain(point, &mut mark);
                chains.push(board.stones(point).map(|stone| self.cell_of(stone) as u16).collect());
            }
        }
        for (plane, mv) in (RECENT..).zip(self.recent) {
            mv.point().into_iter().for_each(|point| mark(point, plane));
        }
        self.mark_playouts(mark);
        Planes { side: board.size(), marks, chains }
    }

    fn komi(&self) -> f32 {
        for_player(self.mover, self.area_komi())
    }

    fn with_komi(&self, komi: f32) -> Self {
        Self { komi: for_player(self.mover, komi), rules: Rules::Chinese, ..self.clone() }
    }

    fn self_play_start(random: &mut Random) -> Self {
        if random.below(100) < LIFE_AND_DEATH_PERCENT {
            return Self::random_life_and_death(random);
        }
        let mut sizes = SELF_PLAY_SIZES.into_iter().flat_map(|(size, percent)| std::iter::repeat_n(size, percent));
        Self::new(Board::new(sizes.nth(random.below(100)).unwrap_or(Self::USUAL_SIZE)), Player::First, Self::USUAL_KOMI)
    }

    fn cell(&self, mv: Vertex) -> Option<usize> {
        mv.point().map(|point| self.cell_of(point))
    }

    fn each_answer(&self, mut visit: impl FnMut(Vertex, usize)) {
        if let Some(last) = self.recent[0].point().filter(|&last| !self.involves_atari(last)) {
            let is_open = |point| self.board.at(point) == Cell::Empty && self.is_safe(point);
            for (place, point) in ring(last).into_iter().enumerate().filter(|&(_, point)| is_open(point)) {
                visit(Vertex::at(point), self.pattern(point, place));
            }
        }
    }

    fn without_history(&self) -> Self {
        Self { recent: [Vertex::PASS; _], ..self.clone() }
    }

    fn final_owners(&self, random: &mut Random) -> Vec<f32> {
        let mut sums = vec![0.0; self.board.size().pow(2)];
        for playout in 0..FINAL_PLAYOUTS {
            let start = self.with_board(self.board.clone(), Player::BOTH[playout % 2]);
            let owners = start.played_out(random).board.owners();
            for (sum, point) in sums.iter_mut().zip(self.board.points()) {
                *sum += owners[point].sign() as f32 / FINAL_PLAYOUTS as f32;
            }
        }
        sums
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Game, Notation, Style};

    /// White's group has one eye, and Black's has two.
    const ONE_EYE: &str = "1o1x1/ooxxx/1xxx1/xx1xx/xxxxx x";

    #[test]
    fn the_planes_show_the_stones_that_every_playout_loses() {
        let planes = Go::parse(ONE_EYE, Style::PLAIN).unwrap().planes();
        let lost = planes.marks.into_iter().filter(|(_, plane)| (LOST..WON).contains(plane));
        assert_eq!(lost.collect::<Vec<_>>(), [15, 16, 21].map(|cell| (cell, WON - 1)));
    }

    #[test]
    fn two_passes_do_not_bring_a_dead_group_to_life() {
        let ended = Go::parse(ONE_EYE, Style::PLAIN).unwrap().after(Vertex::PASS).after(Vertex::PASS);
        assert_eq!(ended.final_owners(&mut Random::new(1)), [1.0; 25]);
    }

    #[test]
    fn a_bent_four_is_learned_as_dead() {
        let corner = Go::parse("x1x1xx/xxxxxx/ooxxxx/1oxxxx/xoooxx/xx1oxx x", Style::PLAIN);
        assert_eq!(corner.unwrap().final_owners(&mut Random::new(1)), [1.0; 36]);
    }
}
