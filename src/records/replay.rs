//! From a game in a file's spelling to a record and a case in the engine's.
//!
//! Only the main line is played. Variations stay as they were written, so that an illegal move in one loses nothing.

use super::suite::{Case, Entry};
use super::{GameRecord, RecordedMove};
use crate::model::{Notation, NotationError, Style};

/// The limits on one game. The longest possible game of chess has 17,697 plies.
pub const LONGEST_LINE: usize = 20_000;
pub const TOO_LONG: &str = "a line has more than 20,000 moves";
pub const MOST_MOVES: usize = 500_000;
pub const TOO_MANY: &str = "a game has more than 500,000 moves with its variations";
pub const DEEPEST: usize = 128;
pub const TOO_DEEP: &str = "variations are nested more than 128 deep";
pub const MOST_BYTES: usize = 1 << 24;
pub const TOO_LARGE: &str = "a game has more than 16 MiB of text";

/// A line number and a cause.
pub type ReadError = (usize, String);

/// A game whose syntax has been read, and whose moves are all verbatim.
#[derive(Debug, Default)]
pub struct Draft {
    /// The line of the file on which the game begins.
    pub line: usize,
    pub record: GameRecord,
    /// The line of the file on which each move of the main line stands.
    pub lines: Vec<usize>,
    /// Warnings for the user about how the game was read.
    pub notes: Vec<String>,
}

/// A draft's main line while the game's reader plays it, move by move.
pub struct Replay<G> {
    pub position: G,
    style: Style,
    case: Case,
    /// The main line, and the place in it of the move that is being read.
    moves: Vec<RecordedMove>,
    at: usize,
}

impl<G: Notation> Replay<G> {
    /// `position` is the start of `case`.
    pub fn new(position: G, style: Style, case: Case) -> Self {
        Self { position, style, case, moves: Vec::new(), at: 0 }
    }

    /// Begins at the position `start`, or else at the start position.
    pub fn at(start: Option<&str>) -> Result<Self, String> {
        let position = start.map_or_else(|| Ok(G::start(0)), |text| G::parse(text, Style::PLAIN));
        let case = Case { start: start.map(Into::into), ..Case::default() };
        Ok(Self::new(position.map_err(|error| error.to_string())?, Style::PLAIN, case))
    }

    pub fn with_note(mut self, note: Option<String>) -> Self {
        self.case.notes.extend(note);
        self
    }

    /// Spells the record's moves in this style, which an engine need not know.
    pub fn spelled_in(self, style: Style) -> Self {
        Self { style, ..self }
    }

    /// The move that is being read.
    pub fn mv(&self) -> &RecordedMove {
        &self.moves[self.at]
    }

    /// The move after that one, as the file spells it.
    pub fn next_text(&self) -> Option<&str> {
        self.moves.get(self.at + 1).map(|mv| mv.text.as_str())
    }

    pub fn mv_mut(&mut self) -> &mut RecordedMove {
        &mut self.moves[self.at]
    }

    /// Plays a move that no record holds, and returns its text.
    pub fn make(&mut self, mv: G::Move) -> String {
        let text = self.position.move_text(mv, self.style);
        self.case.moves.extend([&text, " "]);
        self.position.play(mv);
        text
    }

    /// Plays what the move that is being read stands for.
    pub fn play(&mut self, mv: G::Move) {
        (self.mv_mut().text, self.mv_mut().is_verbatim) = (self.make(mv), false);
    }

    /// Plays the forced move, if there is one, that the file has left out before the move that is being read.
    pub fn imply(&mut self) {
        if let Some(mv) = self.position.implied_move() {
            let text = self.make(mv);
            self.moves.insert(self.at, RecordedMove { is_implied: true, ..RecordedMove::new(text) });
            self.at += 1;
        }
    }

    /// Goes on from a position that no legal move leads to.
    pub fn jump_to(&mut self, position: G) {
        self.mv_mut().position = Some(position.setup_text(self.style));
        (self.case.start, self.case.moves) = (self.mv().position.clone(), String::new());
        self.position = position;
    }

    pub fn into_case(self) -> Case {
        self.case
    }
}

/// Replays a draft, with one call of `read` for each move of its main line. The entry holds the final position and the
/// record, or else the first fault.
pub fn entry<G: Notation>(
    draft: Result<Draft, ReadError>,
    start: impl FnOnce(&GameRecord) -> Result<Replay<G>, String>,
    mut read: impl FnMut(&mut Replay<G>) -> Result<(), NotationError>,
) -> Entry {
    let replayed = || {
        let Draft { line, mut record, lines, notes } = draft?;
        let mut replay = start(&record).map_err(|cause| (line, cause))?;
        (record.start, record.style) = (replay.case.start.clone(), replay.style);
        replay.case.moves.reserve(5 * lines.len());
        replay.case.notes.extend(notes);
        replay.moves = record.moves;
        for line in lines {
            read(&mut replay).map_err(|error| (line, error.to_string()))?;
            replay.at += 1;
        }
        record.moves = replay.moves;
        Ok((line, Ok(Case { record: Some(Box::new(record)), ..replay.case })))
    };
    replayed().unwrap_or_else(|(line, cause)| (line, Err(cause)))
}
