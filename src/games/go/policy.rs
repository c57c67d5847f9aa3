//! How playouts choose their moves. After MoGo (Gelly, Wang, Munos and Teytaud, 2006), they answer
//! the last move where it asks for an answer, and otherwise play anywhere that does no plain harm.

use arrayvec::ArrayVec;

use super::geometry::{Cell, Point, neighbours, ring};
use super::reading::LARGEST_DEAD_SHAPE;
use super::{Go, Vertex};
use crate::games::bits::Bits;
use crate::model::{Playout, Prior, Random, Sampling};

/// In how many playout moves of a hundred each kind of answer is looked for. None is certain, so
/// that no mistake of theirs is made in every playout.
const ATARI_RATE: usize = 92;
const DEAD_SHAPE_RATE: usize = 80;
const LIBERTY_RACE_RATE: usize = 50;
const SHAPE_RATE: usize = 95;

/// Moves to choose among. Any beyond its room are dropped.
type Candidates = ArrayVec<Point, 16>;

impl Playout for Go {
    /// RAVE's guesses are varied enough to need no exploration term.
    const SAMPLING: Sampling = Sampling { is_strongest: true, exploration: 0.0, expansion: 3, rave: Some(2500.0) };

    #[inline]
    fn playout_move(&self, random: &mut Random) -> Option<Vertex> {
        if self.is_over() {
            return None;
        }
        let answer = self.recent[0].point().and_then(|last| self.answer(last, random));
        Some(answer.or_else(|| self.anywhere(random)).map_or(Vertex::PASS, Vertex::at))
    }

    /// Only a long cycle of kos lasts longer.
    fn playout_limit(&self) -> usize {
        3 * self.board.size().pow(2) + 20
    }

    fn prior(&self, mv: Vertex) -> Prior {
        self.first_impression(mv)
    }

    /// Every playout ends in passes.
    fn is_timeless(mv: Vertex) -> bool {
        mv != Vertex::PASS
    }
}

impl Go {
    #[inline]
    fn answer(&self, last: Point, random: &mut Random) -> Option<Point> {
        let board = &self.board;
        let mut pressed = ArrayVec::<Point, 4>::new();
        for neighbour in neighbours(last) {
            let is_short = (board.at(neighbour) == Cell::of(self.mover)) & (board.chain(neighbour).liberties <= 2);
            if is_short && !pressed.contains(&board.head(neighbour)) {
                pressed.push(board.head(neighbour));
            }
        }
        let is_fight = !pressed.is_empty() || board.chain(last).liberties <= 2;
        let mut found = Candidates::new();
        if is_fight && random.below(100) < ATARI_RATE {
            self.ataris(last, &pressed, &mut found);
        }
        if found.is_empty() && random.below(100) < DEAD_SHAPE_RATE {
            self.dead_shapes(last, &mut found);
        }
        if found.is_empty() && is_fight && random.below(100) < LIBERTY_RACE_RATE {
            self.liberty_races(last, &pressed, &mut found);
        }
        if found.is_empty() && random.below(100) < SHAPE_RATE {
            self.shapes(last, &mut found);
        }
        random.pick(&found)
    }

    #[inline]
    fn offer(&self, point: Point, candidates: &mut Candidates) {
        if !candidates.is_full() && self.is_harmless(point) && self.board.self_atari(point, self.mover).is_none() {
            candidates.push(point);
        }
    }

    /// Legal, and not into one's own eye.
    #[inline(always)]
    fn is_harmless(&self, point: Point) -> bool {
        !self.board.around(point).is_eye(self.mover) && self.allows(point)
    }

    /// Takes the last stone if it is in atari, and saves the chains that it put in atari.
    fn ataris(&self, last: Point, pressed: &[Point], found: &mut Candidates) {
        let board = &self.board;
        if let Some(liberty) = board.chain(last).last_liberty() {
            self.offer(liberty, found);
        }
        for &head in pressed {
            if let Some(liberty) = board.chain(head).last_liberty() {
                let before = found.len();
                board.counter_captures(head, self.mover).for_each(|capture| self.offer(capture, found));
                if found.len() == before {
                    self.offer(liberty, found);
                }
            }
        }
    }

    fn dead_shapes(&self, last: Point, found: &mut Candidates) {
        let board = &self.board;
        for point in neighbours(last) {
            let around = board.around(point);
            // Each point on the rim of a dead shape is mostly walled in, which rules out nearly all others.
            let may_be_rim = (board.at(point) == Cell::Empty)
                & (around.beside(Cell::of(self.mover)) == 0)
                & (around.beside(Cell::Empty) > 0)
                & (around.all(Cell::of(!self.mover)) + around.all(Cell::Edge) >= 5);
            if may_be_rim && let Some(vital) = board.vital_point(point, !self.mover) {
                self.offer(vital, found);
            }
        }
    }

    /// Where the last stone's chain or one that it presses has two liberties, takes the way out.
    fn liberty_races(&self, last: Point, pressed: &[Point], found: &mut Candidates) {
        for &stone in pressed.iter().chain([&last]) {
            let Some(liberties) = self.board.two_liberties(stone) else { continue };
            for liberty in liberties {
                if self.board.gains_liberties(stone, liberty) {
                    self.offer(liberty, found);
                }
            }
        }
    }

    /// Good shapes beside the last move, or else beside the mover's own before it.
    fn shapes(&self, last: Point, found: &mut Candidates) {
        self.shapes_round(last, found);
        if let Some(own) = self.recent[1].point().filter(|_| found.is_empty()) {
            self.shapes_round(own, found);
        }
    }

    #[inline(always)]
    fn shapes_round(&self, centre: Point, found: &mut Candidates) {
        // Gathered first as bits, which spares eight branches that no processor could predict.
        let (ring, mut urgent) = (ring(centre), 0);
        for (place, point) in ring.into_iter().enumerate() {
            let is_urgent = (self.board.at(point) == Cell::Empty) & self.board.around(point).is_urgent(self.mover);
            urgent |= u64::from(is_urgent) << place;
        }
        Bits(urgent).for_each(|place| self.offer(ring[place], found));
    }

    /// Any harmless move. Several stones are put in atari only as a last resort, and only as many
    /// as could kill from inside: giving up more would break a seki.
    #[inline]
    fn anywhere(&self, random: &mut Random) -> Option<Point> {
        let empties = self.board.empties();
        let start = random.below(empties.len());
        let mut sacrifice = None;
        for place in start..start + empties.len() {
            let point = empties[if place < empties.len() { place } else { place - empties.len() }].into();
            if !self.is_harmless(point) {
                continue;
            }
            match self.board.self_atari(point, self.mover) {
                None | Some(1) => return Some(point),
                Some(..LARGEST_DEAD_SHAPE) => sacrifice = Some(point),
                Some(_) => {}
            }
        }
        sacrifice
    }
}
