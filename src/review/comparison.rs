//! The best move and the played one, scored by the same method so that the scores can be compared.

use crate::engine::{Conventions, Engine, Limits, Variation};
use crate::model::maths::logistic;
use crate::model::{Depth, Player, Score};
use crate::search::{Algorithm, SolverUse};

pub const PASS: &str = "pass";

/// A line of play, valued for the player whose move is under review.
#[derive(Clone)]
pub struct Value {
    pub score: Score,
    /// The expected result, from 0 for a loss to 1 for a win.
    pub expected: f32,
    pub moves: Vec<String>,
    depth: Depth,
    /// The result is known, from a solver, a tablebase or the end of the game.
    is_proven: bool,
}

impl Value {
    fn is_estimate(&self) -> bool {
        self.score.is_estimate() && !self.is_proven
    }
}

pub struct Comparison {
    pub best: Value,
    pub played: Value,
}

impl Comparison {
    pub fn loss(&self) -> f32 {
        (self.best.expected - self.played.expected).max(0.0)
    }

    pub fn is_exact(&self) -> bool {
        self.best.is_proven && self.played.is_proven
    }

    /// The length in moves of a mate in one that was put off, or of a longer mate that was let go.
    pub fn missed_mate(&self) -> Option<u32> {
        let moves = u32::try_from(self.best.score.moves_to_end()?).ok()?;
        let is_kept =
            if moves == 1 { self.played.score == self.best.score } else { self.played.score.is_reported_win() };
        (!is_kept).then_some(moves)
    }
}

/// One move to be judged. The engine stands at the position before it.
pub struct MoveUnderReview<'a> {
    pub engine: &'a mut Engine,
    pub conventions: &'a Conventions,
    pub played: &'a str,
    /// An opening book lets the solver find the result of any position.
    pub has_book: bool,
    pub errors: &'a mut Vec<String>,
}

impl MoveUnderReview<'_> {
    pub fn compare(&mut self, limits: &Limits) -> Result<Comparison, String> {
        let tries_book = self.has_book && !limits.solve && limits.depth.is_none() && limits.mate.is_none();
        let solver = if tries_book { SolverUse::ForResult } else { SolverUse::IfAffordable };
        let mut found = self.compare_by(&Limits { solver, ..limits.clone() })?;
        if found.is_exact() {
            return Ok(found);
        }
        if self.conventions.ends_in_margin {
            // An exact margin and an estimated one are in the same unit, so one curve serves for both.
            for value in [&mut found.best, &mut found.played].into_iter().filter(|value| value.is_proven) {
                value.expected = self.on_curve(value.score);
            }
        } else if self.has_solver() && !limits.solve {
            // The solver may have finished for one of the two moves only.
            found = self.compare_by(&Limits { solver: SolverUse::Never, ..limits.clone() })?;
        }
        Ok(found)
    }

    /// Plays the best line on for some plies, with a search for each, and lowers its value to what it keeps.
    /// A search often overrates a move whose drawback lies just past its horizon.
    pub fn verify(&mut self, best: &mut Value, limits: &Limits, plies: usize) -> Result<(), String> {
        let (mut line, mut last) = (Vec::new(), best.clone());
        let mut outcome = Ok(());
        while let (Ok(()), true, Some(next)) = (&outcome, line.len() < plies && last.is_estimate(), last.moves.first())
        {
            self.engine.play(next).map_err(|error| error.to_string())?;
            line.push(next.clone());
            outcome = self.search(Limits { solver: SolverUse::Never, ..limits.clone() }).map(|value| last = value);
        }
        self.undo(line.len());
        let expected = if self.conventions.ends_in_margin { self.on_curve(last.score) } else { last.expected };
        let kept = if line.len().is_multiple_of(2) { expected } else { 1.0 - expected };
        best.expected = best.expected.min(kept);
        best.moves = [line, last.moves].concat();
        outcome
    }

    /// The mover's expected result by a count of the board after the move, if the game goes on but is all but over.
    pub fn count_afterwards(&mut self) -> Result<Option<f32>, String> {
        let mover = self.engine.position().map_err(|error| error.to_string())?.mover();
        self.engine.play(self.played).map_err(|error| error.to_string())?;
        let unfinished = self.engine.position().ok().filter(|game| game.result().is_none());
        let expected = unfinished.and_then(|game| game.estimated_result());
        self.undo(1);
        Ok(expected.map(|first| if mover == Player::First { first } else { 1.0 - first }))
    }

    fn undo(&mut self, plies: usize) {
        self.engine.position_mut().into_iter().for_each(|position| position.undo(plies));
    }

    fn has_solver(&self) -> bool {
        self.engine.position().is_ok_and(|game| game.has_solver())
    }

    fn compare_by(&mut self, limits: &Limits) -> Result<Comparison, String> {
        let best = self.search(limits.clone())?;
        let Some(first) = best.moves.first() else {
            return Err(format!("move {} comes after the end of the game", self.played));
        };
        // The book knows positions and not moves. After a pass, the opponent may end the game and have it counted.
        let is_valued_afterwards =
            limits.solver == SolverUse::ForResult || self.played == PASS && self.conventions.uses_playouts;
        let played = if first == self.played && self.played != PASS {
            best.clone()
        } else if is_valued_afterwards {
            self.search_reply(limits)?
        } else {
            // Searched alone, the move would get deeper than the best one did, and meet trouble that both share.
            let is_by_depth = !self.conventions.uses_playouts && best.is_estimate();
            let is_plain = self.engine.options().algorithm == Algorithm::Auto && !self.has_solver();
            let depth = if is_by_depth && is_plain && !limits.solve { Some(best.depth) } else { limits.depth };
            self.search(Limits { moves: vec![self.played.into()], depth, ..limits.clone() })?
        };
        Ok(Comparison { best, played })
    }

    /// Values the played move by the position that it leads to.
    fn search_reply(&mut self, limits: &Limits) -> Result<Value, String> {
        self.engine.play(self.played).map_err(|error| error.to_string())?;
        let reply = self.search(limits.clone());
        self.undo(1);
        reply.map(|reply| Value { score: (-reply.score).seen_from_root(1), expected: 1.0 - reply.expected, ..reply })
    }

    fn search(&mut self, limits: Limits) -> Result<Value, String> {
        let mut answer = self.engine.search(&limits);
        self.errors.append(&mut answer.errors);
        let line = answer.info.variations.into_iter().next().ok_or("the search found no move")?;
        let Variation { score, depth, playouts, is_proven, moves, .. } = line;
        let expected = match () {
            // A tablebase scores a win that comes too late for the move counter just above a draw.
            () if is_proven && !self.conventions.ends_in_margin && score.0.abs() <= 1 => 0.5,
            () if is_proven || score.is_decisive() => (score.0.signum() + 1) as f32 / 2.0,
            () if playouts > 0 => score.win_rate(),
            () => self.on_curve(score),
        };
        Ok(Value { score, expected, moves, depth, is_proven })
    }

    fn on_curve(&self, score: Score) -> f32 {
        logistic(score.0 as f32 / self.conventions.review_scale)
    }
}
