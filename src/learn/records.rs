//! The self-play file. `docs/training.md` gives its layout.
//!
//! Every game is a frame of its own, with a mark and a checksum. So files can be appended to after
//! a kill, or joined with `cat`, and damage costs only the games that it touches.

use std::fs::{File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::Path;

use nom::bytes::complete::{tag, take};
use nom::combinator::all_consuming;
use nom::multi::{length_count, length_data, many0};
use nom::number::complete::{le_i16, le_u16, le_u32, u8 as byte};
use nom::{IResult, Parser};
use thiserror::Error;

use crate::model::notation::quote;
use crate::model::{Outcome, Score};

const FILE_MARK: &[u8] = b"SECATPLY";
const GAME_MARK: &[u8] = b"\xf5G";
const VERSION: u32 = 1;
const NAME_BYTES: usize = 16;
const HEADER_BYTES: usize = FILE_MARK.len() + 4 + NAME_BYTES;

/// Keeps a frame's length within 16 bits.
pub const LONGEST_GAME: usize = 1000;

#[derive(Debug, Error)]
pub enum RecordError {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("it is not a Secateur self-play file")]
    Foreign,
    #[error("it has format version {0}, and this release reads up to {VERSION}")]
    Version(u32),
    #[error("it holds games of {}, not of {expected}", quote(.found))]
    WrongGame { found: String, expected: &'static str },
}

/// One game from the start position. Moves are kept as their codes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// For the player who moved first.
    pub outcome: Outcome,
    /// Moves that carry no score.
    pub opening: Vec<u16>,
    /// Each later move, with the search's score for its mover.
    pub moves: Vec<(u16, Score)>,
}

impl Record {
    fn to_frame(&self) -> Vec<u8> {
        let (kind, margin) = match self.outcome {
            Outcome::Margin(margin) => (3, margin as i16),
            decided => (decided.choose([0, 1, 2]), 0),
        };
        let mut body = vec![kind];
        body.extend(margin.to_le_bytes());
        body.extend((self.opening.len() as u16).to_le_bytes());
        body.extend(self.opening.iter().flat_map(|code| code.to_le_bytes()));
        body.extend(self.moves.iter().flat_map(|&(code, score)| [code, score.0 as u16]).flat_map(u16::to_le_bytes));
        [GAME_MARK, &(body.len() as u16).to_le_bytes(), &body, &crc32fast::hash(&body).to_le_bytes()].concat()
    }

    fn from_frame(bytes: &[u8]) -> Option<(&[u8], Self)> {
        let frame: IResult<_, _, ()> = (tag(GAME_MARK), length_data(le_u16), le_u32).parse(bytes);
        let (rest, (_, body, _)) = frame.ok().filter(|(_, (_, body, checksum))| crc32fast::hash(body) == *checksum)?;
        let scored = (le_u16, le_i16.map(|score| Score(score.into())));
        let fields: IResult<_, _, ()> =
            all_consuming((byte, le_i16, length_count(le_u16, le_u16), many0(scored))).parse(body);
        let (_, (kind, margin, opening, moves)) = fields.ok()?;
        let outcome =
            *[Outcome::Loss, Outcome::Draw, Outcome::Win, Outcome::Margin(margin.into())].get(usize::from(kind))?;
        Some((rest, Self { outcome, opening, moves }))
    }
}

fn header(game: &str) -> Vec<u8> {
    [FILE_MARK, &VERSION.to_le_bytes(), format!("{game:\0<NAME_BYTES$}").as_bytes()].concat()
}

fn skip_header<'a>(bytes: &'a [u8], game: &'static str) -> Result<&'a [u8], RecordError> {
    let fields: IResult<_, _, ()> = (tag(FILE_MARK), le_u32, take(NAME_BYTES)).parse(bytes);
    let (rest, (_, version, name)) = fields.map_err(|_| RecordError::Foreign)?;
    let found = String::from_utf8_lossy(name).trim_end_matches('\0').to_owned();
    if version != VERSION {
        Err(RecordError::Version(version))
    } else if found != game {
        Err(RecordError::WrongGame { found, expected: game })
    } else {
        Ok(rest)
    }
}

/// Visits every whole game of a file's contents. Returns the bytes skipped as torn or damaged.
pub fn read(bytes: &[u8], game: &'static str, mut visit: impl FnMut(Record)) -> Result<usize, RecordError> {
    let mut rest = skip_header(bytes, game)?;
    let mut skipped = 0;
    while !rest.is_empty() {
        if let Some((after, record)) = Record::from_frame(rest) {
            visit(record);
            rest = after;
        } else if rest.starts_with(FILE_MARK) && rest.len() >= HEADER_BYTES {
            rest = skip_header(rest, game)?;
        } else {
            skipped += 1;
            rest = &rest[1..];
        }
    }
    Ok(skipped)
}

pub struct RecordWriter {
    file: File,
    /// What the file held when it was opened: whole games, and bytes that are part of none.
    pub earlier_games: u64,
    pub torn_bytes: usize,
}

impl RecordWriter {
    /// Creates the file, or opens it for more games of the same kind. Nothing in it is changed.
    pub fn append(path: &Path, game: &'static str) -> Result<Self, RecordError> {
        let mut file = OpenOptions::new().read(true).append(true).create(true).open(path)?;
        let (mut bytes, length) = (Vec::new(), file.metadata()?.len());
        (&mut file).take(length).read_to_end(&mut bytes)?;
        if bytes.is_empty() {
            bytes = header(game);
            file.write_all(&bytes)?;
        }
        let mut earlier_games = 0;
        let torn_bytes = read(&bytes, game, |_| earlier_games += 1)?;
        Ok(Self { file, earlier_games, torn_bytes })
    }

    /// One unbuffered write, so that a kill loses no finished game.
    pub fn write(&mut self, record: &Record) -> io::Result<()> {
        self.file.write_all(&record.to_frame())
    }
}
