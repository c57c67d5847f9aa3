//! The playout policy, after MoGo (Gelly, Wang, Munos and Teytaud, 2006). A playout replies locally to the last
//! move where a reply is urgent, and otherwise plays a random move that does no obvious harm.

use arrayvec::ArrayVec;

use super::geometry::{Cell, Point, neighbours, ring};
use super::{Go, Vertex};
use crate::model::{Game, Player, Random};
use crate::network::planar::Policy;

/// How often each kind of local reply is looked for. None is certain, so that no rule's mistake is repeated in
/// every playout.
const ATARI_PERCENT: usize = 92;
const NAKADE_PERCENT: usize = 80;
const SEMEAI_PERCENT: usize = 50;
/// The weight of playing elsewhere instead of by a pattern, where 1 is as often as people do: round the last
/// move, and then round the mover's own previous move. The first is low because a playout's tenuki is only a
/// random move.
const TENUKI_WEIGHTS: [f32; 2] = [0.15, 1.0];

/// Moves to choose among at random. Any beyond its capacity are dropped.
type Candidates = ArrayVec<Point, 16>;

impl Go {
    /// The final position of one playout. Superko is ignored, so a limit on the length cuts ko cycles short.
    /// A group that is dead by a bent four is taken off the board, and play goes on.
    #[inline]
    pub(super) fn played_out(mut self, random: &mut Random) -> Self {
        for _ in 0..3 * self.board.size().pow(2) + 20 {
            if let Some(mv) = self.playout_move(random) {
                self.play(mv);
            } else if let Some(walls) = self.board.dead_by_bent_four() {
                self = self.with_board(self.board.without(&walls), self.mover);
            } else {
                break;
            }
        }
        self
    }

    #[inline]
    pub(super) fn playout_move(&self, random: &mut Random) -> Option<Vertex> {
        if self.is_over() {
            return None;
        }
        let reply = self.recent[0].point().and_then(|last| self.reply(last, random));
        Some(reply.or_else(|| self.random_move(random)).map_or(Vertex::PASS, Vertex::at))
    }

    /// Whether the last stone is in atari or gives atari. Tactics then choose the reply, and patterns do not.
    pub(super) fn involves_atari(&self, last: Point) -> bool {
        let board = &self.board;
        let is_in_atari = |near| board.at(near) == Cell::of(self.mover) && board.chain(near).liberties == 1;
        board.chain(last).liberties == 1 || neighbours(last).into_iter().any(is_in_atari)
    }

    #[inline]
    fn reply(&self, last: Point, random: &mut Random) -> Option<Point> {
        let board = &self.board;
        let mut threatened = ArrayVec::<Point, 4>::new();
        for neighbour in neighbours(last) {
            let is_short = (board.at(neighbour) == Cell::of(self.mover)) & (board.chain(neighbour).liberties <= 2);
            if is_short && !threatened.contains(&board.head(neighbour)) {
                threatened.push(board.head(neighbour));
            }
        }
        let is_fight = !threatened.is_empty() || board.chain(last).liberties <= 2;
        let mut found = Candidates::new();
        if is_fight && random.below(100) < ATARI_PERCENT {
            self.atari_replies(last, &threatened, &mut found);
        }
        if found.is_empty() && random.below(100) < NAKADE_PERCENT {
            self.nakade_replies(last, &mut found);
        }
        if found.is_empty() && is_fight && random.below(100) < SEMEAI_PERCENT {
            self.semeai_replies(last, &threatened, &mut found);
        }
        if !found.is_empty() {
            return random.pick(&found);
        }
        self.by_pattern(last, TENUKI_WEIGHTS[0], random)
            .or_else(|| self.by_pattern(self.recent[1].point()?, TENUKI_WEIGHTS[1], random))
    }

    #[inline]
    fn add_if_safe(&self, point: Point, candidates: &mut Candidates) {
        if !candidates.is_full() && self.is_safe(point) {
            candidates.push(point);
        }
    }

    #[inline(always)]
    pub(super) fn is_safe(&self, point: Point) -> bool {
        self.is_playable(point) && self.board.self_atari(point, self.mover).is_none()
    }

    /// Whether a move is legal and fills no eye of the mover's. Even a false eye is filled only in atari, as it
    /// may hold a seki.
    #[inline(always)]
    fn is_playable(&self, point: Point) -> bool {
        let (board, around) = (&self.board, self.board.around(point));
        if around.beside(Cell::of(self.mover)) + around.beside(Cell::Edge) < 4 {
            return self.allows(point);
        }
        let is_in_atari = |near| board.at(near) != Cell::Edge && board.chain(near).liberties == 1;
        neighbours(point).into_iter().any(is_in_atari) && self.allows(point)
    }

    /// Adds the capture of the last stone, and the moves that save chains from its atari, except by a losing ladder.
    fn atari_replies(&self, last: Point, threatened: &[Point], found: &mut Candidates) {
        let board = &self.board;
        if let Some(liberty) = board.chain(last).last_liberty() {
            self.add_if_safe(liberty, found);
        }
        for &head in threatened {
            if let Some(liberty) = board.chain(head).last_liberty() {
                let before = found.len();
                board.counter_captures(head, self.mover).for_each(|capture| self.add_if_safe(capture, found));
                let is_laddered =
                    || board.liberties_after(liberty, self.mover) == 2 && board.escape_is_laddered(head, self.mover);
                if found.len() == before && !is_laddered() {
                    self.add_if_safe(liberty, found);
                }
            }
        }
    }

    fn nakade_replies(&self, last: Point, found: &mut Candidates) {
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

    /// For the last stone's chain and the `threatened` ones, if they have two liberties, adds each liberty
    /// through which the chain would gain more. The mover then takes or denies the escape.
    fn semeai_replies(&self, last: Point, threatened: &[Point], found: &mut Candidates) {
        for &stone in threatened.iter().chain([&last]) {
            let Some(liberties) = self.board.two_liberties(stone) else { continue };
            for liberty in liberties {
                if self.board.gains_liberties(stone, liberty) {
                    self.add_if_safe(liberty, found);
                }
            }
        }
    }

    /// The index in the policy's pattern table of a point that lies at `place` in the ring round the last move.
    #[inline(always)]
    pub(super) fn pattern(&self, point: Point, place: usize) -> usize {
        usize::from(self.board.around(point).seen_by(self.mover).0) << 1 | (place / 4)
    }

    #[inline(always)]
    pub(super) fn pattern_weight_root(&self, point: Point, place: usize) -> usize {
        self.policy().patterns[self.pattern(point, place)].into()
    }

    /// Draws a point round `centre` by the weight of its 3×3 pattern, or no point by the weight of `tenuki`.
    #[inline(always)]
    fn by_pattern(&self, centre: Point, tenuki: f32, random: &mut Random) -> Option<Point> {
        let (ring, mut total) = (ring(centre), 0);
        // This is branchless, because the branches would be unpredictable.
        let sums: [usize; 8] = std::array::from_fn(|place| {
            let is_empty = self.board.at(ring[place]) == Cell::Empty;
            // An edge point has a meaningless pattern, but its index is still in range.
            total += usize::from(is_empty) * self.pattern_weight_root(ring[place], place).pow(2);
            total
        });
        let drawn = random.below(total + (tenuki * Policy::EVEN_ROOT.pow(2) as f32) as usize);
        ring.get(sums.iter().filter(|&&sum| sum <= drawn).count()).copied().filter(|&point| self.is_safe(point))
    }

    /// Picks a playable point at random. A self-atari of several stones is a last resort, and is played only as
    /// a nakade, because any other would break a seki.
    #[inline]
    fn random_move(&self, random: &mut Random) -> Option<Point> {
        let empties = self.board.empties();
        let start = random.below(empties.len());
        let mut sacrifices = Candidates::new();
        for place in start..start + empties.len() {
            let point = empties[if place < empties.len() { place } else { place - empties.len() }].into();
            if !self.is_playable(point) {
                continue;
            }
            match self.board.self_atari(point, self.mover) {
                None | Some(1) => return Some(self.redirected(point)),
                Some(_) => drop(sacrifices.try_push(point)),
            }
        }
        sacrifices.into_iter().find(|&point| self.board.is_nakade(point, self.mover))
    }

    /// Redirects a move in a small eye space to the point that makes or spoils an eye.
    #[inline(always)]
    fn redirected(&self, point: Point) -> Point {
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
