//! How playouts choose their moves. After MoGo (Gelly, Wang, Munos and Teytaud, 2006), they answer
//! the last move where it asks for an answer, and otherwise play anywhere that does no plain harm.

use arrayvec::ArrayVec;

use super::geometry::{Cell, Point, neighbours, ring};
use super::{Go, Vertex};
use crate::model::{Game, Player, Random};
use crate::network::planar::Policy;

/// In how many playout moves of a hundred each kind of answer is looked for. None is certain, so
/// that no mistake of theirs is made in every playout.
const ATARI_RATE: usize = 92;
const DEAD_SHAPE_RATE: usize = 80;
const LIBERTY_RACE_RATE: usize = 50;
/// The weight of playing elsewhere, against 1 for people's: after the last move, and after one's own
/// before it. A playout's move elsewhere is a random one, so it is worth less than theirs.
const ELSEWHERE: [f32; 2] = [0.15, 1.0];

/// Moves to choose among. Any beyond its room are dropped.
type Candidates = ArrayVec<Point, 16>;

impl Go {
    /// The end of one playout. Superko is ignored, and a long cycle of kos is cut short.
    #[inline]
    pub(super) fn played_out(mut self, random: &mut Random, mut note: impl FnMut(Vertex)) -> Self {
        for _ in 0..3 * self.board.size().pow(2) + 20 {
            let Some(mv) = self.playout_move(random) else { break };
            note(mv);
            self.play(mv);
        }
        self
    }

    #[inline]
    pub(super) fn playout_move(&self, random: &mut Random) -> Option<Vertex> {
        if self.is_over() {
            return None;
        }
        let answer = self.recent[0].point().and_then(|last| self.answer(last, random));
        Some(answer.or_else(|| self.anywhere(random)).map_or(Vertex::PASS, Vertex::at))
    }

    /// Whether the last stone is in atari or gives one, so that no pattern chooses the answer.
    pub(super) fn is_atari_open(&self, last: Point) -> bool {
        let board = &self.board;
        let is_pressed = |near| board.at(near) == Cell::of(self.mover) && board.chain(near).liberties == 1;
        board.chain(last).liberties == 1 || neighbours(last).into_iter().any(is_pressed)
    }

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
        if !found.is_empty() {
            return random.pick(&found);
        }
        self.shape(last, ELSEWHERE[0], random).or_else(|| self.shape(self.recent[1].point()?, ELSEWHERE[1], random))
    }

    #[inline]
    fn offer(&self, point: Point, candidates: &mut Candidates) {
        if !candidates.is_full() && self.is_safe(point) {
            candidates.push(point);
        }
    }

    #[inline(always)]
    pub(super) fn is_safe(&self, point: Point) -> bool {
        self.is_harmless(point) && self.board.self_atari(point, self.mover).is_none()
    }

    /// Legal, and not into one's own eye. Even a false one is filled only in atari, as it may hold a seki.
    #[inline(always)]
    fn is_harmless(&self, point: Point) -> bool {
        let (board, around) = (&self.board, self.board.around(point));
        if around.beside(Cell::of(self.mover)) + around.beside(Cell::Edge) < 4 {
            return self.allows(point);
        }
        let is_in_atari = |near| board.at(near) != Cell::Edge && board.chain(near).liberties == 1;
        neighbours(point).into_iter().any(is_in_atari) && self.allows(point)
    }

    /// Takes the last stone if it is in atari, and saves the chains that it put in atari, unless by a lost ladder.
    fn ataris(&self, last: Point, pressed: &[Point], found: &mut Candidates) {
        let board = &self.board;
        if let Some(liberty) = board.chain(last).last_liberty() {
            self.offer(liberty, found);
        }
        for &head in pressed {
            if let Some(liberty) = board.chain(head).last_liberty() {
                let before = found.len();
                board.counter_captures(head, self.mover).for_each(|capture| self.offer(capture, found));
                let is_laddered =
                    || board.liberties_after(liberty, self.mover) == 2 && board.flees_in_vain(head, self.mover);
                if found.len() == before && !is_laddered() {
                    self.offer(liberty, found);
                }
            }
        }
    }

    fn dead_shapes(&self, last: Point, found: &mut Candidates) {
        let empties = neighbours(last).into_iter().filter(|&point| self.board.at(point) == Cell::Empty);
        found.extend(empties.filter_map(|point| self.vital_point(point, !self.mover)));
    }

    /// The safe move that decides `owner`'s small eye space, if this empty point is on the rim of one.
    #[inline(always)]
    fn vital_point(&self, point: Point, owner: Player) -> Option<Point> {
        let around = self.board.around(point);
        // Each point on the rim is mostly walled in, which rules out nearly all others.
        let may_be_rim = (around.beside(Cell::of(!owner)) == 0)
            & (around.beside(Cell::Empty) > 0)
            & (around.all(Cell::of(owner)) + around.all(Cell::Edge) >= 5);
        may_be_rim.then(|| self.board.vital_point(point, owner))?.filter(|&vital| self.is_safe(vital))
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

    /// The index in the policy's table of a point at `place` in the ring round the last move.
    #[inline(always)]
    pub(super) fn pattern(&self, point: Point, place: usize) -> usize {
        usize::from(self.board.around(point).seen_by(self.mover).0) << 1 | (place / 4)
    }

    #[inline(always)]
    pub(super) fn shape_root(&self, point: Point, place: usize) -> usize {
        self.policy().patterns[self.pattern(point, place)].into()
    }

    /// A point round `centre`, drawn by the odds of its pattern against those of playing `elsewhere`.
    #[inline(always)]
    fn shape(&self, centre: Point, elsewhere: f32, random: &mut Random) -> Option<Point> {
        let (ring, mut total) = (ring(centre), 0);
        // Without branches, since no processor could predict these.
        let sums: [usize; 8] = std::array::from_fn(|place| {
            let is_empty = self.board.at(ring[place]) == Cell::Empty;
            // A point off the board has no neighbourhood, but its number is a valid one.
            total += usize::from(is_empty) * self.shape_root(ring[place], place).pow(2);
            total
        });
        let drawn = random.below(total + (elsewhere * Policy::EVEN_ROOT.pow(2) as f32) as usize);
        ring.get(sums.iter().filter(|&&sum| sum <= drawn).count()).copied().filter(|&point| self.is_safe(point))
    }

    /// Any harmless move. Several stones are put in atari only as a last resort, and only to kill
    /// from inside: anything else would break a seki.
    #[inline]
    fn anywhere(&self, random: &mut Random) -> Option<Point> {
        let empties = self.board.empties();
        let start = random.below(empties.len());
        let mut sacrifices = Candidates::new();
        for place in start..start + empties.len() {
            let point = empties[if place < empties.len() { place } else { place - empties.len() }].into();
            if !self.is_harmless(point) {
                continue;
            }
            match self.board.self_atari(point, self.mover) {
                None | Some(1) => return Some(self.bettered(point)),
                Some(_) => drop(sacrifices.try_push(point)),
            }
        }
        sacrifices.into_iter().find(|&point| self.board.is_nakade(point, self.mover))
    }

    /// A move in a small eye space goes to where it makes or spoils an eye.
    #[inline(always)]
    fn bettered(&self, point: Point) -> Point {
        self.eye_making(point).or_else(|| self.vital_point(point, !self.mover)).unwrap_or(point)
    }

    /// The move that makes an eye of `point`, if it is walled in but for that one neighbour.
    #[inline(always)]
    fn eye_making(&self, point: Point) -> Option<Point> {
        let around = self.board.around(point);
        if (around.beside(Cell::Empty) != 1) | (around.beside(Cell::of(!self.mover)) != 0) {
            return None;
        }
        neighbours(point)
            .into_iter()
            .find(|&near| self.board.at(near) == Cell::Empty)
            .filter(|&near| self.is_safe(near))
    }
}
