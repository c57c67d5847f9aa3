//! The games and dialects that a program has. It links no others.

use std::process::ExitCode;

use super::Failure;
use super::learn::{self, ImitateArgs};
use super::precompute::PrecomputeArgs;
use crate::engine::{Entry, GameId, Learnable, Playable};
use crate::model::{Planar, Precomputed, Puzzle};
use crate::protocol::{self, Protocol};
use crate::records::suite::Reader;
use crate::trace::{self, DrawPuzzle};

type Imitate = fn(ImitateArgs, GameId) -> Result<ExitCode, Failure>;
type Precompute = fn(PrecomputeArgs) -> Result<(), Failure>;

/// The tools that are compiled anew for each game. The others go through the engine.
pub struct Tools {
    pub trace_puzzle: Option<DrawPuzzle>,
    pub learn: Option<learn::Tools>,
    pub imitate: Option<Imitate>,
    pub precompute: Option<Precompute>,
    /// The subcommand for which this is the default game.
    pub showcase: Option<&'static str>,
}

pub struct Program {
    entries: Vec<Entry>,
    /// One for each entry.
    tools: Vec<Tools>,
    pub protocols: Vec<Protocol>,
}

impl Program {
    pub fn new() -> Self {
        Self { entries: Vec::new(), tools: Vec::new(), protocols: protocol::FOR_ANY_GAME.into() }
    }

    /// The first game is the default one.
    fn add(mut self, entry: Entry, trace_puzzle: Option<DrawPuzzle>) -> Self {
        self.entries.push(entry);
        self.tools.push(Tools { trace_puzzle, learn: None, imitate: None, precompute: None, showcase: None });
        self
    }

    pub fn game<G: Playable>(self) -> Self {
        self.add(Entry::two_player::<G>(), None)
    }

    pub fn learned_game<G: Learnable>(self) -> Self {
        self.game::<G>().amend(|tools| tools.learn = Some(learn::Tools::of::<G>()))
    }

    pub fn game_with_policy<G: Playable + Planar>(self) -> Self {
        self.game::<G>().amend(|tools| tools.imitate = Some(ImitateArgs::run::<G>)).shown_by("imitate")
    }

    pub fn puzzle<B: Puzzle>(self, read: Reader) -> Self {
        self.add(Entry::puzzle::<B>(read), Some(trace::puzzle::draw::<B>))
    }

    /// `G` is the last game.
    pub fn precomputing<G: Precomputed>(self) -> Self {
        self.amend(|tools| tools.precompute = Some(PrecomputeArgs::run::<G>))
    }

    /// Makes the last game the default one of a subcommand.
    pub fn shown_by(self, subcommand: &'static str) -> Self {
        self.amend(|tools| tools.showcase = Some(subcommand))
    }

    /// Adds a dialect that exists for the last game.
    pub fn speaking(mut self, protocol: Protocol) -> Self {
        self.protocols.push(Protocol { game: self.entries.last().map(|entry| entry.name), ..protocol });
        self
    }

    fn amend(mut self, change: impl FnOnce(&mut Tools)) -> Self {
        if let Some(tools) = self.tools.last_mut() {
            change(tools);
        }
        self
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.entries.iter().map(|entry| entry.name)
    }

    pub fn default_game(&'static self) -> GameId {
        GameId::first_of(&self.entries)
    }

    pub fn default_game_of(&'static self, subcommand: &str) -> GameId {
        let first = self.default_game();
        first.all().find(|&game| self.tools(game).showcase == Some(subcommand)).unwrap_or(first)
    }

    pub fn tools(&self, game: GameId) -> &Tools {
        &self.tools[game.index]
    }

    pub fn learned_games(&'static self) -> Vec<&'static str> {
        self.default_game().all().filter(|&game| self.tools(game).learn.is_some()).map(|game| game.name).collect()
    }
}
