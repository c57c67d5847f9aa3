//! From the public trait to the inner ones.

use std::fmt;
use std::hash::Hasher;
use std::marker::PhantomData;

use super::rules::{self, Rules};
use crate::model::{
    Appraised, Depth, Equipped, Evaluator, Game, Heuristic, MAX_MOVES, Move, MoveOrder, Notation, NotationError,
    Outcome, Player, Presented, Quiescence, Refereed, Repetition, Scale, Score, Selectivity, Stateless, Style, Tuning,
    mix,
};
use crate::network::{Evaluated, Source};
use crate::records::{Recorded, Suite};
use crate::solver::Solver;

/// A position of an outside game, which the evaluator `E` judges.
pub struct Outside<G, E = Stateless> {
    pub position: G,
    key: u64,
    evaluator: PhantomData<fn() -> E>,
}

pub struct OutsideMove<G: Rules>(G::Move);

/// The standard hasher is slower, and may change between Rust's releases.
struct Mixer(u64);

impl Hasher for Mixer {
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            self.0 = mix(self.0 ^ u64::from_le_bytes(word));
        }
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

pub fn key<G: Rules>(position: &G) -> u64 {
    let mut mixer = Mixer(mix(position.mover() as u64));
    position.hash(&mut mixer);
    mixer.finish()
}

impl<G: Rules, E> Outside<G, E> {
    fn new(position: G) -> Self {
        Self { key: key(&position), position, evaluator: PhantomData }
    }
}

impl<G: Clone, E> Clone for Outside<G, E> {
    fn clone(&self) -> Self {
        Self { position: self.position.clone(), ..*self }
    }
}

impl<G: Rules> Clone for OutsideMove<G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G: Rules> Copy for OutsideMove<G> {}

impl<G: Rules> PartialEq for OutsideMove<G> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<G: Rules> Eq for OutsideMove<G> {}

impl<G: Rules> fmt::Debug for OutsideMove<G> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(&self.0, formatter)
    }
}

impl<G: Rules> Move for OutsideMove<G> {
    fn code(self) -> u16 {
        G::code(self.0).saturating_add(1)
    }
}

impl<G: Rules, E: 'static> Game for Outside<G, E> {
    type Move = OutsideMove<G>;

    const REPETITION: Repetition = if G::REPEATS { Repetition::Draws } else { Repetition::Impossible };
    const ENDS_IN_MARGIN: bool = G::ENDS_IN_MARGIN;

    fn mover(&self) -> Player {
        Player::BOTH[self.position.mover() as usize]
    }

    fn each_move(&self, mut visit: impl FnMut(Self::Move)) {
        for (count, mv) in self.position.moves().enumerate() {
            assert!(count < MAX_MOVES, "{} has more than {MAX_MOVES} moves in {}", G::NAME, self.position);
            visit(OutsideMove(mv));
        }
    }

    fn play(&mut self, mv: Self::Move) {
        self.position.play(mv.0);
        self.key = key(&self.position);
    }

    fn outcome(&self) -> Option<Outcome> {
        self.position.moves().next().is_none().then(|| match self.position.outcome() {
            rules::Outcome::Loss => Outcome::Loss,
            rules::Outcome::Draw => Outcome::Draw,
            rules::Outcome::Win => Outcome::Win,
            rules::Outcome::Margin(lead) => Outcome::Margin(Score::estimate(lead).0),
        })
    }

    fn key(&self) -> u64 {
        self.key
    }

    fn reversible_plies(&self) -> usize {
        if G::REPEATS { usize::MAX } else { 0 }
    }

    fn decode(&self, code: u16) -> Option<Self::Move> {
        self.position.moves().map(OutsideMove).find(|mv| mv.code() == code)
    }
}

impl<G: Rules, E: 'static> Notation for Outside<G, E> {
    const NAME: &'static str = G::NAME;

    fn start(_: u64) -> Self {
        Self::new(G::start())
    }

    fn parse(text: &str, _: Style) -> Result<Self, NotationError> {
        // The cause goes into a line of the protocol, and may repeat what the user sent.
        let refusal = |cause: G::Err| NotationError::Refused(cause.to_string().replace(char::is_control, " "));
        text.parse().map(Self::new).map_err(refusal)
    }

    fn text(&self, _: Style) -> String {
        self.position.to_string()
    }

    fn diagram(&self) -> String {
        self.position.diagram()
    }

    fn move_text(&self, mv: Self::Move, _: Style) -> String {
        mv.0.to_string()
    }
}

impl<G: Rules, E: 'static> Heuristic for Outside<G, E> {
    fn heuristic(&self) -> i32 {
        self.position.evaluate()
    }
}

impl<G: Rules, E: Evaluator<Self> + Source> Evaluated for Outside<G, E> {
    type Evaluator = E;
}

impl<G: Rules, E: 'static> Quiescence for Outside<G, E> {
    fn is_noisy(&self, mv: Self::Move) -> bool {
        self.position.is_noisy(mv.0)
    }

    fn each_noisy(&self, visit: impl FnMut(Self::Move)) {
        self.position.moves().map(OutsideMove).filter(|&mv| self.is_noisy(mv)).for_each(visit);
    }

    fn each_quiet(&self, mut visit: impl FnMut(Self::Move)) {
        self.each_move(|mv| {
            if !self.is_noisy(mv) {
                visit(mv);
            }
        });
    }
}

impl<G: Rules, E: 'static> MoveOrder for Outside<G, E> {
    fn move_score(&self, mv: Self::Move) -> i32 {
        self.position.move_score(mv.0).into()
    }
}

impl<G: Rules, E: 'static> Selectivity for Outside<G, E> {
    const TUNING: Tuning = Tuning { reductions: G::REDUCES_LATE_MOVES, ..Tuning::SOUND };
}

/// Nothing tells how wide the game is, so the depths are modest.
impl<G: Rules, E: 'static> Scale for Outside<G, E> {
    const BENCH_DEPTH: Depth = 6;
}

impl<G: Rules, E: 'static> Solver for Outside<G, E> {}
impl<G: Rules, E: 'static> Appraised for Outside<G, E> {}
impl<G: Rules, E: 'static> Recorded for Outside<G, E> {}
impl<G: Rules, E: 'static> Refereed for Outside<G, E> {}
impl<G: Rules, E: 'static> Presented for Outside<G, E> {
    const SIDES: [&'static str; 2] = ["Player 1", "Player 2"];
}

impl<G, E> Equipped for Outside<G, E> {}
impl<G, E> Suite for Outside<G, E> {}
