//! What a tournament shows: its live standings on a terminal, each fault, and the final results.

use std::collections::HashSet;
use std::time::Instant;

use console::{Term, truncate_str};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};

use super::table::Tables;
use crate::arena::{FinishedGame, Openings, Rating, Sprt, Standings, Totals, Tournament};
use crate::cli::console::{remark, say};

/// The final crosstable is cut into blocks of this width, unless a terminal has its own.
const PAGE_WIDTH: usize = 120;
/// The live display waits this many times as long as its last update took, so that it never slows the games down.
const REST: u32 = 50;

pub struct Report<'a> {
    tournament: &'a Tournament,
    is_json: bool,
    live: ProgressBar,
    next_update: Instant,
    /// These warnings have been printed, and are not repeated.
    warnings: HashSet<String>,
    /// The keys of the openings played so far reveal an opening that is used again.
    openings: HashSet<u64>,
}

fn score(totals: &Totals) -> String {
    let Totals { wins, draws, losses, .. } = totals;
    let share = totals.score().map_or(String::new(), |score| format!(", {:.1} %", 100.0 * score));
    format!("+{wins} ={draws} -{losses}{share}")
}

fn elo(totals: &Totals) -> String {
    let error = totals.elo_error().map_or("∞".into(), |error| format!("{error:.1}"));
    totals.elo().map_or("Elo unknown".into(), |elo| format!("Elo {elo:+.1} ± {error}"))
}

fn llr(totals: &Totals, sprt: Sprt) -> String {
    let [lower, upper] = sprt.bounds();
    format!("LLR {:.2} ({lower:.2}, {upper:.2})", sprt.llr(totals))
}

impl<'a> Report<'a> {
    pub fn new(tournament: &'a Tournament, standings: &Standings, is_json: bool) -> Self {
        let style = ProgressStyle::with_template("{msg}").unwrap_or(ProgressStyle::default_spinner());
        let (live, warnings, openings) = (ProgressBar::no_length().with_style(style), HashSet::new(), HashSet::new());
        let mut report = Self { tournament, is_json, live, next_update: Instant::now(), warnings, openings };
        report.update(standings);
        report
    }

    fn is_match(&self) -> bool {
        self.tournament.engines.len() == 2
    }

    fn tables(&self, standings: &'a Standings) -> Tables<'a> {
        let names = self.tournament.engines.iter().map(|engine| engine.name.as_str()).collect();
        Tables { names, standings, ranking: standings.ranking() }
    }

    pub fn game(&mut self, game: &FinishedGame, standings: &Standings) {
        let (number, schedule) = (game.score.number, &self.tournament.schedule);
        let begins_opening = number.is_multiple_of(2) && schedule.pairing_of(number) == 0;
        let has_handicap = matches!(self.tournament.openings, Openings::Random { board, .. } if board.has_stones());
        let is_repeat = begins_opening && !has_handicap && !self.openings.insert(game.opening_key);
        for warning in game.warnings.iter().cloned().chain(is_repeat.then(|| "some openings are used again".into())) {
            if self.warnings.insert(warning.clone()) {
                self.live.suspend(|| remark(format_args!("warning: {warning}")));
            }
        }
        let reason = game.record.result.as_ref().map_or("", |result| &result.reason);
        let fault = game.score.offender.zip(game.fault);
        if fault.is_some() {
            self.live.suspend(|| remark(format_args!("game {}: {reason}", number + 1)));
        }
        if self.is_json {
            let players = &game.record.players;
            let row = json!({
                "game": number + 1,
                "players": players,
                "result": game.record.result_text(),
                "reason": reason,
                "plies": game.record.moves.len(),
                "fault": fault.map(|(player, kind)| json!({ "engine": players[player.index()], "kind": kind.name() })),
            });
            self.live.suspend(|| say(row));
        }
        self.update(standings);
    }

    fn update(&mut self, standings: &Standings) {
        let began = Instant::now();
        if self.live.is_hidden() || began < self.next_update {
            return;
        }
        let (height, width) = Term::stderr().size();
        let (height, width) = (usize::from(height).saturating_sub(1).max(1), usize::from(width));
        let planned = self.tournament.games.map(|games| games.saturating_mul(standings.totals.len() as u64));
        let planned = planned.map_or(String::new(), |games| format!("/{games}"));
        let mut lines = vec![format!("{}{planned} games", standings.sum(Totals::games))];
        if self.is_match() {
            let totals = &standings.totals[0];
            let llr = self.tournament.sprt.map_or(String::new(), |sprt| format!(", {}", llr(totals, sprt)));
            lines[0] += &format!(", {}, {}{llr}", score(totals), elo(totals));
        } else {
            let tables = self.tables(standings);
            lines.extend(tables.ratings());
            // The crosstable is shown only if all of it fits on the screen.
            if 2 * lines.len() <= height {
                let crosstable =
                    tables.crosstable(width).into_iter().flat_map(|block| [vec![" ".into()], block].concat());
                let crosstable: Vec<_> = crosstable.collect();
                lines.extend(Some(crosstable).filter(|more| lines.len() + more.len() <= height).unwrap_or_default());
            }
        }
        let shown: Vec<_> = lines.iter().take(height).map(|line| truncate_str(line, width, "")).collect();
        self.live.set_message(shown.join("\n"));
        self.next_update = Instant::now() + REST * began.elapsed();
    }

    /// Prints the results. A tournament that failed prints them too, if it finished a game.
    pub fn finish(self, standings: &Standings, has_succeeded: bool) {
        self.live.finish_and_clear();
        let (games, repeats) = (standings.sum(Totals::games), standings.sum(|totals| totals.repeats));
        if !has_succeeded && games == 0 {
            return;
        }
        if repeats > 0 {
            let repeated = format!("{repeats} of {} pairs repeated an earlier one", standings.sum(Totals::pairs));
            remark(format_args!("{repeated} move for move, and do not narrow the error"));
        }
        match (self.is_match(), self.is_json) {
            (true, true) => say(self.match_json(&standings.totals[0])),
            (true, false) => self.print_match(&standings.totals[0]),
            (false, true) => {
                let faults: u64 = standings.faults().iter().sum();
                say(
                    json!({ "games": games, "ratings": self.ratings_json(standings), "repeats": repeats, "faults": faults }),
                );
            }
            (false, false) => {
                let format = if standings.schedule.is_gauntlet() { "Gauntlet" } else { "Round robin" };
                let room = Term::stdout().size_checked().map_or(PAGE_WIDTH, |(_, width)| width.into());
                let tables = self.tables(standings);
                say(format_args!("{format} of {} engines: {games} games", tables.names.len()));
                for block in [tables.ratings()].into_iter().chain(tables.crosstable(room)) {
                    say(format_args!("\n{}", block.join("\n")));
                }
            }
        }
    }

    fn ratings_json(&self, standings: &Standings) -> Vec<Value> {
        let row = |(engine, rating): (usize, Rating)| {
            let name = &self.tournament.engines[engine].name;
            json!({ "name": name, "elo": rating.elo, "elo_error": rating.error, "games": rating.games, "points": rating.points })
        };
        standings.ranking().into_iter().map(row).collect()
    }

    fn verdict(&self, totals: &Totals) -> Option<String> {
        self.tournament.sprt?.verdict(totals).map(|verdict| format!("{verdict:?}"))
    }

    fn match_json(&self, totals: &Totals) -> Value {
        json!({
            "games": totals.games(),
            "wins": totals.wins,
            "draws": totals.draws,
            "losses": totals.losses,
            "elo": totals.elo(),
            "elo_error": totals.elo_error(),
            "pentanomial": totals.pentanomial,
            "repeats": totals.repeats,
            "llr": self.tournament.sprt.map(|sprt| sprt.llr(totals)),
            "verdict": self.verdict(totals),
            "faults": totals.faults[0] + totals.faults[1],
        })
    }

    fn print_match(&self, totals: &Totals) {
        let ([first, second], faults) = ([0, 1].map(|engine| &self.tournament.engines[engine].name), totals.faults);
        say(format_args!("{first} against {second}: {} games, {}", totals.games(), score(totals)));
        say(format_args!("{}, pentanomial {:?}", elo(totals), totals.pentanomial));
        if let Some(sprt) = self.tournament.sprt {
            let verdict = self.verdict(totals).map_or("no verdict".into(), |verdict| format!("{verdict} accepted"));
            say(format_args!("{} for [{}, {}]: {verdict}", llr(totals, sprt), sprt.elo0, sprt.elo1));
        }
        if faults != [0, 0] {
            say(format_args!("Faults: {} by {first}, {} by {second}", faults[0], faults[1]));
        }
    }
}
