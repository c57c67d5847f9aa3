//! The self-play file. `docs/formats.md` gives its layout.
//!
//! Every game is a frame of its own, with a mark and a checksum. So files can be appended to after
//! a kill, or joined with `cat`, and damage costs only the games that it touches.

use std::fs::{File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::Path;

use nom::bytes::complete::{tag, take};
use nom::multi::{length_count, length_data};
use nom::number::complete::{le_i16, le_u16, le_u32, u8 as byte};
use nom::{IResult, Parser};
use thiserror::Error;

use crate::model::notation::quote;
use crate::model::{Notation, Outcome, Score};
use crate::runtime::output;

const FILE_MARK: &[u8] = b"SECATPLY";
const GAME_MARK: &[u8] = b"\xf5G";
const VERSION: u32 = 1;
const NAME_BYTES: usize = 16;
const LARGEST_FRAME: usize = GAME_MARK.len() + 2 + u16::MAX as usize + 4;
/// A chunk of this size holds about a hundred games.
const CHUNK_BYTES: usize = 1 << 16;

/// This limit on a game's plies keeps a frame's length within 16 bits.
pub const LONGEST_GAME: usize = 1000;

#[derive(Debug, Error)]
pub enum FileError {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("it is not a Secateur self-play file")]
    Foreign,
    #[error("it has format version {0}, and this release reads up to {VERSION}")]
    Version(u32),
    #[error("it holds games of {}, not of {expected}", quote(.found))]
    WrongGame { found: String, expected: &'static str },
}

/// A game as the body of a frame.
pub trait Body: Sized {
    /// The result must be shorter than 64 KiB.
    fn to_body(&self) -> Vec<u8>;

    fn from_body(body: &[u8]) -> Option<Self>;

    /// The number of positions to learn from.
    fn positions(&self) -> usize;
}

/// One game from the start position. Moves are kept as their codes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScoredGame {
    /// The result for the first player. In a game that has no margins, a margin is the score at which play was cut
    /// short.
    pub outcome: Outcome,
    /// Moves that carry no score.
    pub opening: Vec<u16>,
    /// Each later move, with the search's score for its mover.
    pub moves: Vec<(u16, Score)>,
}

impl ScoredGame {
    /// The position in which the scored moves begin, unless the opening is illegal.
    pub fn start<G: Notation>(&self) -> Option<G> {
        self.opening.iter().try_fold(G::start(0), |position, &code| Some(position.after(position.decode(code)?)))
    }
}

impl Body for ScoredGame {
    fn positions(&self) -> usize {
        self.moves.len()
    }

    fn to_body(&self) -> Vec<u8> {
        let (kind, margin) = match self.outcome {
            Outcome::Margin(margin) => (3, margin as i16),
            decided => (decided.choose([0, 1, 2]), 0),
        };
        let mut body = vec![kind];
        body.extend(margin.to_le_bytes());
        body.extend((self.opening.len() as u16).to_le_bytes());
        body.extend(self.opening.iter().flat_map(|code| code.to_le_bytes()));
        body.extend(self.moves.iter().flat_map(|&(code, score)| [code, score.0 as u16]).flat_map(u16::to_le_bytes));
        body
    }

    fn from_body(body: &[u8]) -> Option<Self> {
        let fields: IResult<_, _, ()> = (byte, le_i16, length_count(le_u16, le_u16)).parse(body);
        let (rest, (kind, margin, opening)) = fields.ok()?;
        let (scored, []) = rest.as_chunks::<4>() else { return None };
        let scored_move =
            |&[a, b, c, d]: &[u8; 4]| (u16::from_le_bytes([a, b]), Score(i16::from_le_bytes([c, d]).into()));
        let outcome =
            *[Outcome::Loss, Outcome::Draw, Outcome::Win, Outcome::Margin(margin.into())].get(usize::from(kind))?;
        Some(Self { outcome, opening, moves: scored.iter().map(scored_move).collect() })
    }
}

fn to_frame(body: &[u8]) -> Vec<u8> {
    [GAME_MARK, &(body.len() as u16).to_le_bytes(), body, &crc32fast::hash(body).to_le_bytes()].concat()
}

/// If `bytes` start with an intact frame, returns the bytes after the frame, and the frame's body.
fn frame(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let fields: IResult<_, _, ()> = (tag(GAME_MARK), length_data(le_u16), le_u32).parse(bytes);
    let (rest, (_, body, checksum)) = fields.ok()?;
    (crc32fast::hash(body) == checksum).then_some((rest, body))
}

fn header(game: &str) -> Vec<u8> {
    [FILE_MARK, &VERSION.to_le_bytes(), format!("{game:\0<NAME_BYTES$}").as_bytes()].concat()
}

/// Whether a file starts with the header of this game's self-play files.
pub fn is_of(path: &Path, game: &str) -> bool {
    let (header, mut start) = (header(game), Vec::new());
    File::open(path).and_then(|file| file.take(header.len() as u64).read_to_end(&mut start)).is_ok() && start == header
}

/// Reads the games of a chunk. An item is `None` if its checksum is right but its fields are invalid.
pub fn games_in<B: Body>(mut chunk: &[u8]) -> impl Iterator<Item = Option<B>> {
    std::iter::from_fn(move || {
        let (rest, body) = (0..chunk.len()).find_map(|skipped| frame(&chunk[skipped..]))?;
        chunk = rest;
        Some(B::from_body(body))
    })
}

/// Cuts a file of any size into chunks that end between games, and checks its headers.
pub struct Reader<R> {
    input: R,
    game: &'static str,
    header: Vec<u8>,
    has_header: bool,
    buffer: Vec<u8>,
    /// Bytes so far that are part of no game and of no whole header.
    pub torn_bytes: usize,
}

impl<R: Read> Reader<R> {
    pub fn new(input: R, game: &'static str) -> Self {
        Self { input, game, header: header(game), has_header: false, buffer: Vec::new(), torn_bytes: 0 }
    }

    /// No byte is dropped, so a chunk's offset in the input is the total length of the chunks before it.
    pub fn next_chunk(&mut self) -> Result<Option<Vec<u8>>, FileError> {
        let wanted = CHUNK_BYTES + LARGEST_FRAME - self.buffer.len();
        (&mut self.input).take(wanted as u64).read_to_end(&mut self.buffer)?;
        let mut at = 0;
        while at < self.buffer.len().min(CHUNK_BYTES) {
            let rest = &self.buffer[at..];
            if let Some((after, _)) = frame(rest).filter(|_| self.has_header) {
                at = self.buffer.len() - after.len();
            } else if rest.starts_with(&self.header) {
                (at, self.has_header) = (at + self.header.len(), true);
            } else {
                let torn = self.damage(rest)?;
                (at, self.torn_bytes) = (at + torn, self.torn_bytes + torn);
            }
        }
        let rest = self.buffer.split_off(at);
        Ok(Some(std::mem::replace(&mut self.buffer, rest)).filter(|chunk| !chunk.is_empty()))
    }

    /// Returns how many bytes to skip, given `bytes` that start with neither a game nor this game's header.
    fn damage(&self, bytes: &[u8]) -> Result<usize, FileError> {
        let shared = bytes.iter().zip(&self.header).take_while(|(found, expected)| found == expected).count();
        // A header that was cut short ends its file, which `cat` may have put before another. After a
        // crash, what was not written may read as zeros.
        let is_blank = || bytes[shared..].iter().take(2 * NAME_BYTES).all(|&byte| byte == 0);
        if shared > 0 && (bytes.get(shared) == Some(&FILE_MARK[0]) || is_blank()) {
            return Ok(shared);
        }
        let fields: IResult<_, _, ()> = (tag(FILE_MARK), le_u32, take(NAME_BYTES)).parse(bytes);
        match fields {
            Ok((_, (_, VERSION, name))) => {
                let found = String::from_utf8_lossy(name).trim_end_matches('\0').to_owned();
                Err(FileError::WrongGame { found, expected: self.game })
            }
            Ok((_, (_, version, _))) => Err(FileError::Version(version)),
            Err(_) if self.has_header => Ok(1),
            Err(_) => Err(FileError::Foreign),
        }
    }
}

pub struct Writer {
    file: File,
    /// Bytes that the file held when it was opened, and that are part of no game.
    pub torn_bytes: usize,
}

impl Writer {
    /// Creates the file, or opens it for appending and passes each game that it already holds to `visit`.
    pub fn append<B: Body>(path: &Path, game: &'static str, mut visit: impl FnMut(B)) -> Result<Self, FileError> {
        let mut file = OpenOptions::new().append(true).create(true).open(path)?;
        let earlier: Box<dyn Read> =
            if output::is_stream(path) { Box::new(io::empty()) } else { Box::new(File::open(path)?) };
        let mut reader = Reader::new(earlier, game);
        while let Some(chunk) = reader.next_chunk()? {
            games_in(&chunk).flatten().for_each(&mut visit);
        }
        if !reader.has_header {
            file.write_all(&reader.header)?;
        }
        Ok(Self { file, torn_bytes: reader.torn_bytes })
    }

    /// The game is written in one unbuffered call, so that a kill loses no finished game.
    pub fn write(&mut self, game: &impl Body) -> io::Result<()> {
        self.file.write_all(&to_frame(&game.to_body()))
    }
}
