//! Reviewing a game: how much each move lost against the best one.

mod comparison;
pub mod whole_game;

use std::ops::Range;
use std::time::Duration;

use crate::engine::{Engine, EngineError, Limits};
use crate::model::Score;
use crate::records::GameRecord;
use crate::records::notes::Judgement;
use crate::search::Algorithm;
use comparison::{Comparison, MoveUnderReview};

const DEFAULT_TIME: Duration = Duration::from_millis(250);
/// Playouts settle more slowly than an alpha-beta search does.
const DEFAULT_PLAYOUT_TIME: Duration = Duration::from_secs(1);
/// A move that seems to lose this much is searched again. It lies a little below the loss of an inaccuracy.
const SUSPICIOUS_LOSS: f32 = 0.04;
/// The second look takes this many times the time and the nodes, or this many more plies.
const DEEPER: (u32, i32) = (4, 2);
/// A mistake within this range of losses may owe its mark to an overrated best move, so that move is verified.
const DOUBTFUL_LOSSES: Range<f32> = 0.10..0.25;
const VERIFIED_PLIES: usize = 8;
/// The expected result above which playouts have found a win, and not just failed to agree.
const CLEAR_WIN: f32 = 0.75;

pub struct ReviewedMove {
    pub judgement: Judgement,
    /// The position before the move.
    pub fen: String,
    /// What went wrong in the searches without stopping them.
    pub errors: Vec<String>,
}

pub struct Reviewer {
    engine: Engine,
    /// The limits that the user gave, which may be none.
    limits: Limits,
}

impl Reviewer {
    pub fn new(engine: Engine, limits: Limits) -> Self {
        Self { engine, limits: Limits { is_analysis: true, ..limits } }
    }

    /// Judges the move at `index` of the record's main line.
    pub fn review(&mut self, record: &GameRecord, index: usize) -> Result<ReviewedMove, String> {
        self.set_up(record, index).map_err(|error| error.to_string())?;
        let game = self.engine.position().map_err(|error| error.to_string())?;
        let (player, fen, options) = (game.mover(), game.text(), self.engine.options());
        let has_book = game.has_book() && options.algorithm == Algorithm::Auto && !options.limits_strength;
        let (played, limits) = (&record.moves[index].text, self.limits(has_book));
        // A judgement should not depend on which moves this engine happened to get before.
        self.engine.forget();

        let (mut errors, conventions) = (Vec::new(), self.engine.game_id().conventions());
        let mut under_review =
            MoveUnderReview { engine: &mut self.engine, conventions, played, has_book, errors: &mut errors };
        let mut found = under_review.compare(&limits)?;
        let missed_mate = |found: &Comparison| found.missed_mate().filter(|_| conventions.marks_missed_mates);
        if !found.is_exact() && (found.loss() >= SUSPICIOUS_LOSS || missed_mate(&found).is_some()) {
            found = under_review.compare(&deeper(&limits))?;
        }
        if DOUBTFUL_LOSSES.contains(&found.loss()) && !conventions.uses_playouts {
            under_review.verify(&mut found.best, &limits, VERIFIED_PLIES)?;
        }
        let mut loss = found.loss();
        if conventions.uses_playouts && is_last_before_passes(record, index) && !found.is_exact() {
            let counted = under_review.count_afterwards()?;
            if let Some(expected) = counted {
                (found.played.expected, found.played.score) = (expected, Score::of_win_rate(expected));
            }
            // Playouts wander in a finished position, so here only a clear win that is thrown away is telling.
            let changes_winner = found.best.expected > CLEAR_WIN && found.played.expected < 0.5;
            loss = if changes_winner || counted.is_none() && played != comparison::PASS { loss } else { 0.0 };
        }
        let missed_mate = missed_mate(&found);
        let (score, chance, best) = (found.played.score, found.played.expected, found.best.moves);
        Ok(ReviewedMove { judgement: Judgement { index, player, score, chance, loss, missed_mate, best }, fen, errors })
    }

    /// With no limit given, a position that the book covers is solved, and any other gets a default time.
    fn limits(&self, has_book: bool) -> Limits {
        // A mate that is not there would be sought for ever, so `mate` alone is no limit.
        let unbounded = Limits { mate: None, ..self.limits.clone() };
        match unbounded.is_infinite() {
            false => self.limits.clone(),
            true if has_book => unbounded,
            true => {
                let time =
                    if self.engine.game_id().conventions().uses_playouts { DEFAULT_PLAYOUT_TIME } else { DEFAULT_TIME };
                Limits { move_time: Some(time), ..self.limits.clone() }
            }
        }
    }

    fn set_up(&mut self, record: &GameRecord, index: usize) -> Result<(), EngineError> {
        let first = record.moves[..=index].iter().rposition(|mv| mv.position.is_some());
        let start = first.map_or(&record.start, |first| &record.moves[first].position);
        let played = record.moves[first.unwrap_or(0)..index].iter().filter(|mv| !mv.is_verbatim);
        self.engine.use_style(record.style);
        self.engine.set_position(start.as_deref(), &played.map(|mv| mv.text.as_str()).collect::<Vec<_>>().join(" "))
    }
}

fn deeper(limits: &Limits) -> Limits {
    let (factor, plies) = DEEPER;
    Limits {
        move_time: limits.move_time.map(|time| time * factor),
        nodes: limits.nodes.map(|nodes| nodes.saturating_mul(factor.into())),
        depth: limits.depth.map(|depth| depth.saturating_add(plies)),
        ..limits.clone()
    }
}

/// Whether nothing but passes follows the move.
fn is_last_before_passes(record: &GameRecord, index: usize) -> bool {
    record.moves[index + 1..].iter().all(|mv| mv.is_verbatim || mv.text == comparison::PASS)
}
