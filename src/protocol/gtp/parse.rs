//! Parses GTP's lines into typed requests.

use std::path::PathBuf;
use std::time::Duration;

use nom::Parser;
use nom::bytes::complete::take_till;
use nom::character::complete::digit1;
use nom::combinator::{all_consuming, opt};
use nom::multi::many0;
use nom::number::complete::double;

use super::analysis::{Analysis, Form};
use super::clock::{Overtime, TimeControl};
use super::kata_rules;
use crate::games::go::{Compensation, Go, RULE_SETS, Rules, Status};
use crate::model::Player;
use crate::model::notation::{choose, quote};
use crate::protocol::reader::{Line, TOO_LONG};
use crate::protocol::words::{Parsed, integer, keyword, remainder, setting, unquoted, word};
use crate::search::Ban;

#[derive(Debug, PartialEq)]
pub struct Request {
    /// The id is empty if the line had none.
    pub id: String,
    pub action: Result<Action, String>,
}

#[derive(Debug, PartialEq)]
pub enum Action {
    /// The command always has this reply.
    Say(String),
    /// A blank line ends an analysis as any command does, and has no reply.
    Nothing,
    Quit,
    SetGame(String),
    SetOption {
        name: String,
        value: String,
    },
    SetNodes(Option<u64>),
    TimeControl(Option<TimeControl>),
    TimeLeft {
        player: Player,
        time: Duration,
        stones: u32,
    },
    Board(BoardAction),
}

/// An action that works only while the current game is one that GTP supports.
#[derive(Debug, PartialEq)]
pub enum BoardAction {
    Size(usize),
    Clear,
    Komi(f32),
    Play(Player, String),
    Undo,
    Rules(Rules, Compensation),
    /// Without a player, the search is for the side to move.
    Search {
        player: Option<Player>,
        mode: SearchMode,
        analysis: Option<Analysis>,
    },
    /// Loads a record, and plays at most so many of its moves.
    Load(PathBuf, usize),
    Print(Option<PathBuf>),
    FixedHandicap(usize),
    FreeHandicap(usize),
    SetHandicap(Vec<String>),
    Score,
    List(Status),
    Show,
}

/// What becomes of a search's best move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SearchMode {
    Play,
    /// The move is played, and is no pass while dead stones remain to be captured.
    CleanUp,
    /// The move is reported, but not played.
    Suggest,
    /// The search goes on until the next command.
    Ponder,
}

/// These arguments of KataGo's ask for figures that this engine does not have.
const IGNORED_SWITCHES: [&str; 6] =
    ["ownershipStdev", "movesOwnership", "movesOwnershipStdev", "pvVisits", "pvEdgeVisits", "noResultValue"];

type Reader = fn(&mut Arguments) -> Result<Action, String>;

const COMMANDS: &[(&str, Reader)] = {
    use {Action::*, BoardAction::*};
    &[
        ("protocol_version", |_| Ok(Say("2".into()))),
        ("name", |_| Ok(Say("Secateur".into()))),
        ("version", |_| Ok(Say(env!("CARGO_PKG_VERSION").into()))),
        ("known_command", |rest| Ok(Say(reader_of(rest.word("a command")?).is_some().to_string()))),
        ("list_commands", |_| Ok(Say(names().join("\n")))),
        ("quit", |_| Ok(Quit)),
        ("boardsize", |rest| Ok(Board(Size(rest.count("a size")? as usize)))),
        ("clear_board", |_| Ok(Board(Clear))),
        ("komi", |rest| Ok(Board(Komi(Go::parse_komi(rest.word("a komi")?).map_err(|error| error.to_string())?)))),
        ("play", |rest| Ok(Board(Play(rest.colour()?, rest.vertex()?)))),
        ("genmove", |rest| rest.genmove(SearchMode::Play)),
        ("reg_genmove", |rest| rest.genmove(SearchMode::Suggest)),
        ("undo", |_| Ok(Board(Undo))),
        ("showboard", |_| Ok(Board(Show))),
        ("fixed_handicap", |rest| Ok(Board(FixedHandicap(rest.count("a number of stones")? as usize)))),
        ("place_free_handicap", |rest| Ok(Board(FreeHandicap(rest.count("a number of stones")? as usize)))),
        ("set_free_handicap", |rest| Ok(Board(SetHandicap(rest.words())))),
        ("final_score", |_| Ok(Board(Score))),
        ("final_status_list", |rest| Ok(Board(List(rest.status()?)))),
        ("time_settings", |rest| rest.canadian().map(TimeControl)),
        ("time_left", |rest| {
            Ok(TimeLeft { player: rest.colour()?, time: rest.seconds()?, stones: rest.count("a number of stones")? })
        }),
        ("kgs-time_settings", |rest| rest.time_system().map(TimeControl)),
        ("kgs-genmove_cleanup", |rest| rest.genmove(SearchMode::CleanUp)),
        ("kgs-rules", |rest| {
            choose("rules", rest.word("rules")?, RULE_SETS).map(|(rules, bonus)| Board(Rules(rules, bonus)))
        }),
        ("kata-set-rules", |rest| {
            kata_rules::parse(rest.expect("rules", remainder)?).map(|(rules, bonus)| Board(Rules(rules, bonus)))
        }),
        ("lz-analyze", |rest| rest.analysis(SearchMode::Ponder, Form::LeelaZero)),
        ("lz-genmove_analyze", |rest| rest.analysis(SearchMode::Play, Form::LeelaZero)),
        ("kata-analyze", |rest| rest.analysis(SearchMode::Ponder, Form::KataGo)),
        ("kata-genmove_analyze", |rest| rest.analysis(SearchMode::Play, Form::KataGo)),
        ("loadsgf", |rest| rest.record().map(Board)),
        ("printsgf", |rest| Ok(Board(Print(rest.maybe(remainder).filter(|name| !["", "-"].contains(name)).map(path))))),
        ("list_games", |_| Ok(Say("Go\nOthello".into()))),
        ("set_game", |rest| Ok(SetGame(rest.word("a game")?.into()))),
        ("secateur-setoption", |rest| rest.option()),
        ("secateur-nodes", |rest| {
            Ok(SetNodes(Some(rest.count("a number of nodes")?.into()).filter(|&nodes| nodes > 0)))
        }),
    ]
};

fn names() -> Vec<&'static str> {
    COMMANDS.iter().map(|&(name, _)| name).collect()
}

fn reader_of(name: &str) -> Option<Reader> {
    COMMANDS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, reader)| reader)
}

/// Splits a line into its id, its command, and the rest up to any comment.
fn split(line: &str) -> Option<(Option<&str>, Option<&str>, &str)> {
    let id = word.and_then(all_consuming(digit1));
    let parsed: Parsed<_> = take_till(|c| c == '#').and_then((opt(id), opt(word), remainder)).parse(line);
    parsed.ok().map(|(_, parts)| parts)
}

/// Whether a client that opens with `line` speaks GTP. Only GTP has comments, and UCI has `quit` too.
pub fn recognises(line: &str) -> bool {
    let is_ours = |name: &str| reader_of(name).is_some() && !name.eq_ignore_ascii_case("quit");
    line.starts_with('#') || split(line).is_some_and(|(id, name, _)| id.is_some() || name.is_some_and(is_ours))
}

/// There is no request in a line that is only a comment.
pub fn parse(line: &Line) -> Option<Request> {
    let text: String = line.text.chars().filter(|&c| c == '\t' || !c.is_control()).collect();
    let (id, name, rest) = split(&text).filter(|(id, name, _)| id.or(*name).is_some())?;
    let action = match name.and_then(reader_of) {
        _ if !line.is_whole => Err(TOO_LONG.into()),
        None => Err("unknown command".into()),
        Some(read) => Arguments(rest).read_all(read).map_err(|cause| format!("syntax error: {cause}")),
    };
    Some(Request { id: id.unwrap_or_default().into(), action })
}

/// The part of a command that has not been read yet.
struct Arguments<'a>(&'a str);

impl<'a> Arguments<'a> {
    fn read_all(mut self, read: Reader) -> Result<Action, String> {
        let action = read(&mut self)?;
        self.maybe(word).map_or(Ok(action), |extra| Err(format!("{} is one word too many", quote(extra))))
    }

    fn maybe<T>(&mut self, mut parser: impl Parser<&'a str, Output = T, Error = ()>) -> Option<T> {
        let (rest, value) = parser.parse(self.0).ok()?;
        self.0 = rest;
        Some(value)
    }

    fn expect<T>(&mut self, what: &str, parser: impl Parser<&'a str, Output = T, Error = ()>) -> Result<T, String> {
        self.maybe(parser).ok_or_else(|| match word(self.0) {
            Ok((_, found)) => format!("expected {what}, found {}", quote(found)),
            Err(_) => format!("expected {what}"),
        })
    }

    fn word(&mut self, what: &str) -> Result<&'a str, String> {
        self.expect(what, word)
    }

    fn words(&mut self) -> Vec<String> {
        self.maybe(many0(word.map(String::from))).unwrap_or_default()
    }

    fn count(&mut self, what: &str) -> Result<u32, String> {
        self.expect(what, integer.map_opt(|count| u32::try_from(count.min(u32::MAX.into())).ok()))
    }

    /// A time that has run out counts as none left.
    fn seconds(&mut self) -> Result<Duration, String> {
        let duration = |seconds: f64| Duration::try_from_secs_f64(seconds.clamp(0.0, u32::MAX.into())).ok();
        self.expect("a time in seconds", word.and_then(all_consuming(double)).map_opt(duration))
    }

    fn colour(&mut self) -> Result<Player, String> {
        self.expect("black or white", colour)
    }

    fn vertex(&mut self) -> Result<String, String> {
        self.expect("a vertex or pass", word.map_opt(vertex))
    }

    fn status(&mut self) -> Result<Status, String> {
        let statuses = [("alive", Status::Alive), ("dead", Status::Dead), ("seki", Status::Seki)];
        choose("status", self.word("alive, dead or seki")?, statuses)
    }

    /// GTP's way to say "no limit" is a period that need hold no stones.
    fn canadian(&mut self) -> Result<Option<TimeControl>, String> {
        let (main, period, stones) = (self.seconds()?, self.seconds()?, self.count("a number of stones")?);
        Ok(match (period.is_zero(), stones) {
            (true, _) => (!main.is_zero()).then_some(TimeControl { main, overtime: None }),
            (false, 0) => None,
            (false, _) => Some(TimeControl { main, overtime: Some(Overtime::Canadian { period, stones }) }),
        })
    }

    fn time_system(&mut self) -> Result<Option<TimeControl>, String> {
        if self.maybe(keyword("none")).is_some() {
            Ok(None)
        } else if self.maybe(keyword("canadian")).is_some() {
            self.canadian()
        } else if self.maybe(keyword("byoyomi")).is_some() {
            let (main, period, periods) = (self.seconds()?, self.seconds()?, self.count("a number of periods")?);
            let overtime = (periods > 0 && !period.is_zero()).then_some(Overtime::Japanese { period });
            Ok(Some(TimeControl { main, overtime }))
        } else {
            self.expect("none, absolute, byoyomi or canadian", keyword("absolute"))?;
            Ok(Some(TimeControl { main: self.seconds()?, overtime: None }))
        }
    }

    fn genmove(&mut self, mode: SearchMode) -> Result<Action, String> {
        Ok(Action::Board(BoardAction::Search { player: Some(self.colour()?), mode, analysis: None }))
    }

    fn analysis(&mut self, mode: SearchMode, form: Form) -> Result<Action, String> {
        let (player, mut analysis) = (self.maybe(colour), Analysis { form, ..Analysis::default() });
        let mut is_first = true;
        while !self.0.is_empty() {
            if self.maybe(keyword("allow")).is_some() {
                analysis.bans.push(self.ban(true)?);
            } else if self.maybe(keyword("avoid")).is_some() {
                analysis.bans.push(self.ban(false)?);
            } else if self.maybe(keyword("minmoves")).is_some() {
                analysis.fewest = self.count("a number of moves")? as usize;
            } else if self.maybe(keyword("maxmoves")).is_some() {
                analysis.most = Some(self.count("a number of moves")? as usize);
            } else if form == Form::KataGo && self.maybe(keyword("ownership")).is_some() {
                analysis.has_ownership = self.switch("ownership")?;
            } else if form == Form::KataGo && self.maybe(keyword("rootInfo")).is_some() {
                analysis.has_root_info = self.switch("rootInfo")?;
            } else if form == Form::KataGo
                && let Some(name) = IGNORED_SWITCHES.into_iter().find(|name| self.maybe(keyword(name)).is_some())
            {
                self.switch(name)?;
            } else if self.maybe(keyword("interval")).is_some() || is_first && integer(self.0).is_ok() {
                analysis.interval = Duration::from_millis(10) * self.count("an interval in centiseconds")?;
            } else if let Some(name) = self.maybe(word) {
                return Err(format!("{} is no argument of this command", quote(name)));
            } else {
                break;
            }
            is_first = false;
        }
        Ok(Action::Board(BoardAction::Search { player, mode, analysis: Some(analysis) }))
    }

    fn switch(&mut self, name: &str) -> Result<bool, String> {
        choose(name, self.word("true or false")?, [("true", true), ("false", false)])
    }

    fn ban(&mut self, is_inverted: bool) -> Result<Ban<String>, String> {
        let player = self.colour()?;
        let moves = self.expect("vertices parted by commas", word.map_opt(vertex_list))?;
        Ok(Ban { player, moves, is_inverted, plies: self.count("a number of moves")? as usize })
    }

    /// A name may hold spaces, so only a number at the very end is taken for a move number.
    fn record(&mut self) -> Result<BoardAction, String> {
        let text = self.expect("a file", remainder.map_opt(|text: &str| Some(text).filter(|text| !text.is_empty())))?;
        let numbered =
            text.rsplit_once(char::is_whitespace).and_then(|(name, last)| Some((name, integer(last).ok()?.1)));
        match numbered {
            Some((_, ..=0)) => Err("moves are numbered from 1".into()),
            Some((name, number)) => {
                Ok(BoardAction::Load(path(name), usize::try_from(number - 1).unwrap_or(usize::MAX)))
            }
            None => Ok(BoardAction::Load(path(text), usize::MAX)),
        }
    }

    fn option(&mut self) -> Result<Action, String> {
        let (name, value) = self.expect("name NAME [value VALUE]", setting)?;
        Ok(Action::SetOption { name: name.into(), value: value.into() })
    }
}

fn path(name: &str) -> PathBuf {
    unquoted(name.trim()).into()
}

fn coordinates(name: &str) -> Option<(char, u8)> {
    let row = name.strip_prefix(|c: char| c.is_ascii_alphabetic())?.parse().ok()?;
    Some((name.chars().next()?.to_ascii_lowercase(), row))
}

fn vertex(name: &str) -> Option<String> {
    (coordinates(name).is_some() || name.eq_ignore_ascii_case("pass")).then(|| name.to_ascii_lowercase())
}

/// As in Leela Zero, `c3:e5` is a rectangle, and `resign` may be named to no effect.
fn vertex_list(text: &str) -> Option<Vec<String>> {
    let mut names = Vec::new();
    for item in text.split(',').filter(|item| !item.is_empty() && !item.eq_ignore_ascii_case("resign")) {
        let Some((one, other)) = item.split_once(':') else {
            names.push(vertex(item)?);
            continue;
        };
        let (one, other) = (coordinates(one)?, coordinates(other)?);
        for column in one.0.min(other.0)..=one.0.max(other.0) {
            let rows = one.1.min(other.1)..=one.1.max(other.1).min(*Go::SIZES.end() as u8);
            names.extend(rows.map(|row| format!("{column}{row}")));
        }
        names.sort();
        names.dedup();
    }
    Some(names)
}

fn colour(input: &str) -> Parsed<'_, Player> {
    let black = keyword("b").or(keyword("black")).map(|_| Player::First);
    black.or(keyword("w").or(keyword("white")).map(|_| Player::Second)).parse(input)
}
