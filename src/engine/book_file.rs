//! Makes opening books from files: the one that `BookFile` names, and the built-in ones of people's games.

use std::error::Error;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use super::book::{self, Book};
use super::position::{Opening, Position};
use super::registry::GameId;
use super::session::UsersBook;
use crate::model::Style;
use crate::model::notation::quote;
use crate::records::GameRecord;

/// A file of records gives the first so many plies of each line.
const FILE_PLIES: usize = 60;
const PEOPLES_PLIES: usize = 12;
/// A file that begins with this many unreadable games is not read further.
const MOST_BAD_AT_START: usize = 1000;
/// A built-in book keeps a position that arose in this many games, and in one of every so many.
const COMMON_POSITION: (u32, u32) = (6, 1000);
/// There it keeps a move that was played in this many games, and in one of every so many.
const COMMON_MOVE: (u32, u32) = (2, 10_000);
/// Counted entries are first merged when there are this many.
const FIRST_MERGE: usize = 1 << 16;

/// Counts the moves of the games in some files.
pub struct Tally {
    game: GameId,
    plies: usize,
    is_wanted: Box<dyn Fn(&GameRecord) -> bool>,
    book: Book,
    pub counted: u32,
    /// This many games could be read, but were not wanted.
    pub skipped: u32,
}

impl Tally {
    fn new(game: GameId, plies: usize, is_wanted: Box<dyn Fn(&GameRecord) -> bool>) -> Self {
        Self { game, plies, is_wanted, book: Book::default(), counted: 0, skipped: 0 }
    }

    /// Counts only the games between people that begin at the start position. None if the game has no such book.
    pub fn of_people(game: GameId) -> Option<Self> {
        let has_program = game.conventions().peoples_book?.has_program;
        let usual = Position::usual(game).ok()?;
        let is_usual = move |record: &GameRecord| {
            let opening = Opening { start: record.start.clone(), ..Default::default() };
            record.start.is_none() || Position::after(game, &opening, 0).is_ok_and(|start| start.text() == usual.text())
        };
        Some(Self::new(game, PEOPLES_PLIES, Box::new(move |record| is_usual(record) && !has_program(record))))
    }

    /// Counts a file. If only some of its games cannot be read, this returns a sentence about those.
    pub fn add(&mut self, path: &Path, style: Style) -> Result<Option<String>, String> {
        let (source, mut first_fault, mut good, mut bad) = (self.game.source(path, style, &[]), None, 0, 0);
        let prefix = format!("{}: ", source.name());
        let games = source.games().map_err(|cause| cause.strip_prefix(&prefix).unwrap_or(&cause).to_owned())?;
        for (line, case) in games {
            match case.and_then(|case| self.game.record_of(case, style, 0).map_err(|error| error.to_string())) {
                Ok(record) => self.count(&record).map(|()| good += 1)?,
                Err(cause) => {
                    first_fault.get_or_insert_with(|| format!("line {line}: {cause}"));
                    bad += 1;
                }
            }
            if good == 0 && bad == MOST_BAD_AT_START {
                break;
            }
        }
        match first_fault {
            Some(fault) if good == 0 => Err(format!("it holds no game of {} that can be read; {fault}", self.game)),
            fault => Ok(fault.map(|fault| format!("{bad} of its {} games cannot be read; {fault}", good + bad))),
        }
    }

    fn count(&mut self, record: &GameRecord) -> Result<(), &'static str> {
        if !(self.is_wanted)(record) {
            self.skipped += 1;
            return Ok(());
        }
        // Most early moves are repeats, so merging them often frees the room that is needed.
        if self.book.entries.capacity() - self.book.entries.len() < self.plies {
            self.book.merge();
            let entries = &mut self.book.entries;
            if entries.len() > book::MOST_ENTRIES {
                return Err(book::TOO_LARGE);
            }
            entries.try_reserve_exact(FIRST_MERGE.max(entries.len() / 2)).map_err(|_| book::NO_MEMORY)?;
        }
        (self.game.count_book_moves)(record, self.plies, &mut self.book);
        self.counted += 1;
        Ok(())
    }

    fn into_book(mut self) -> Book {
        self.book.merge();
        self.book.entries.shrink_to_fit();
        self.book
    }

    /// The book without its rare positions and moves.
    pub fn into_common_moves(self) -> Book {
        let [position_games, move_games] =
            [COMMON_POSITION, COMMON_MOVE].map(|(least, one_in)| least.max(self.counted / one_in));
        let book = self.into_book();
        let common = book.positions().filter(|all| all.iter().map(|entry| entry.weight).sum::<u32>() >= position_games);
        Book { entries: common.flatten().filter(|entry| entry.weight >= move_games).copied().collect() }
    }
}

/// Reads the whole book into memory, so that no search waits for the file.
pub fn load(game: GameId, path: &Path, style: Style) -> Result<UsersBook, String> {
    // An option's error may cut a long path short, so the cause names the file too.
    let name = quote(&path.file_name().unwrap_or(path.as_os_str()).to_string_lossy());
    let (book, fault) = read(game, path, style).map_err(|cause| format!("the book {name} is not used: {cause}"))?;
    Ok(UsersBook { game: game.name, book, fault: fault.map(|fault| format!("the book {name} is used, but {fault}")) })
}

fn read(game: GameId, path: &Path, style: Style) -> Result<(Book, Option<String>), Box<dyn Error>> {
    if game.is_puzzle {
        return Err(game.needs_two_players().into());
    }
    // Opening a pipe or reading a terminal could block for ever.
    let length = Some(path.metadata()?).filter(|about| about.is_file()).ok_or("it is not an ordinary file")?.len();
    let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
    let head = file.fill_buf()?;
    let (book, fault) = if Book::is_ours(head) {
        let mut bytes = Vec::new();
        file.take(book::MOST_ENTRIES as u64).read_to_end(&mut bytes)?;
        (Book::from_bytes(&bytes, game.name)?, None)
    } else if game.conventions().reads_polyglot && is_binary(head) {
        (Book::from_polyglot(file, length)?, None)
    } else {
        let mut tally = Tally::new(game, FILE_PLIES, Box::new(|_| true));
        // A file that is called `-` must not be taken for the standard input.
        let fault = tally.add(&std::path::absolute(path)?, style)?;
        (tally.into_book(), fault)
    };
    if book.entries.is_empty() { Err("it holds no move to play".into()) } else { Ok((book, fault)) }
}

/// In a Polyglot book a quarter of the bytes or more are usually control characters, but a text may have a stray one.
fn is_binary(head: &[u8]) -> bool {
    let controls = head.iter().filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()).count();
    encoding_rs::Encoding::for_bom(head).is_none() && 16 * controls > head.len()
}
