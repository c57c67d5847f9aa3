//! The labelled positions of self-play files.

use std::path::Path;

use super::records::{self, Record, RecordError};
use crate::model::{Features, Notation, Outcome, Player, Tactics, mix};

/// One game in this many is held out. Whole games are, since a game's positions are much alike.
const HELD_OUT_ONE_IN: u64 = 50;

pub struct Example<G: Features> {
    pub sample: G::Sample,
    /// The search's score, as a chance of winning for the mover.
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

pub struct Dataset<G: Features> {
    pub training: Vec<Example<G>>,
    pub held_out: Vec<Example<G>>,
    pub games: u64,
}

impl<G: Features + Tactics + Notation> Dataset<G> {
    pub fn new() -> Self {
        Self { training: Vec::new(), held_out: Vec::new(), games: 0 }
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
        let mut examples = Vec::new();
        for &(code, score) in &record.moves {
            let mv = position.decode(code)?;
            // The search never asks for a static score in the middle of a fight.
            if !position.is_forced() && !position.is_noisy(mv) && !score.is_decisive() {
                let outcome = if position.mover() == Player::First { record.outcome } else { -record.outcome };
                examples.push(Example {
                    sample: position.sample(),
                    score: chance(score.0),
                    result: match outcome {
                        Outcome::Margin(margin) => chance(margin),
                        _ => (outcome.sign() + 1) as f32 / 2.0,
                    },
                    mover: position.mover(),
                    bucket: position.bucket() as u8,
                    sign: outcome.sign() as i8,
                });
            }
            position.play(mv);
        }
        if is_held_out { &mut self.held_out } else { &mut self.training }.extend(examples);
        self.games += 1;
        Some(())
    }
}
