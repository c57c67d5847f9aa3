//! The French federation's WTHOR database: a header of 16 bytes, and then games of 68 bytes each.

use std::fs;
use std::io::Read;
use std::path::Path;
use std::rc::Rc;

use nom::bytes::complete::take;
use nom::number::complete::{le_u16, le_u32, u8 as byte};
use nom::{IResult, Parser};

use crate::model::Outcome;
use crate::records::input::Input;
use crate::records::replay::{Draft, ReadError};
use crate::records::{GameRecord, GameResult, RecordedMove, Termination};

const HEADER_BYTES: usize = 16;
const GAME_BYTES: usize = 68;
/// The files of names that lie beside the games, and the bytes of a name in each.
const PLAYERS: (&str, usize) = ("WTHOR.JOU", 20);
const TOURNAMENTS: (&str, usize) = ("WTHOR.TRN", 26);
/// A game refers to a name by a 16-bit index.
const MOST_NAMES: usize = 1 << 16;

/// A file starts with the century in which it was made, which in a text file would be a control character.
pub fn is_wthor(head: &[u8]) -> bool {
    matches!(head, [19 | 20, ..])
}

struct Header {
    games: u32,
    names: u16,
    year: u16,
    size: u8,
    is_solitaire: bool,
}

fn header(bytes: &[u8]) -> IResult<&[u8], Header, ()> {
    let header = |(_, games, names, year, size, kind, _)| Header { games, names, year, size, is_solitaire: kind == 1 };
    (take(4_usize), le_u32, le_u16, le_u16, byte, byte, take(2_usize)).map(header).parse(bytes)
}

/// The names of the list beside `path`, if it is there.
fn names(path: &Path, (file, width): (&str, usize)) -> Vec<String> {
    let found = [file.into(), file.to_ascii_lowercase()]
        .into_iter()
        .map(|name| path.with_file_name(name))
        .find(|path| path.is_file());
    let mut bytes = Vec::new();
    let limit = (HEADER_BYTES + MOST_NAMES * width) as u64;
    found.and_then(|path| fs::File::open(path).ok()?.take(limit).read_to_end(&mut bytes).ok());
    let name = |bytes: &[u8]| {
        encoding_rs::WINDOWS_1252.decode(bytes.split(|&byte| byte == 0).next().unwrap_or(bytes)).0.into()
    };
    bytes.get(HEADER_BYTES..).unwrap_or_default().chunks(width).map(name).collect()
}

struct Base {
    year: u16,
    players: Vec<String>,
    tournaments: Vec<String>,
}

impl Base {
    /// Reads one game. A move is ten times its row plus its column. Passes are left out, and zeros follow the
    /// last move.
    fn game<'a>(&self, bytes: &'a [u8]) -> IResult<&'a [u8], GameRecord, ()> {
        let (rest, (tournament, black, white, discs, _, moves)) =
            (le_u16, le_u16, le_u16, byte, byte, take(60_usize)).parse(bytes)?;
        let name = |list: &[String], index: u16| {
            list.get(usize::from(index)).cloned().unwrap_or_else(|| format!("no. {index}"))
        };
        let square = |&code: &u8| match (code % 10, code / 10) {
            (column @ 1..=8, row @ 1..=8) => format!("{}{row}", char::from(b'a' + column - 1)),
            _ => code.to_string(),
        };
        let played = &moves[..moves.iter().rposition(|&code| code != 0).map_or(0, |last| last + 1)];
        let lead = 2 * i16::from(discs) - 64;
        let outcome = Outcome::Margin(lead.into()).choose([Outcome::Loss, Outcome::Draw, Outcome::Win]);
        let recorded = |code| RecordedMove { is_verbatim: true, ..RecordedMove::new(square(code)) };
        let record = GameRecord {
            players: [black, white].map(|index| name(&self.players, index)),
            tags: vec![("Event".into(), name(&self.tournaments, tournament)), ("Date".into(), self.year.to_string())],
            moves: played.iter().map(recorded).collect(),
            result: Some(GameResult {
                outcome,
                lead: Some(lead.into()),
                termination: Termination::Normal,
                reason: String::new(),
            }),
            ..GameRecord::default()
        };
        Ok((rest, record))
    }
}

/// Reads the games. The file has no lines, so errors give a game's number in place of a line number.
pub fn games(input: Input, path: &Path) -> Result<impl Iterator<Item = Result<Draft, ReadError>> + use<>, String> {
    let (progress, mut source) = (Rc::clone(&input.progress), input.into_bytes());
    let mut next = move |length: usize| {
        let mut bytes = Vec::with_capacity(length);
        progress.bytes.update(|read| read + length as u64);
        source.by_ref().take(length as u64).read_to_end(&mut bytes).map(|_| bytes).map_err(|error| error.to_string())
    };
    let (_, header) = header(&next(HEADER_BYTES)?).map_err(|_| "it ends within WTHOR's header")?;
    match header {
        Header { games: 0, names: 1.., .. } => {
            return Err("it is one of WTHOR's lists of names; the games are in .wtb files".into());
        }
        Header { is_solitaire: true, .. } => {
            return Err("it holds WTHOR's solitaires, and only its games are read".into());
        }
        Header { size: 0 | 8, .. } => {}
        Header { size, .. } => return Err(format!("its board is {size}×{size}, and only 8×8 is played here")),
    }
    let base = Base { year: header.year, players: names(path, PLAYERS), tournaments: names(path, TOURNAMENTS) };
    let (listed, mut is_ended) = (header.games as usize, false);
    Ok((1..).map_while(move |line| {
        let bytes = (!is_ended).then(|| next(GAME_BYTES)).filter(|bytes| line <= listed || *bytes != Ok(Vec::new()))?;
        let cut_short = |_| format!("the file is cut short: its header lists {listed} games");
        let record = bytes.and_then(|bytes| base.game(&bytes).map(|(_, record)| record).map_err(cut_short));
        is_ended = record.is_err();
        let draft = |record: GameRecord| Draft { line, lines: vec![line; record.moves.len()], record, notes: vec![] };
        Some(record.map(draft).map_err(|cause| (line, cause)))
    }))
}
