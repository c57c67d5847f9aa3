//! What a match shows: a live line on a terminal, each fault, and the totals.

use std::collections::HashSet;

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use crate::arena::{FinishedGame, Match, Sprt, Totals};
use crate::cli::console::{remark, say};

pub struct Report<'a> {
    setup: &'a Match,
    is_json: bool,
    live: ProgressBar,
    totals: Totals,
    /// These warnings have been printed, and are not repeated.
    warnings: HashSet<String>,
    /// The keys of the openings played so far reveal an opening that is used again.
    openings: HashSet<u64>,
}

impl<'a> Report<'a> {
    pub fn new(setup: &'a Match, is_json: bool) -> Self {
        let template = if setup.games.is_some() { "{pos}/{len} games, {wide_msg}" } else { "{pos} games, {wide_msg}" };
        let style = ProgressStyle::with_template(template).unwrap_or(ProgressStyle::default_spinner());
        let live = ProgressBar::new(setup.games.unwrap_or(u64::MAX)).with_style(style);
        live.set_message("playing the first");
        Self { setup, is_json, live, totals: Totals::default(), warnings: HashSet::new(), openings: HashSet::new() }
    }

    pub fn game(&mut self, game: &FinishedGame, totals: &Totals) {
        self.totals = totals.clone();
        let is_repeat = game.number.is_multiple_of(2) && !self.openings.insert(game.opening_key);
        let repeat = is_repeat.then(|| "some openings are used again".into());
        for warning in game.warnings.iter().cloned().chain(repeat) {
            if self.warnings.insert(warning.clone()) {
                self.live.suspend(|| remark(format_args!("warning: {warning}")));
            }
        }
        let reason = game.record.result.as_ref().map_or("", |result| &result.reason);
        if game.fault.is_some() {
            self.live.suspend(|| remark(format_args!("game {}: {reason}", game.number + 1)));
        }
        if self.is_json {
            let name = |engine: usize| &self.setup.engines[engine].name;
            let row = json!({
                "game": game.number + 1,
                "players": game.record.players,
                "result": game.record.result_text(),
                "reason": reason,
                "plies": game.record.moves.len(),
                "fault": game.fault.as_ref().map(|fault| json!({ "engine": name(fault.engine), "kind": fault.kind.name() })),
            });
            self.live.suspend(|| say(row));
        }
        let llr = self.setup.sprt.map_or(String::new(), |sprt| format!(", {}", self.llr(sprt)));
        self.live.set_position(totals.games());
        self.live.set_message(format!("{}, {}{llr}", self.score(), self.elo()));
    }

    fn score(&self) -> String {
        let Totals { wins, draws, losses, .. } = self.totals;
        let share = self.totals.score().map_or(String::new(), |score| format!(", {:.1} %", 100.0 * score));
        format!("+{wins} ={draws} -{losses}{share}")
    }

    fn elo(&self) -> String {
        let error = self.totals.elo_error().map_or("∞".into(), |error| format!("{error:.1}"));
        self.totals.elo().map_or("Elo unknown".into(), |elo| format!("Elo {elo:+.1} ± {error}"))
    }

    fn llr(&self, sprt: Sprt) -> String {
        format!("LLR {:.2} ({:.2}, {:.2})", sprt.llr(&self.totals), -Sprt::BOUND, Sprt::BOUND)
    }

    /// Prints the totals. A match that failed prints them too, if it finished a game.
    pub fn finish(self, has_succeeded: bool) {
        self.live.finish_and_clear();
        let (totals, sprt) = (&self.totals, self.setup.sprt);
        if !has_succeeded && totals.games() == 0 {
            return;
        }
        let verdict = sprt.and_then(|sprt| sprt.verdict(totals)).map(|verdict| format!("{verdict:?}"));
        let ([first, second], faults) = (self.setup.engines.each_ref().map(|spec| &spec.name), totals.faults);
        if totals.repeats > 0 {
            let (repeats, pairs) = (totals.repeats, totals.pairs());
            let repeated = format!("{repeats} of {pairs} pairs repeated an earlier one move for move");
            remark(format_args!("{repeated}, and do not narrow the error"));
        }
        if self.is_json {
            return say(json!({
                "games": totals.games(),
                "wins": totals.wins,
                "draws": totals.draws,
                "losses": totals.losses,
                "elo": totals.elo(),
                "elo_error": totals.elo_error(),
                "pentanomial": totals.pentanomial,
                "repeats": totals.repeats,
                "llr": sprt.map(|sprt| sprt.llr(totals)),
                "verdict": verdict,
                "faults": faults[0] + faults[1],
            }));
        }
        say(format_args!("{first} against {second}: {} games, {}", totals.games(), self.score()));
        say(format_args!("{}, pentanomial {:?}", self.elo(), totals.pentanomial));
        if let Some(sprt) = sprt {
            let verdict = verdict.map_or("no verdict".into(), |verdict| format!("{verdict} accepted"));
            say(format_args!("{} for [{}, {}]: {verdict}", self.llr(sprt), sprt.elo0, sprt.elo1));
        }
        if faults != [0, 0] {
            say(format_args!("Faults: {} by {first}, {} by {second}", faults[0], faults[1]));
        }
    }
}
