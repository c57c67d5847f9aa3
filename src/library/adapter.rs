//! Implements the inner traits for any game that implements the public [`Rules`].

use std::fmt;
use std::hash::Hasher;
use std::marker::PhantomData;

use super::rules::{self, Rules};
use crate::model::parameters::Lmr;
use crate::model::{
    Depth, Evaluator, Game, MAX_MOVES, Mcts, Move, Notation, NotationError, Outcome, Parameters, Player, Presented,
    Repetition, Score, Style, Tactics, mix,
};
use crate::network::{FromWeights, Weights};
use crate::records::Refereed;
use crate::solver::Solver;

/// A position of an outside game, which the evaluator `E` judges.
pub struct Outside<G, E = ByRules> {
    pub position: G,
    key: u64,
    evaluator: PhantomData<fn() -> E>,
}

/// Evaluates by [`Rules::evaluate`].
#[derive(Clone)]
pub struct ByRules;

impl<G: Rules, E: 'static> Evaluator<Outside<G, E>> for ByRules {
    fn evaluate(&mut self, outside: &Outside<G, E>) -> Score {
        Score::estimate(outside.position.evaluate())
    }
}

impl FromWeights for ByRules {
    fn create(_: Option<Weights>) -> Self {
        Self
    }
}

pub struct OutsideMove<G: Rules>(pub G::Move);

/// A hasher for position keys. The standard one is slower, and may change between Rust's releases.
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
    pub fn new(position: G) -> Self {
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

impl<G: Rules, E: Evaluator<Self>> Tactics for Outside<G, E> {
    type Evaluator = E;
    const PARAMETERS: Parameters =
        Parameters { lmr: if G::REDUCES_LATE_MOVES { Some(Lmr::PLAIN) } else { None }, ..Parameters::PLAIN };
    /// Nothing tells how wide the game is, so the depths are modest.
    const BENCH_DEPTH: Depth = 6;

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

    fn move_score(&self, mv: Self::Move) -> i32 {
        self.position.move_score(mv.0).into()
    }
}

impl<G: Rules, E: Evaluator<Self>> Solver for Outside<G, E> {}
impl<G: Rules, E: Evaluator<Self>> Mcts for Outside<G, E> {}
impl<G: Rules, E: 'static> Refereed for Outside<G, E> {}
impl<G: Rules, E: 'static> Presented for Outside<G, E> {
    const SIDES: [&'static str; 2] = ["Player 1", "Player 2"];
}
