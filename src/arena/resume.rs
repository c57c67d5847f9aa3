//! The comment by which each record names its tournament, and how a tournament is resumed from those comments.
//!
//! The comment has four parts, separated by `|`: the game, the tournament's settings, and those of the first and of the
//! second player's engine. `docs/formats.md` lists its keys.

use super::settings::Settings;
use super::{FinishedGame, GameScore, Standings, Tournament};
use crate::model::notation::quote;
use crate::model::{Outcome, Player};
use crate::records::suite::{Case, Entry};

const FORMAT: &str = "match-format=";
const VERSION: &str = "1";
const OUTCOMES: [(&str, Outcome); 3] = [("0-1", Outcome::Loss), ("1/2-1/2", Outcome::Draw), ("1-0", Outcome::Win)];
const PLAYERS: [&str; 2] = ["first", "second"];

/// A tournament's settings, ready to be written into its records and compared with those of a file.
pub struct Identity<'a> {
    tournament: &'a Tournament,
    shared: Settings,
    engines: Vec<Settings>,
    id: String,
}

/// What was found in a file besides the games that count.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct LeftOut {
    /// So many games are not of this tournament.
    pub foreign: u64,
    /// So many games have the number of an earlier one.
    pub duplicates: u64,
    /// The records on these lines cannot be read, break off or have no result.
    pub damaged: Vec<usize>,
}

/// The comment of one record, cut into its parts.
struct Comment<'a> {
    game: Settings,
    shared: &'a str,
    players: [&'a str; 2],
}

impl<'a> Comment<'a> {
    fn of(case: &'a Case) -> Option<Self> {
        let own = case.record.as_ref().and_then(|record| record.comment.as_ref());
        // A player's name may stand before it, and could imitate it.
        let text =
            own.into_iter().chain(case.remarks.iter().rev()).find_map(|text| Some(&text[text.rfind(FORMAT)?..]))?;
        let [game, shared, first, second] = text.splitn(4, '|').collect::<Vec<_>>().try_into().ok()?;
        Some(Self { game: Settings::parse(game), shared, players: [first, second] })
    }

    fn number(&self) -> Option<u64> {
        self.game.get("round")?.parse::<u64>().ok()?.checked_sub(1)
    }

    /// There is no score if the record lacks some of its moves, or its result.
    fn score(&self, case: &Case) -> Option<GameScore> {
        let outcome = match &case.record {
            // An organiser may have corrected the result, so the record's own word counts.
            Some(record) if self.game.get("plies")?.parse() == Ok(record.moves.len()) => record.tagged_outcome()?,
            Some(_) => return None,
            None => OUTCOMES.iter().find(|(name, _)| self.game.get("result") == Some(name))?.1,
        };
        let offender = Player::BOTH.into_iter().find(|player| self.game.get("fault") == Some(PLAYERS[player.index()]));
        let key = u64::from_str_radix(self.game.get("key")?, 16).ok()?;
        Some(GameScore { number: self.number()?, outcome, offender, key })
    }
}

impl<'a> Identity<'a> {
    pub fn of(tournament: &'a Tournament) -> Self {
        let shared = Settings::of_tournament(tournament);
        let engines: Vec<_> = tournament.engines.iter().map(|spec| Settings::of_engine(spec, tournament)).collect();
        let id = Settings::id(std::iter::once(&shared).chain(&engines));
        Self { tournament, shared, engines, id }
    }

    /// The comment for a game's record.
    pub fn comment(&self, game: &FinishedGame) -> String {
        let Self { id, shared, .. } = self;
        let GameScore { number, offender, key, .. } = game.score;
        let (round, plies, result) = (number + 1, game.record.moves.len(), game.record.result_text());
        let fault = offender.map_or(String::new(), |player| format!(" fault={}", PLAYERS[player.index()]));
        let [first, second] = self.tournament.schedule.players_of(number).map(|engine| &self.engines[engine]);
        let game = format!("id={id} round={round} plies={plies} result={result} key={key:016x}{fault}");
        format!("Tournament: {FORMAT}{VERSION} {game} | {shared} | {first} | {second}")
    }

    /// Adds this tournament's games among `entries` to `standings`. A file that holds only other games is refused, and
    /// the error names the difference.
    pub fn resume(&self, entries: impl Iterator<Item = Entry>, standings: &mut Standings) -> Result<LeftOut, String> {
        let (mut left_out, mut has_own, mut difference) = (LeftOut::default(), false, None);
        let mut reason = "none of its games says which tournament it is from";
        for (line, case) in entries {
            let Ok(case) = case else {
                left_out.damaged.push(line);
                continue;
            };
            match Comment::of(&case) {
                Some(comment) if comment.game.get("match-format") != Some(VERSION) => {
                    return Err(format!("the game on line {line} was written by a later version of this program"));
                }
                Some(comment) if comment.game.get("id") == Some(&self.id) => {
                    has_own = true;
                    match comment.score(&case) {
                        Some(score) if standings.is_finished(score.number) => left_out.duplicates += 1,
                        Some(score) => standings.add(&score),
                        None => left_out.damaged.push(line),
                    }
                }
                Some(comment) => {
                    left_out.foreign += 1;
                    reason = "it differs in an engine that has not played yet";
                    difference =
                        difference.or_else(|| self.difference(&comment).or_else(|| self.other_order(&comment)));
                }
                None => left_out.foreign += 1,
            }
        }
        if left_out.foreign > 0 && !has_own {
            return Err(format!("it holds a different tournament: {}", difference.as_deref().unwrap_or(reason)));
        }
        if let Some(line) = left_out.damaged.first().filter(|_| !has_own) {
            return Err(format!(
                "from line {line} on, it holds nothing that reads as a game of {}",
                self.tournament.game
            ));
        }
        Ok(left_out)
    }

    /// Whether this tournament would play one of these games again: the same engines, from the same opening.
    pub fn would_repeat(&self, mut entries: impl Iterator<Item = Entry>) -> bool {
        let openings = |settings: &Settings| {
            ["openings", "seed", "size", "komi", "handicap"].map(|key| settings.get(key).map(String::from))
        };
        let is_repeated = |comment: Comment| {
            let engines =
                comment.players.map(|text| self.engines.iter().position(|engine| *engine == Settings::parse(text)));
            let [Some(one), Some(other)] = engines else { return false };
            let do_meet = !self.tournament.schedule.is_gauntlet() || one.min(other) == 0;
            do_meet && openings(&Settings::parse(comment.shared)) == openings(&self.shared)
        };
        entries.any(|(_, case)| case.is_ok_and(|case| Comment::of(&case).is_some_and(is_repeated)))
    }

    fn difference(&self, comment: &Comment) -> Option<String> {
        let of_player = |text: &str| {
            let stored = Settings::parse(text);
            let name = stored.get("name").unwrap_or_default();
            let mut namesakes = self.engines.iter().filter(|engine| engine.get("name") == Some(name));
            match namesakes
                .clone()
                .find(|engine| engine.get("full-name") == stored.get("full-name"))
                .or(namesakes.next())
            {
                Some(engine) => Some(format!("for the engine {}, {}", quote(name), stored.difference(engine)?)),
                None => Some(format!("the file has an engine {}, and this command does not", quote(name))),
            }
        };
        let of_tournament = Settings::parse(comment.shared).difference(&self.shared);
        of_tournament.or_else(|| comment.players.into_iter().find_map(of_player))
    }

    fn other_order(&self, comment: &Comment) -> Option<String> {
        let scheduled =
            self.tournament.schedule.players_of(comment.number()?).map(|engine| self.engines[engine].clone());
        (scheduled != comment.players.map(Settings::parse)).then(|| "its engines were given in another order".into())
    }
}
