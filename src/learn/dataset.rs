//! The labelled positions of self-play files.

use std::path::Path;

use super::records::{self, Record, RecordError};
use crate::model::{Features, Notation, Outcome, Player, Tactics, mix};

/// One game in this many is held out. Whole games are, since a game's positions are much alike.
const HELD_OUT_ONE_IN: u64 = 50;

pub struct Example<G: Features> {
    pub sample: G::Sample,
    /// The search's score, blended with the later ones, as a chance of winning for the mover.
    pub score: f32,
    /// How the game ended for the mover, on the same scale.
    pub result: f32,
    pub mover: Player,
    pub bucket: u8,
    /// 1, 0 or -1 as the mover won, drew or lost.
    pub sign: i8,
}

pub fn logistic(x: f32) -> f32 {
    1.0 / (1.0 + (-x).exp())
}

/// Turns each mover's chance into its λ-return (Sutton, 1988). Later scores know what a short search
/// could not see, and are far less noisy than the `result`, which is for the last mover.
pub fn blend(chances: &mut [f32], result: f32, look_ahead: f32) {
    let lambda = look_ahead / (look_ahead + 1.0);
    let mut later = result;
    for chance in chances.iter_mut().rev() {
        *chance += lambda * (later - *chance);
        later = 1.0 - *chance;
    }
}

pub struct Dataset<G: Features> {
    pub training: Vec<Example<G>>,
    pub held_out: Vec<Example<G>>,
    pub games: u64,
    /// The mean distance in plies of the later scores that are blended into a position's own.
    look_ahead: f32,
}

impl<G: Features + Tactics + Notation> Dataset<G> {
    pub fn new(look_ahead: f32) -> Self {
        Self { training: Vec::new(), held_out: Vec::new(), games: 0, look_ahead }
    }

    /// Adds a file's games, and describes any damage that was skipped.
    pub fn load(&mut self, path: &Path) -> Result<Option<String>, RecordError> {
        if !path.metadata()?.is_file() {
            return Err(RecordError::Foreign);
        }
        let mut illegal = 0;
        let torn = records::read(&std::fs::read(path)?, G::NAME, |record| {
            illegal += usize::from(self.add(&record).is_none())
        })?;
        Ok(match (torn, illegal) {
            (0, 0) => None,
            (_, 0) => Some(format!("skipped {torn} torn or damaged bytes")),
            _ => Some(format!("skipped {torn} torn or damaged bytes, and {illegal} games with an illegal move")),
        })
    }

    /// Replays a game, or gives `None` if it is not legal.
    fn add(&mut self, record: &Record) -> Option<()> {
        let chance = |score: i32| logistic(score as f32 / G::SCALE as f32);
        let mut position = G::start(0);
        for &code in &record.opening {
            position.play(position.decode(code)?);
        }
        // Chosen by the opening, so that a game stays held out whatever files it is loaded with.
        let is_held_out = mix(position.key()).is_multiple_of(HELD_OUT_ONE_IN);
        let result_for = |mover| match if mover == Player::First { record.outcome } else { -record.outcome } {
            Outcome::Margin(margin) => (chance(margin), margin.signum()),
            outcome => (outcome.choose([0.0, 0.5, 1.0]), outcome.sign()),
        };
        let mut chances: Vec<_> = record.moves.iter().map(|(_, score)| chance(score.0)).collect();
        let last_mover = if chances.len() % 2 == 1 { position.mover() } else { !position.mover() };
        blend(&mut chances, result_for(last_mover).0, self.look_ahead);
        let mut examples = Vec::new();
        for (&(code, score), blended) in record.moves.iter().zip(chances) {
            let mv = position.decode(code)?;
            // The search never asks for a static score in the middle of a fight.
            if !position.is_forced() && !position.is_noisy(mv) && !score.is_decisive() {
                let (result, sign) = result_for(position.mover());
                examples.push(Example {
                    sample: position.sample(),
                    score: blended,
                    result,
                    mover: position.mover(),
                    bucket: position.bucket() as u8,
                    sign: sign as i8,
                });
            }
            position.play(mv);
        }
        if is_held_out { &mut self.held_out } else { &mut self.training }.extend(examples);
        self.games += 1;
        Some(())
    }
}
