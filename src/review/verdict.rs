//! Judging one move: a first look, and a closer one if the move seems to be a mistake.

use std::ops::Range;

use super::comparison::Value;
use super::searches::{Pair, Searches};
use crate::engine::Limits;
use crate::model::Score;

/// A move that seems to lose this much is searched again. It lies a little below the loss of an inaccuracy.
const SUSPICIOUS_LOSS: f32 = 0.04;
/// The same for [`super::comparison::Comparison::margin_lost`].
const SUSPICIOUS_MARGIN: f32 = 0.8;
/// The second look takes this many times the time and the nodes, or this many more plies.
const DEEPER: (u32, i32) = (4, 2);
/// A mistake within this range of losses may owe its mark to a misjudged line, so it is verified.
const DOUBTFUL_LOSSES: Range<f32> = 0.10..0.25;
const VERIFIED_PLIES: usize = 8;
/// A mistake that is in doubt keeps this much of its loss, which makes it an inaccuracy.
const LOSS_IN_DOUBT: f32 = 0.06;
/// The expected result above which playouts have found a win, and not just failed to agree.
const CLEAR_WIN: f32 = 0.75;
/// An attempt to solve a position gets this many nodes, if the limits bound neither its nodes nor its time.
const SOLVING_NODES: u64 = 100_000;

pub struct Question<'a> {
    pub played: &'a str,
    /// The value of the played move, if the search of the next position has given one.
    pub known: Option<Value>,
    /// Nothing but passes follows the move.
    pub is_last: bool,
    pub limits: Limits,
}

pub struct Verdict {
    pub pair: Pair,
    /// The value of the position as the search gave it, which the move before this one will be judged by.
    pub position: Value,
    /// The move loses nothing, whatever the two values say.
    pub is_excused: bool,
}

impl Searches<'_> {
    pub fn judge(&mut self, question: &Question) -> Result<Verdict, String> {
        let Question { played, known, is_last, limits } = question;
        let mut pair = match self.solve(question)? {
            Some(pair) => pair,
            None => self.pair(played, known.as_ref(), limits)?,
        };
        if self.is_suspicious(&pair) {
            pair = self.pair(played, None, &deeper(limits))?;
        }
        let position = pair.best.clone();
        let mut is_excused = pair.best.moves[0] == *played && !self.may_end_in_count(played);
        let found = self.compare(&pair.best, &pair.played);
        if self.conventions.uses_playouts {
            if *is_last && !found.is_exact() {
                is_excused |= self.settle_by_count(played, &mut pair)?;
            }
        } else if DOUBTFUL_LOSSES.contains(&found.loss()) && !is_excused {
            self.verify(&mut pair, limits)?;
        }
        Ok(Verdict { pair, position, is_excused })
    }

    /// Plays the best line out, and lowers its value to what it keeps. A search often overrates a move whose drawback
    /// lies just past its horizon.
    fn verify(&mut self, Pair { best, played, .. }: &mut Pair, limits: &Limits) -> Result<(), String> {
        let views = self.play_out(best, limits, VERIFIED_PLIES)?;
        if let Some(end) = views.last() {
            best.expected = best.expected.min(end.expected);
            best.lead = best.lead.map(|lead| lead.min(end.lead.unwrap_or(lead)));
            best.moves.clone_from(&end.moves);
        }
        if !self.has_steady_scores() {
            return Ok(());
        }
        // A mistake must hold at every step of both lines. One that does not is in doubt, but is not cleared.
        let least = self.compare(best, played).loss().min(LOSS_IN_DOUBT);
        best.expected = views.iter().fold(best.expected, |lowest, view| lowest.min(view.expected));
        if DOUBTFUL_LOSSES.contains(&self.compare(best, played).loss()) {
            for view in self.play_out(played, limits, VERIFIED_PLIES)? {
                (played.expected, played.moves) = (played.expected.max(view.expected), view.moves);
            }
        }
        best.expected = best.expected.max(played.expected + least).min(1.0);
        Ok(())
    }

    /// Tries for exact margins in a game that has no solver of its own. Once a position has proved too hard, the
    /// earlier ones are not tried.
    fn solve(&mut self, Question { played, known, limits, .. }: &Question) -> Result<Option<Pair>, String> {
        let is_hopeful = known.as_ref().is_none_or(|known| known.proven.is_some());
        if !(is_hopeful && self.conventions.ends_in_margin && self.is_auto()) || self.has_solver() || limits.solve {
            return Ok(None);
        }
        let nodes = limits.nodes.or(limits.move_time.is_none().then_some(SOLVING_NODES));
        let pair = self.pair(played, known.as_ref(), &Limits { solve: true, nodes, depth: None, ..limits.clone() })?;
        Ok(self.compare(&pair.best, &pair.played).is_exact().then_some(pair))
    }

    fn is_suspicious(&self, pair: &Pair) -> bool {
        let found = self.compare(&pair.best, &pair.played);
        let seems_bad = found.loss() >= SUSPICIOUS_LOSS || found.margin_lost() >= SUSPICIOUS_MARGIN;
        !found.is_exact() && (seems_bad || found.missed_mate().is_some())
    }

    /// Values one of the closing moves of a counted game by the count, and tells whether it is excused. Playouts
    /// wander in a finished position, so here only a clear win that is thrown away is telling.
    fn settle_by_count(&mut self, played: &str, pair: &mut Pair) -> Result<bool, String> {
        let counted = self.count_after(played)?;
        if let Some(count) = counted {
            let (score, lead) = (Score::of_win_rate(count.expected), Some(count.lead));
            pair.played = Value { score, expected: count.expected, proven: None, lead, ..pair.played.clone() };
        }
        let changes_winner = pair.best.expected > CLEAR_WIN && pair.played.expected < 0.5;
        Ok(!changes_winner && (counted.is_some() || self.may_end_in_count(played)))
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
