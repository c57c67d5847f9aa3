//! Games with their types erased, so that a program can list any that it likes.

use std::ops::Deref;
use std::path::Path;
use std::{fmt, io};

use super::any_game::AnyGame;
use super::board::{self, Board, Opening};
use super::one_player::OnePlayer;
use super::options::Options;
use super::playable::{Playable, Solvable};
use super::two_player::TwoPlayer;
use crate::model::equipment::{Flag, GameOption};
use crate::model::notation::choose;
use crate::model::{Depth, NotationError, Style};
use crate::records::append::RecordFile;
use crate::records::input::Input;
use crate::records::suite::{Case, Entries, Source};

type SetUp = fn(&Opening, Option<usize>, u64) -> Result<Box<dyn Board>, NotationError>;

/// Making one is what compiles the searches for its game.
pub struct Entry {
    pub name: &'static str,
    pub styles: &'static [Style],
    pub options: &'static [GameOption],
    pub flags: &'static [Flag],
    pub is_solvable: bool,
    pub comparison: (Depth, u16),
    /// The game at its start position.
    pub create: fn(&Options) -> Box<dyn AnyGame>,
    read: fn(Input, &Source) -> Result<Entries, String>,
    set_up: Option<SetUp>,
}

impl Entry {
    pub const fn two_player<G: Playable>() -> Self {
        Self {
            name: G::NAME,
            styles: G::STYLES,
            options: G::OPTIONS,
            flags: G::FLAGS,
            is_solvable: G::IS_SOLVABLE,
            comparison: G::COMPARISON,
            create: |options| Box::new(TwoPlayer::<G>::new(options)),
            read: G::read,
            set_up: Some(board::set_up::<G>),
        }
    }

    pub const fn puzzle<B: Solvable>() -> Self {
        Self {
            name: B::NAME,
            styles: &[],
            options: B::OPTIONS,
            flags: B::FLAGS,
            is_solvable: true,
            comparison: (5, 4),
            create: |options| Box::new(OnePlayer::<B>::new(options)),
            read: B::read,
            set_up: None,
        }
    }

    pub fn is_puzzle(&self) -> bool {
        self.set_up.is_none()
    }

    /// Why a tool for two players refuses a puzzle.
    pub fn needs_two_players(&self) -> String {
        format!("{} is a puzzle, and this needs a game of two players", self.name)
    }

    /// A referee's board after `opening`. Where that gives no position, `size` and `seed` choose the start.
    pub fn board(&self, opening: &Opening, size: Option<usize>, seed: u64) -> Result<Box<dyn Board>, NotationError> {
        self.set_up.ok_or_else(|| NotationError::Unequipped(self.needs_two_players()))?(opening, size, seed)
    }

    /// A file of this game's positions.
    pub fn source<'a>(&self, path: &'a Path, style: Style, flags: &'a [(&'static str, String)]) -> Source<'a> {
        Source { path, style, flags, read: self.read }
    }

    /// Opens a file for adding this game's records, whose players will have these `names`.
    pub fn record_file(&self, path: &Path, names: &[&str]) -> io::Result<RecordFile> {
        let syntax = self.board(&Opening::default(), None, 0).map_err(io::Error::other)?.traits().syntax;
        let is_playable = |case: Case| {
            let opening = Opening { start: case.start, moves: case.moves, style: case.style.unwrap_or(Style::PLAIN) };
            let styles = self.styles.iter().copied().chain([opening.style]);
            styles
                .map(|style| Opening { style, ..opening.clone() })
                .any(|opening| self.board(&opening, None, 0).is_ok())
        };
        RecordFile::open(&self.source(path, Style::PLAIN, &[]), syntax, names, &is_playable)
    }

    /// The style that these options select, the last of them counting.
    pub fn style_of(&self, options: &[(String, String)]) -> Option<Style> {
        let is_selected = |style: &&Style| {
            let given = options.iter().rfind(|(name, _)| name.eq_ignore_ascii_case(style.option));
            given.is_some_and(|(_, value)| value.eq_ignore_ascii_case(style.value))
        };
        self.styles.iter().find(is_selected).copied()
    }
}

/// One of a program's games. It knows the others, as the `Game` option can switch to them.
#[derive(Clone, Copy)]
pub struct GameId {
    games: &'static [Entry],
    pub index: usize,
}

impl GameId {
    /// The default game. There must be one.
    pub fn first_of(games: &'static [Entry]) -> Self {
        Self { games, index: 0 }
    }

    pub fn all(self) -> impl Iterator<Item = Self> + Clone {
        (0..self.games.len()).map(move |index| Self { index, ..self })
    }

    pub fn default_game(self) -> Self {
        Self::first_of(self.games)
    }

    /// Any game of the same program.
    pub fn find(self, name: &str) -> Result<Self, String> {
        choose("game", name, self.all().map(|game| (game.name, game)))
    }
}

impl Deref for GameId {
    type Target = Entry;

    fn deref(&self) -> &Entry {
        &self.games[self.index]
    }
}

impl fmt::Display for GameId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name)
    }
}

impl fmt::Debug for GameId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name)
    }
}
