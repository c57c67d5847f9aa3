//! From a self-play game to labelled positions.

use super::tape::{Label, Recorder, Tape};
use crate::learn::selfplay::file::{self, ScoredGame};
use crate::model::maths::logistic;
use crate::model::{Features, Notation, Outcome, Player, Tactics, mix};
use crate::runtime::cpu;

/// One game in this many is held out. Whole games are, since a game's positions are much alike.
const HELD_OUT_ONE_IN: u64 = 50;

/// Replaces each position's winning chance by its λ-return (Sutton, 1988). Later scores know what a short search could
/// not see, and are far less noisy than the game's result. Each chance is for the side to move, and `result` is for the
/// side that moved last.
pub fn blend(chances: &mut [f32], result: f32, look_ahead: f32) {
    let lambda = look_ahead / (look_ahead + 1.0);
    let mut later = result;
    for chance in chances.iter_mut().rev() {
        *chance += lambda * (later - *chance);
        later = 1.0 - *chance;
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Labelling {
    /// The mean distance in plies of the later scores that are blended into a position's own.
    pub look_ahead: f32,
    /// The share of the target that is the game's result; the rest is the search's score.
    pub result_weight: f32,
    /// A game whose opening scores beyond this for either side is left out.
    pub max_lead: Option<i32>,
    /// The positions are for pattern tables or a pattern network, not for an NNUE.
    pub for_patterns: bool,
}

/// The labelled positions of one chunk of a file, with counts of the games that were left out.
#[derive(Default)]
pub struct Labelled {
    pub training: Tape,
    pub held_out: Tape,
    /// A hash of each legal game.
    pub games: Vec<u64>,
    pub lopsided: u64,
    pub illegal: u64,
}

impl Labelling {
    pub fn label<G: Features + Tactics + Notation>(&self, chunk: &[u8]) -> Labelled {
        let (mut labelled, mut scratch) = (Labelled::default(), Tape::default());
        for game in file::games_in(chunk) {
            let replayed = game.and_then(|game: ScoredGame| {
                let start = game.start::<G>()?;
                cpu::dispatch(
                    #[inline(always)]
                    || self.replay(&game, start.clone(), &mut scratch),
                )?;
                Some((game, start.key()))
            });
            match replayed {
                None => labelled.illegal += 1,
                Some((game, start)) => {
                    labelled.games.push(game.moves.iter().fold(start, |hash, &(code, _)| mix(hash ^ u64::from(code))));
                    if game.moves.first().zip(self.max_lead).is_some_and(|((_, score), most)| score.0.abs() > most) {
                        labelled.lopsided += 1;
                    } else if mix(start).is_multiple_of(HELD_OUT_ONE_IN) {
                        // The opening decides, so that a game stays held out whichever files it comes with.
                        labelled.held_out.append(&scratch);
                    } else {
                        labelled.training.append(&scratch);
                    }
                }
            }
            scratch.clear();
        }
        labelled.training.shrink();
        labelled
    }

    /// Gives `None` if a move is illegal.
    #[inline(always)]
    fn replay<G: Features + Tactics>(&self, game: &ScoredGame, mut position: G, tape: &mut Tape) -> Option<()> {
        let chance = |score: i32| logistic(score as f32 / G::SCALE as f32);
        let results = [game.outcome, -game.outcome].map(|outcome| match outcome {
            Outcome::Margin(margin) => (chance(margin), G::ENDS_IN_MARGIN.then_some(margin.signum())),
            outcome => (outcome.choose([0.0, 0.5, 1.0]), Some(outcome.sign())),
        });
        let mut chances: Vec<_> = game.moves.iter().map(|(_, score)| chance(score.0)).collect();
        let last_mover: Player = if chances.len() % 2 == 1 { position.mover() } else { !position.mover() };
        blend(&mut chances, results[last_mover.index()].0, self.look_ahead);
        let mut recorder = Recorder::new(tape);
        for (&(code, score), blended) in game.moves.iter().zip(chances) {
            let mv = position.decode(code)?;
            // The search relies on a static evaluation only in quiet positions.
            if !position.is_forced() && !position.is_noisy(mv) && (G::LEARNS_FROM_MATES || !score.is_decisive()) {
                let (result, sign) = results[position.mover().index()];
                let target = blended + self.result_weight * (result - blended);
                let label = Label::new(&position, target, result, sign);
                match G::PATTERNS.filter(|_| self.for_patterns) {
                    Some(patterns) => recorder.tape.add_alone(label, (patterns.pieces)(&position)),
                    None => recorder.add(&position, label),
                }
            }
            recorder.play(&mut position, mv);
        }
        Some(())
    }
}
