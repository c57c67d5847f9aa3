//! The settings that make a tournament what it is, as words that can stand in a record's comment.
//!
//! Records get published, and a command or an option may hold a private path or a password. Such values are therefore
//! replaced by their checksums, which still show whether they have changed.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use super::{EngineSpec, Launch, Openings, Tournament};
use crate::engine::Limits;

const CHECKSUM_MARK: char = '#';
/// A longer name is cut short.
const LONGEST_WORD: usize = 40;
/// A number with more digits may be a key of some kind.
const LONGEST_NUMBER: usize = 7;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings(BTreeMap<String, String>);

fn checksum<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    let mut sum = crc32fast::Hasher::new();
    parts.into_iter().flat_map(|part| [part, "\0"]).for_each(|text| sum.update(text.as_bytes()));
    format!("{CHECKSUM_MARK}{:08x}", sum.finalize())
}

/// Keeps only the characters that mean nothing in any format of records.
fn word(text: &str) -> String {
    let safe = |letter: char| if letter.is_ascii_alphanumeric() || ".-".contains(letter) { letter } else { '_' };
    text.chars().take(LONGEST_WORD).map(safe).collect()
}

impl Settings {
    /// Reads the words of the form `key=value`. If a key is given twice, its first value counts.
    pub fn parse(text: &str) -> Self {
        let pairs = text.split_whitespace().rev().filter_map(|word| word.split_once('='));
        Self(pairs.map(|(key, value)| (key.into(), value.into())).collect())
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(String::as_str)
    }

    fn set(&mut self, key: &str, value: Option<impl Display>) {
        self.0.extend(value.map(|value| (key.into(), value.to_string())));
    }

    /// The number of games, the test and the concurrency are left out, since a resumed tournament may change them.
    pub fn of_tournament(tournament: &Tournament) -> Self {
        let mut settings = Self::default();
        settings.set("game", Some(word(tournament.game.name)));
        settings.set("engines", Some(tournament.engines.len()));
        settings.set("gauntlet", tournament.schedule.is_gauntlet().then_some(true));
        settings.set("adjudication", Some(tournament.adjudicates));
        match &tournament.openings {
            Openings::Book(book) => {
                let texts =
                    book.iter().flat_map(|opening| [opening.start.as_deref().unwrap_or_default(), &opening.moves]);
                settings.set("openings", Some(checksum(texts)));
            }
            Openings::Random { seed, board } => {
                settings.set("openings", Some("random"));
                settings.set("seed", Some(seed));
                settings.set("size", board.size);
                settings.set("komi", board.komi);
                settings.set("handicap", board.handicap);
            }
        }
        settings
    }

    /// The timeout is left out, since raising it is a good reason to resume.
    pub fn of_engine(spec: &EngineSpec, tournament: &Tournament) -> Self {
        let mut settings = Self::default();
        settings.set("name", Some(word(&spec.name)));
        settings.set("full-name", (word(&spec.name) != spec.name).then(|| checksum([spec.name.as_str()])));
        if let Launch::Process { command, dir, protocol } = &spec.launch {
            settings.set("cmd", (!command.is_empty()).then(|| checksum(command.iter().map(String::as_str))));
            settings.set("dir", dir.as_ref().map(|dir| checksum([&*dir.to_string_lossy()])));
            settings.set("protocol", (*protocol != Default::default()).then(|| protocol.name()));
        }
        let Limits { move_time, nodes, depth, mate, solve, .. } = spec.limits.fixed;
        settings.set("tc", spec.limits.clock);
        settings.set("movetime", move_time.map(|time| time.as_millis()));
        settings.set("nodes", nodes);
        settings.set("depth", depth);
        settings.set("mate", mate);
        settings.set("solve", solve.then_some(true));
        settings.set("ponder", spec.ponders.then_some(true));
        let styles = tournament.game.styles.iter().flat_map(|style| [style.value, style.default]);
        let is_known =
            |value: &str| styles.clone().chain(["true", "false"]).any(|known| known.eq_ignore_ascii_case(value));
        for (name, value) in &spec.options {
            let is_public = is_known(value) || value.len() <= LONGEST_NUMBER && value.parse::<f32>().is_ok();
            let value = if is_public { word(value).to_ascii_lowercase() } else { checksum([value.as_str()]) };
            settings.set(&format!("option.{}", word(name).to_ascii_lowercase()), Some(value));
        }
        settings
    }

    /// One checksum for all these settings.
    pub fn id<'a>(all: impl Iterator<Item = &'a Self>) -> String {
        let texts: Vec<_> = all.map(Self::to_string).collect();
        checksum(texts.iter().map(String::as_str))
    }

    /// Describes the first difference between the settings of a file, which are these, and those of `command`.
    pub fn difference(&self, command: &Self) -> Option<String> {
        let key = self.0.keys().chain(command.0.keys()).find(|key| self.get(key) != command.get(key))?;
        let values = [self, command].map(|settings| settings.get(key));
        let is_checksum = |value: &str| value.starts_with(CHECKSUM_MARK);
        let [old, new] = values.map(|value| match value {
            Some(value) if is_checksum(value) => format!("its own {key}"),
            Some(value) => format!("{key}={value}"),
            None => format!("no {key}"),
        });
        Some(match values.map(|value| value.is_some_and(is_checksum)) {
            [true, true] if key == "openings" => "the openings, or their order, are not those of the file".into(),
            [true, true] => format!("{key} is not the same as in the file"),
            _ => format!("the file has {old}, and this command has {new}"),
        })
    }
}

impl Display for Settings {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        // The name leads, for a person who reads the record.
        let (name, rest): (Vec<_>, Vec<_>) = self.0.iter().partition(|(key, _)| *key == "name");
        let words: Vec<_> = name.into_iter().chain(rest).map(|(key, value)| format!("{key}={value}")).collect();
        formatter.write_str(&words.join(" "))
    }
}
