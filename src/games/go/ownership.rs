//! Ownership estimated by playouts and by the network, which decides the dead stones and when to pass.

use super::Go;
use super::board::Board;
use super::geometry::{Cell, POINTS, Point};
use super::notation::point_name;
use crate::model::{Planes, Random};

const PLAYOUTS: u32 = 400;
/// Small samples that quickly reject most unsettled positions: a number of playouts, and the fraction that must agree.
const EARLY_CHECKS: [(u32, f32); 2] = [(8, 0.5), (40, 0.75)];
/// The playouts of an estimate that is made on every move.
const ROUGH_PLAYOUTS: u32 = 64;
/// The fraction of playouts that must agree on every point before a first pass, and before a pass in reply to one.
const AGREEMENT: [f32; 2] = [0.96, 0.85];
/// The network makes one estimate for every so many playouts.
const PLAYOUTS_AN_ESTIMATE: u32 = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Alive,
    Dead,
    Seki,
}

/// Who ends up with each point, over many playouts.
pub struct Ownership<'a> {
    pub(super) position: &'a Go,
    playouts: u32,
    /// For each point and each kind of [`Cell`], the number of playouts that ended with that owner.
    counts: [[u32; 4]; POINTS],
    /// For each point, the number of playouts that ended with a stone in seki there.
    sekis: [u32; POINTS],
    /// The network's estimate, from 1 for Black to -1 for White.
    predicted: [f32; POINTS],
}

/// The stones that a playout has left beside a point that neither side could fill, and without two eyes of their own.
fn stones_in_seki<'a>(board: &'a Board, owners: &'a [Cell; POINTS]) -> impl Iterator<Item = Point> + 'a {
    let liberties = move |head: Point, owner: Cell| {
        let empties = board.empties().iter().map(|&point| Point::from(point));
        empties.filter(move |&point| owners[point] == owner && board.touches(point, head)).count()
    };
    let is_in_seki = move |&head: &Point| liberties(head, Cell::Empty) > 0 && liberties(head, board.at(head)) < 2;
    board.heads().filter(is_in_seki).flat_map(|head| board.stones(head))
}

impl<'a> Ownership<'a> {
    pub fn of(position: &'a Go) -> Self {
        Self::with(position, PLAYOUTS)
    }

    pub(super) fn roughly(position: &'a Go) -> Self {
        Self::with(position, ROUGH_PLAYOUTS)
    }

    /// Estimates the ownership, but only if neither side has anything left to gain.
    pub fn if_settled(position: &'a Go, follows_pass: bool) -> Option<Self> {
        let is_met = |&(playouts, fraction): &(u32, f32)| Self::with(position, playouts).agrees(fraction);
        let sample = EARLY_CHECKS.iter().all(is_met).then(|| Self::of(position))?;
        sample.agrees(AGREEMENT[usize::from(follows_pass)]).then_some(sample)
    }

    fn with(position: &'a Go, playouts: u32) -> Self {
        let (mut random, mut counts, mut sekis) = (Random::new(position.board.key()), [[0; 4]; POINTS], [0; POINTS]);
        for playout in 0..playouts {
            // Each side starts half of the playouts, so that whatever depends on the turn shows as unsettled.
            let mover = if playout % 2 == 0 { position.mover } else { !position.mover };
            let game = position.with_board(position.board.clone(), mover).played_out(&mut random);
            let owners = game.board.owners();
            game.board.points().for_each(|point| counts[point][owners[point] as usize] += 1);
            stones_in_seki(&game.board, &owners).for_each(|stone| sekis[stone] += 1);
        }
        let predicted = position.predicted_owners(playouts.div_ceil(PLAYOUTS_AN_ESTIMATE) as usize);
        Self { position, playouts, counts, sekis, predicted }
    }

    pub(super) fn fraction(&self, point: Point, owner: Cell) -> f32 {
        self.counts[point][owner as usize] as f32 / self.playouts as f32
    }

    fn status(&self, head: Point) -> Status {
        let board = &self.position.board;
        let captor = if board.at(head) == Cell::Black { Cell::White } else { Cell::Black };
        // The network knows races and kos better than playouts do, but is less sure of the plain cases.
        let predicted_loss = |stone: Point| (1.0 + captor.sign() as f32 * self.predicted[stone]) / 2.0;
        let loss = |stone| (self.fraction(stone, captor) + predicted_loss(stone)) / 2.0;
        if board.stones(head).map(loss).sum::<f32>() > 0.5 * f32::from(board.chain(head).stones) {
            Status::Dead
        } else if 2 * self.sekis[head] > self.playouts {
            Status::Seki
        } else {
            Status::Alive
        }
    }

    pub(super) fn with_status(&self, status: Status) -> Vec<Point> {
        self.position.board.heads().filter(|&head| self.status(head) == status).collect()
    }

    /// Whether counting now gives every point to whoever would get it by playing on.
    fn agrees(&self, fraction: f32) -> bool {
        let owners = self.position.board.without(&self.with_status(Status::Dead)).owners();
        self.position.board.points().all(|point| self.fraction(point, owners[point]) >= fraction)
    }

    /// The chains with this status, by the names of their stones.
    pub fn chains(&self, status: Status) -> Vec<Vec<String>> {
        let names = |head| self.position.board.stones(head).map(point_name).collect();
        self.with_status(status).into_iter().map(names).collect()
    }

    /// The heads of the opponent's dead chains.
    fn dead_enemies(&self) -> impl Iterator<Item = Point> {
        let Go { board, mover, .. } = self.position;
        board.heads().filter(|&head| board.at(head) == Cell::of(!*mover) && self.status(head) == Status::Dead)
    }

    /// Whether the mover has dead stones of the opponent's still to capture.
    pub fn has_dead_enemies(&self) -> bool {
        self.dead_enemies().next().is_some()
    }

    /// The safe moves that take liberties from the opponent's dead chains, if nothing else is left to play for.
    /// A search that wins whatever it does would not find these moves by itself.
    pub fn cleanup_moves(&self) -> Vec<String> {
        let Go { board, mover, .. } = self.position;
        let dead: Vec<_> = if self.agrees(AGREEMENT[1]) { self.dead_enemies().collect() } else { Vec::new() };
        let is_safe = |&point: &Point| self.position.allows(point) && board.self_atari(point, *mover).is_none();
        let touches_dead = |&point: &Point| dead.iter().any(|&head| board.touches(point, head));
        board.points().filter(touches_dead).filter(is_safe).map(point_name).collect()
    }
}

impl Go {
    /// The likely owner of each point, from 1 for the mover to -1 for the opponent, along the rows from the top
    /// left. The network's estimate gives way to the playouts' as the board fills, because they judge the end
    /// better.
    pub fn ownership(&self) -> Vec<f32> {
        let (sample, weight) = (Ownership::roughly(self), (1.5 * self.fullness()).min(1.0));
        let predictions: Vec<_> = (0..Planes::SYMMETRIES).map(|symmetry| self.predict(symmetry).owners).collect();
        let owner = |point| {
            let predicted =
                predictions.iter().map(|owners| owners[self.cell_of(point)]).sum::<f32>() / predictions.len() as f32;
            let [own, other] = [self.mover, !self.mover].map(|player| sample.fraction(point, Cell::of(player)));
            predicted + weight * (own - other - predicted)
        };
        let owners: Vec<_> = self.board.points().map(owner).collect();
        owners.rchunks(self.board.size()).flatten().copied().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Notation, Style};

    #[test]
    fn a_chain_with_two_eyes_is_in_no_seki_whatever_stays_neutral_beside_it() {
        let board = Go::parse("1x1o1/xxxoo/1xooo/xxooo/xxooo x", Style::PLAIN).unwrap().board;
        let stones: Vec<_> = stones_in_seki(&board, &board.owners()).map(|stone| board.at(stone)).collect();
        assert_eq!(stones, [Cell::White; 12]);
    }
}
