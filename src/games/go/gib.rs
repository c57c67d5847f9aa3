//! GIB, the format of the Tygem server. A game is turned into the properties of SGF as it is read.
//!
//! The header, from `\HS` to `\HE`, has lines of the form `\[NAME=VALUE\]`. The moves follow, from `\GS` to `\GE`.

use nom::bytes::complete::{tag, take_until};
use nom::character::complete::{space1, u8 as small_number, u32 as number};
use nom::combinator::rest;
use nom::sequence::{preceded, separated_pair};
use nom::{IResult, Parser};

use super::handicap;
use crate::model::Style;
use crate::model::notation::quote;
use crate::records::input::Input;
use crate::records::replay::{self, Draft, ReadError};
use crate::records::sgf::{self, COLOURS, escape};
use crate::records::{GameRecord, Property, RecordedMove, Refereed, Syntax, find, flatten};

const SIZE: u8 = 19;
/// The header's fields that SGF has a property for.
const RENAMED: [(&str, &str); 5] =
    [("GAMEBLACKNAME", "PB"), ("GAMEWHITENAME", "PW"), ("GAMENAME", "EV"), ("GAMEPLACE", "PC"), ("GAMECOMMENT", "GC")];
/// The codes of `GRLT`. The first two are followed by the margin.
const RESULTS: [(&str, &str); 6] = [("0", "B+"), ("1", "W+"), ("3", "B+R"), ("4", "W+R"), ("7", "B+T"), ("8", "W+T")];
/// Of the usual komis, only this one is played under Chinese rules.
const CHINESE_KOMI: f32 = 7.5;

pub fn opens(line: &str) -> bool {
    line == "\\HS"
}

fn field(line: &str) -> IResult<&str, (&str, &str), ()> {
    preceded(tag("\\["), separated_pair(take_until("="), tag("="), rest)).parse(line)
}

/// `STO 0 NUMBER COLOUR COLUMN ROW`. Black is 1, and the points count from 0 at the top left.
fn stone(line: &str) -> IResult<&str, (u8, u8, u8), ()> {
    let next = || preceded(space1, small_number);
    preceded((tag("STO"), space1, number, space1, number), (next(), next(), next())).parse(line)
}

#[derive(Default)]
struct Game {
    header: Vec<Property>,
    handicap: usize,
    draft: Draft,
    /// The index in [`COLOURS`] of the player to move, which a pass does not name.
    mover: usize,
    bytes: usize,
    is_damaged: bool,
}

impl Game {
    fn take(&mut self, number: usize, line: &str) -> Result<(), String> {
        self.bytes += line.len() + 1;
        let malformed = |form| format!("expected {form}, found {}", quote(line));
        match line.split_whitespace().next().unwrap_or_default() {
            _ if self.bytes > replay::MOST_BYTES => return Err(replay::TOO_LARGE.into()),
            _ if self.draft.lines.len() > replay::LONGEST_LINE => return Err(replay::TOO_LONG.into()),
            "INI" => {
                let count = line.split_whitespace().nth(3).and_then(|count| count.parse().ok());
                self.handicap = count.filter(|&count| count <= 9).ok_or_else(|| malformed("a handicap from 0 to 9"))?;
                self.mover = usize::from(self.handicap >= 2);
            }
            "STO" => {
                let Ok((_, (colour @ 1..=2, column @ ..SIZE, row @ ..SIZE))) = stone(line) else {
                    return Err(malformed("a colour and a point of the board"));
                };
                self.mover = usize::from(colour - 1);
                self.play(number, [column, row].iter().map(|index| char::from(b'a' + index)).collect());
            }
            "SKI" => self.play(number, String::new()),
            _ => self
                .header
                .extend(field(line).map(|(_, (name, value))| (name.into(), value.trim_end_matches("\\]").into()))),
        }
        Ok(())
    }

    fn play(&mut self, line: usize, point: String) {
        let properties = vec![(COLOURS[self.mover].into(), point)];
        self.draft.record.moves.push(RecordedMove { is_verbatim: true, properties, ..RecordedMove::default() });
        self.draft.lines.push(line);
        self.mover ^= 1;
    }

    /// An item of `GAMEINFOMAIN`, which is a list of `NAME:VALUE`.
    fn info(&self, name: &str) -> Option<&str> {
        find(&self.header, "GAMEINFOMAIN")?.split(',').find_map(|item| item.strip_prefix(name)?.strip_prefix(':'))
    }

    /// The komi and the margin are given in tenths of a point.
    fn points(&self, name: &str) -> Option<f32> {
        let tenths: i16 = self.info(name).or(find(&self.header, &format!("GAME{name}")))?.parse().ok()?;
        Some(f32::from(tenths) / 10.0)
    }

    fn result(&self) -> Option<String> {
        let (_, result) = RESULTS.iter().find(|(code, _)| Some(*code) == self.info("GRLT"))?;
        let margin = self.points("ZIPSU").filter(|_| result.ends_with('+'));
        Some(format!("{result}{}", margin.map_or(String::new(), |margin| margin.to_string())))
    }

    /// `2020- 6-14- 1-26-14` is a date and a time.
    fn date(&self) -> Option<String> {
        let mut parts = find(&self.header, "GAMEDATE")?.split('-').map(|part| part.trim().parse::<u16>().ok());
        Some(format!("{:04}-{:02}-{:02}", parts.next()??, parts.next()??, parts.next()??))
    }

    fn finish(mut self) -> Result<Draft, String> {
        let komi = self.points("GONGJE").unwrap_or(0.0);
        let stones = handicap::fixed(SIZE.into(), self.handicap).unwrap_or_default();
        let mut start = handicap::start(SIZE.into(), komi, &stones).map_err(|error| error.to_string())?;
        start.rules = if komi == CHINESE_KOMI { super::Rules::Chinese } else { super::Rules::Japanese };

        let property = |name: &str, value: &str| (name.to_owned(), escape(value));
        let mut tags = vec![property("FF", "4"), property("CA", "UTF-8")];
        tags.extend(flatten(start.setup_tags(Style::PLAIN)));
        tags.extend((!stones.is_empty()).then(|| property("HA", &stones.len().to_string())));
        let given = |name| find(&self.header, name).filter(|value| !value.is_empty());
        tags.extend(RENAMED.iter().filter_map(|(old, new)| Some(property(new, given(old)?))));
        tags.extend(self.date().map(|date| property("DT", &date)));
        tags.extend(self.result().map(|result| property("RE", &result)));
        let players = [RENAMED[0].0, RENAMED[1].0].map(|name| given(name).unwrap_or_default().into());
        self.draft.notes.extend(self.is_damaged.then(|| sgf::DAMAGED.into()));
        let record = GameRecord { players, tags, read_as: Some(Syntax::Sgf), is_converted: true, ..self.draft.record };
        Ok(Draft { record, ..self.draft })
    }
}

pub fn games(mut input: Input) -> impl Iterator<Item = Result<Draft, ReadError>> {
    std::iter::from_fn(move || {
        let first = input.find(|line| opens(line.text.trim()))?.number;
        let mut game = Game { draft: Draft { line: first, ..Draft::default() }, ..Game::default() };
        while let Some(line) = input.next_if(|line| !opens(line.text.trim())) {
            if line.text.trim() == "\\GE" {
                return Some(game.finish().map_err(|cause| (first, cause)));
            }
            game.is_damaged |= line.is_damaged && RENAMED.iter().any(|(name, _)| line.text.contains(name));
            if let Err(cause) = game.take(line.number, line.text.trim()) {
                return Some(Err((line.number, cause)));
            }
        }
        Some(Err((first, "the game is never closed: its \\GE is missing".into())))
    })
}
