//! Judging a position that players would not play out: dead stones, the score, and when to pass.

use super::geometry::{Cell, POINTS, Point, neighbours};
use super::notation::point_name;
use super::{Go, Rules};
use crate::model::maths::logistic;
use crate::model::{Planes, Player, Random};
use crate::records::{DeadStones, FinalScore};

const PLAYOUTS: u32 = 400;
/// Enough playouts to see that most positions are not settled, each with the agreement that they must show.
const GLANCES: [(u32, f32); 2] = [(8, 0.5), (40, 0.75)];
/// Playouts behind a map of ownership.
const SKETCH: u32 = 64;
/// The share of playouts that must agree on every point before a pass: the first, or an answer to one.
const AGREEMENT: [f32; 2] = [0.96, 0.85];
/// With more than this share of the points still open, a search foresees the result better than a count.
const MOST_OPEN_SHARE: f32 = 0.085;
/// The lead that is worth a logit: so many points, and so many more for the square root of the open points.
const ESTIMATE_SPREAD: (f32, f32) = (0.1, 0.4);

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
        let survey = GLANCES
            .iter()
            .all(|&(playouts, share)| Self::with(position, playouts).agrees(share))
            .then(|| Self::of(position))?;
        survey.agrees(AGREEMENT[usize::from(follows_pass)]).then_some(survey)
    }

    fn with(position: &'a Go, playouts: u32) -> Self {
        let (mut random, mut endings) = (Random::new(position.board.key()), [[0; 4]; POINTS]);
        for playout in 0..playouts {
            // Each side starts half of them, so that whatever depends on the turn shows as open.
            let mover = if playout % 2 == 0 { position.mover } else { !position.mover };
            let game = position.with_board(position.board.clone(), mover).played_out(&mut random, |_| ());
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
        if lost > 0.5 * f32::from(board.chain(head).stones) {
            Status::Dead
        } else if board.stones(head).flat_map(neighbours).any(|point| self.share(point, Cell::Empty) > 0.5) {
            Status::Seki
        } else {
            Status::Alive
        }
    }

    fn with_status(&self, status: Status) -> Vec<Point> {
        self.heads().filter(|&head| self.status(head) == status).collect()
    }

    /// Whether counting now gives every point to whoever would get it by playing on.
    fn agrees(&self, share: f32) -> bool {
        let owners = self.position.board.without(&self.with_status(Status::Dead)).owners();
        self.position.board.points().all(|point| self.share(point, owners[point]) >= share)
    }

    /// The chains with this status, by the names of their stones.
    pub fn chains(&self, status: Status) -> Vec<Vec<String>> {
        let names = |head| self.position.board.stones(head).map(point_name).collect();
        self.with_status(status).into_iter().map(names).collect()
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

    pub fn is_mover_behind(&self) -> bool {
        self.lead() * (Cell::of(self.position.mover).sign() as f32) < 0.0
    }

    /// Black's lead once the dead stones are off the board, komi included.
    pub fn lead(&self) -> f32 {
        self.position.count(&self.with_status(Status::Dead), &self.with_status(Status::Seki))
    }

    /// Black's expected result. Records often stop before the neutral points are filled and the last gaps
    /// closed, so each point that the count gives to nobody is shared out as the playouts share it.
    pub fn estimated_result(&self) -> Option<f32> {
        let Go { board, rules, .. } = self.position;
        let owners = board.without(&self.with_status(Status::Dead)).owners();
        let open: Vec<_> = board.points().filter(|&point| owners[point] == Cell::Empty).collect();
        let shared: f32 =
            open.iter().map(|&point| self.share(point, Cell::Black) - self.share(point, Cell::White)).sum();
        // The stones that fill the open points are no territory.
        let filling = if *rules == Rules::Japanese && !open.is_empty() { self.position.extra_stones() } else { 0.0 };
        let spread = ESTIMATE_SPREAD.0 + ESTIMATE_SPREAD.1 * (open.len() as f32).sqrt();
        let is_near_end = open.len() as f32 <= MOST_OPEN_SHARE * board.size().pow(2) as f32;
        is_near_end.then(|| logistic((self.lead() + shared - filling) / spread))
    }
}

impl Go {
    pub(super) fn score_without(&self, dead: DeadStones) -> FinalScore {
        let DeadStones::Agreed(names) = dead else {
            let survey = Survey::of(self);
            return FinalScore::counted(survey.lead(), survey.chains(Status::Dead).concat());
        };
        let dead: Vec<_> = self.board.points().filter(|&point| names.contains(&point_name(point))).collect();
        // Only a count by territory asks which stones are in seki.
        let seki = if self.rules == Rules::Japanese { Survey::of(self).with_status(Status::Seki) } else { Vec::new() };
        FinalScore::counted(self.count(&dead, &seki), names.into())
    }

    /// Who is likely to own each point, from 1 for the mover to -1, along the rows from the top left.
    /// The network knows better at first, and playouts at the end.
    pub fn ownership(&self) -> Vec<f32> {
        let (survey, trust) = (Survey::with(self, SKETCH), (1.5 * self.fullness()).min(1.0));
        let opinions: Vec<_> = (0..Planes::SYMMETRIES).map(|symmetry| self.opinion(symmetry).owners).collect();
        let owner = |point| {
            let judged = opinions.iter().map(|owners| owners[self.cell_of(point)]).sum::<f32>() / opinions.len() as f32;
            let [own, other] = [self.mover, !self.mover].map(|player: Player| survey.share(point, Cell::of(player)));
            judged + trust * (own - other - judged)
        };
        let owners: Vec<_> = self.board.points().map(owner).collect();
        owners.rchunks(self.board.size()).flatten().copied().collect()
    }
}
