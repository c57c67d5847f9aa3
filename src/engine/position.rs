//! A position of any game, with the moves that led to it. The engine, the referee and the tools all hold one.

use std::io;
use std::ops::{Deref, DerefMut};
use std::path::Path;

use super::any_game::AnyGame;
use super::event::{Emit, Event};
use super::options::Options;
use super::registry::GameId;
use super::session::catch_panic;
use crate::model::presentation::Scene;
use crate::model::{NotationError, Outcome, Player, Style};
use crate::records::append::RecordFile;
use crate::records::suite::Case;
use crate::records::{BoardSetup, DeadStones, FinalScore, GameRecord, RecordedMove, Syntax};
use crate::runtime::{Control, Stopped};

/// A count this small is finished even after a `stop`.
const PERFT_GRACE: u64 = 1000;

#[derive(Clone, Debug, Default)]
pub struct Opening {
    /// None stands for the start position, on `board`.
    pub start: Option<String>,
    pub board: BoardSetup,
    pub moves: String,
    pub style: Style,
}

impl Opening {
    pub fn of(case: &Case, style: Style) -> Self {
        Self { start: case.start.clone(), moves: case.moves.clone(), style, ..Self::default() }
    }
}

#[derive(Clone)]
pub struct Ply {
    pub player: Player,
    pub text: String,
    /// It is a forced move that some dialects and records leave out.
    pub is_implied: bool,
}

/// It dereferences to the game itself. Moves must go through the methods here, which keep the list of plies.
pub struct Position {
    pub game: GameId,
    plies: Vec<Ply>,
    state: Box<dyn AnyGame>,
}

impl Position {
    /// The position `text`, or the start position, with the seed, style and resources of `options`.
    pub fn new(game: GameId, text: Option<&str>, options: &Options) -> Result<Self, NotationError> {
        Ok(Self { game, plies: Vec::new(), state: (game.create)(text, BoardSetup::default(), options)? })
    }

    /// A two-player game after `opening`, as a referee sets it up. If the opening names no position, a game that deals
    /// at random deals from `seed`.
    pub fn after(game: GameId, opening: &Opening, seed: u64) -> Result<Self, NotationError> {
        if game.is_puzzle {
            return Err(NotationError::MissingResource(game.needs_two_players()));
        }
        let options = Options { seed, style: opening.style, ..Options::default() };
        let mut position =
            Self { game, plies: Vec::new(), state: (game.create)(opening.start.as_deref(), opening.board, &options)? };
        position.use_needed_style();
        position.play_list(&opening.moves)?;
        position.play_implied()?;
        Ok(position)
    }

    /// A two-player game at its usual start.
    pub fn usual(game: GameId) -> Result<Self, NotationError> {
        Self::after(game, &Opening::default(), 0)
    }

    pub fn plies(&self) -> &[Ply] {
        &self.plies
    }

    pub fn move_list(&self) -> String {
        self.plies.iter().map(|ply| ply.text.as_str()).collect::<Vec<_>>().join(" ")
    }

    /// The opening that leads here.
    pub fn opening(&self) -> Opening {
        Opening { start: self.start(), moves: self.move_list(), style: self.style(), ..Opening::default() }
    }

    /// The game so far, with no names and no result.
    pub fn record(&self) -> GameRecord {
        let moves = self.plies.iter().map(|ply| RecordedMove::new(&ply.text)).collect();
        GameRecord { start: self.start(), style: self.style(), moves, ..GameRecord::default() }
    }

    /// Plays exactly one move. An illegal one changes nothing.
    pub fn play(&mut self, word: &str) -> Result<(), NotationError> {
        let (player, is_implied) = (self.mover(), self.implied_move().is_some());
        let text = self.state.make(word)?;
        self.plies.push(Ply { player, text, is_implied });
        Ok(())
    }

    /// Plays the next move if it is an implied one.
    pub fn play_implied(&mut self) -> Result<(), NotationError> {
        self.implied_move().map_or(Ok(()), |word| self.play(&word))
    }

    /// Plays moves as people list them: some may be run together, and implied ones may be left out. After an error
    /// nothing has changed.
    pub fn play_list(&mut self, list: &str) -> Result<(), NotationError> {
        let kept = self.plies.len();
        let mut words = list.split_whitespace().flat_map(self.game.split_moves);
        let play = |word| match self.play(word) {
            Err(_) if self.implied_move().is_some() => self.play_implied().and_then(|()| self.play(word)),
            played => played,
        };
        words.try_for_each(play).inspect_err(|_| self.rewind(kept))
    }

    /// Takes back all but the first `kept` plies.
    pub fn rewind(&mut self, kept: usize) {
        if kept < self.plies.len() {
            self.state.unmake(self.plies.len() - kept);
            self.plies.truncate(kept);
        }
    }

    pub fn undo(&mut self, plies: usize) {
        self.rewind(self.plies.len().saturating_sub(plies));
    }

    /// The result if the game ends here. An unfinished game that cannot be counted is a draw.
    pub fn count(&self, dead: DeadStones) -> FinalScore {
        self.final_score(dead).unwrap_or(FinalScore::uncounted(Outcome::Draw))
    }

    pub fn seen_by(&self, viewer: Player) -> Scene {
        // A forced pass leaves nothing on the board, so the move before it is the one to mark.
        self.scene(viewer, self.plies.iter().rev().position(|ply| !ply.is_implied))
    }

    /// The legal moves as people write them, shortest first.
    pub fn familiar_moves(&self) -> Vec<String> {
        let mut moves: Vec<_> = self.legal_moves().iter().flat_map(|word| self.familiar(word)).collect();
        moves.sort_by(|one, other| (one.len(), one).cmp(&(other.len(), other)));
        moves
    }

    /// Perft, with an event for the count after each legal move. None if the count is stopped or fails.
    pub fn divide(&self, depth: usize, control: &Control, emit: Emit) -> Option<u64> {
        let (mut state, phase) = (self.duplicate(), control.phase());
        let count_all = || {
            let Some(depth) = depth.checked_sub(1) else { return Ok(1) };
            let mut meter = phase.meter();
            meter.set_grace(PERFT_GRACE);
            state.legal_moves().into_iter().try_fold(0, |total, mv| {
                let mut count = 1;
                if depth > 0 {
                    state.make(&mv).expect("a legal move");
                    count = state.perft(depth, &mut meter)?;
                    state.unmake(1);
                }
                emit(Event::PerftMove { mv, count });
                Ok::<_, Stopped>(total + count)
            })
        };
        self.check_resources()
            .and_then(|()| catch_panic(count_all))
            .map_err(|cause| emit(Event::Error(cause)))
            .ok()?
            .ok()
    }
}

impl Clone for Position {
    fn clone(&self) -> Self {
        Self { game: self.game, plies: self.plies.clone(), state: self.duplicate() }
    }
}

impl Deref for Position {
    type Target = dyn AnyGame;

    fn deref(&self) -> &Self::Target {
        &*self.state
    }
}

impl DerefMut for Position {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut *self.state
    }
}

impl GameId {
    /// The record of a game from a file. One that was read as a line of moves has no record yet, so this makes one.
    pub fn record_of(self, case: Case, style: Style, seed: u64) -> Result<GameRecord, NotationError> {
        if let Some(record) = case.record {
            return Ok(*record);
        }
        let opening = Opening::of(&case, case.style.unwrap_or(style));
        let mut record = Position::after(self, &opening, seed)?.record();
        record.read_as = Some(self.conventions().syntax).filter(|&syntax| syntax == Syntax::Lines);
        case.id.iter().chain(&case.remarks).for_each(|remark| record.add_remark(remark));
        Ok(record)
    }

    /// Opens a file for adding this game's records, whose players will have these `names`.
    pub fn record_file(self, path: &Path, names: &[&str]) -> io::Result<RecordFile> {
        let is_playable = |case: Case| {
            let mut styles = self.styles.iter().copied().chain([case.style.unwrap_or(Style::PLAIN)]);
            let opening = |style| Opening::of(&case, style);
            styles.any(|style| Position::after(self, &opening(style), 0).is_ok())
        };
        RecordFile::open(&self.source(path, Style::PLAIN, &[]), self.conventions().syntax, names, &is_playable)
    }
}
