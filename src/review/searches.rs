//! The searches that value moves at one position. Values that are to be compared come from the same method.

use super::comparison::{Comparison, Value};
use crate::engine::{Conventions, Engine, Limits, Position, Variation};
use crate::model::maths::logistic;
use crate::model::{Bound, Player, for_player};
use crate::records::{DeadStones, Forecast};
use crate::search::{Algorithm, SolverUse};

pub const PASS: &str = "pass";

/// The values of the best move and of the played one.
pub struct Pair {
    pub best: Value,
    pub played: Value,
    /// The limits of the search for the best move. Any third move must be searched in the same way.
    pub limits: Limits,
}

/// The engine stands at the position before the move under review.
pub struct Searches<'a> {
    pub engine: &'a mut Engine,
    pub conventions: &'a Conventions,
    /// What went wrong in the searches without stopping them.
    pub errors: &'a mut Vec<String>,
}

impl<'a> Searches<'a> {
    pub fn position(&self) -> Result<&Position, String> {
        self.engine.position().map_err(|error| error.to_string())
    }

    pub fn compare<'b>(&self, best: &'b Value, other: &'b Value) -> Comparison<'b>
    where
        'a: 'b,
    {
        Comparison { best, other, conventions: self.conventions }
    }

    /// Whether the scores of different depths can be compared. A learned evaluation allows that. A count of material
    /// swings with the side that moved last, and a margin is reported too finely to bear even a small swing.
    pub fn has_steady_scores(&self) -> bool {
        let is_learned = self.engine.game_id().network_shape.is_some() && !self.conventions.ends_in_margin;
        self.is_auto() && (is_learned || self.conventions.uses_playouts)
    }

    pub fn is_auto(&self) -> bool {
        self.engine.options().algorithm == Algorithm::Auto
    }

    pub fn has_solver(&self) -> bool {
        self.position().is_ok_and(|game| game.has_solver())
    }

    /// `known` is the value of the played move, if the search of the next position has given one.
    pub fn pair(&mut self, played: &str, known: Option<&Value>, limits: &Limits) -> Result<Pair, String> {
        let pair = self.pair_by(played, known, limits)?;
        let is_exact = self.compare(&pair.best, &pair.played).is_exact();
        if is_exact || self.conventions.ends_in_margin || !self.has_solver() || limits.solve {
            return Ok(pair);
        }
        // The solver may have finished for one of the two moves only.
        self.pair_by(played, None, &Limits { solver: SolverUse::Never, ..limits.clone() })
    }

    fn pair_by(&mut self, played: &str, known: Option<&Value>, limits: &Limits) -> Result<Pair, String> {
        let best = self.search(limits)?;
        let Some(first) = best.moves.first() else {
            return Err(format!("move {played} comes after the end of the game"));
        };
        let is_comparable = |known: &&Value| self.has_steady_scores() || self.compare(&best, known).is_exact();
        let played = match known.filter(is_comparable) {
            Some(known) => known.clone(),
            None if first == played && !self.may_end_in_count(played) => best.clone(),
            None => self.value_of(played, &best, limits)?,
        };
        Ok(Pair { best, played, limits: limits.clone() })
    }

    /// After a pass, the opponent may end the game and have it counted, which a search from before it does not see.
    pub fn may_end_in_count(&self, mv: &str) -> bool {
        mv == PASS && self.conventions.uses_playouts
    }

    /// Values one move by the method that found `best`.
    pub fn value_of(&mut self, mv: &str, best: &Value, limits: &Limits) -> Result<Value, String> {
        // The book knows positions and not moves.
        if limits.solver == SolverUse::ForResult || self.may_end_in_count(mv) {
            return self.after(&[mv.into()], |searches| searches.search(limits)).map(|reply| reply.after(mv));
        }
        self.search(&self.among(vec![mv.into()], best, limits))
    }

    /// The limits for a search of some moves only. Left to itself it would get deeper than the search for `best`
    /// did, and meet trouble that both share.
    pub fn among(&self, moves: Vec<String>, best: &Value, limits: &Limits) -> Limits {
        let is_by_depth = !self.conventions.uses_playouts && best.is_estimate();
        let is_plain = self.is_auto() && !self.has_solver() && !limits.solve;
        Limits { moves, depth: if is_by_depth && is_plain { Some(best.depth) } else { limits.depth }, ..limits.clone() }
    }

    /// Plays a line on for some plies, with a search for each. Returns the line as each of those searches saw it.
    pub fn play_out(&mut self, start: &Value, limits: &Limits, plies: usize) -> Result<Vec<Value>, String> {
        let (mut line, mut last, mut views) = (Vec::new(), start.clone(), Vec::new());
        let limits = Limits { solver: SolverUse::Never, ..limits.clone() };
        while let Some(next) = last.moves.first().filter(|_| line.len() < plies && last.is_estimate()) {
            line.push(next.clone());
            last = self.after(&line, |searches| searches.search(&limits))?;
            views.push(line.iter().rev().fold(last.clone(), |value, mv| value.after(mv)));
        }
        Ok(views)
    }

    /// What a count of the board after `mv` foretells for its player, if the game goes on but is all but over.
    pub fn count_after(&mut self, mv: &str) -> Result<Option<Forecast>, String> {
        let mover = self.position()?.mover();
        let forecast = self.after(&[mv.into()], |searches| {
            Ok(Some(searches.position()?)
                .filter(|game| game.result().is_none())
                .and_then(|game| game.estimated_result()))
        })?;
        Ok(forecast.map(|Forecast { expected, lead }| Forecast {
            expected: if mover == Player::First { expected } else { 1.0 - expected },
            lead: for_player(mover, lead),
        }))
    }

    /// Does `work` at the end of `line`, and then goes back.
    pub fn after<T>(
        &mut self,
        line: &[String],
        work: impl FnOnce(&mut Self) -> Result<T, String>,
    ) -> Result<T, String> {
        let kept = self.position()?.plies().len();
        self.engine.play(&line.join(" ")).map_err(|error| error.to_string())?;
        let result = work(self);
        self.engine.position_mut().into_iter().for_each(|position| position.rewind(kept));
        result
    }

    pub fn search(&mut self, limits: &Limits) -> Result<Value, String> {
        self.search_lines(limits)?.into_iter().next().ok_or_else(|| "the search found no move".into())
    }

    /// As many lines as the engine's `MultiPV` asks for.
    pub fn search_lines(&mut self, limits: &Limits) -> Result<Vec<Value>, String> {
        let mut answer = self.engine.search(limits);
        self.errors.append(&mut answer.errors);
        answer.info.variations.into_iter().map(|line| self.value(line)).collect()
    }

    fn value(&mut self, line: Variation) -> Result<Value, String> {
        let Variation { score, bound, depth, playouts, is_proven, lead, moves, .. } = line;
        let Conventions { ends_in_margin, uses_playouts, review_scale, point, .. } = *self.conventions;
        // A solver that ran out of time may know who wins, but not by how much.
        let is_proven = is_proven && (!ends_in_margin || bound == Bound::Exact);
        // A tablebase scores a win that comes too late for the move counter just above a draw.
        let sign = if !ends_in_margin && score.0.abs() <= 1 { 0 } else { score.0.signum() };
        let (result, is_win_rate) = ((sign + 1) as f32 / 2.0, playouts > 0 && !is_proven);
        let expected = match () {
            () if is_proven && !ends_in_margin || score.is_decisive() => result,
            () if is_win_rate => score.win_rate(),
            () => logistic(score.0 as f32 / review_scale),
        };
        let lead = match lead {
            _ if ends_in_margin => (!is_win_rate).then(|| score.0 as f32 / point as f32),
            // A line that is played out to the end is worth what the count says.
            _ if uses_playouts && is_proven => self.counted_lead(&moves)?.or(lead.map(|lead| lead as f32 / 100.0)),
            lead => lead.map(|lead| lead as f32 / 100.0),
        };
        Ok(Value { score, expected, proven: is_proven.then_some(result), lead, depth, playouts, moves })
    }

    /// The mover's lead at the end of `line`, if the game is over there.
    fn counted_lead(&mut self, line: &[String]) -> Result<Option<f32>, String> {
        let mover = self.position()?.mover();
        self.after(line, |searches| {
            let end = searches.position()?;
            Ok(end.result().and_then(|_| end.count(DeadStones::Judged).lead).map(|lead| for_player(mover, lead)))
        })
    }
}
