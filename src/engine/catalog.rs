//! The list of games: the one place where games and searches meet.

use std::fmt;
use std::str::FromStr;

use super::AnyGame;
use super::one_player::OnePlayer;
use super::options::Options;
use super::two_player::TwoPlayer;
use crate::games::anagram::Anagram;
use crate::games::chess::Chess;
use crate::games::connect4::ConnectFour;
use crate::games::cresus::Cresus;
use crate::games::draughts::Draughts;
use crate::games::go::Go;
use crate::games::lightup::LightUp;
use crate::games::maze::Maze;
use crate::games::nim::Nim;
use crate::games::othello::Othello;
use crate::games::tictactoe::TicTacToe;
use crate::games::tree::Tree;
use crate::model::notation::quote;
use crate::model::{Board, Features, Notation, Playout, Refereed, Tactics};
use crate::network::Evaluated;
use crate::records::Recorded;

/// All that a two-player game must provide to have every algorithm and the protocol.
pub trait Playable: Notation + Tactics + Playout + Evaluated + Recorded + Refereed {}

impl<G: Notation + Tactics + Playout + Evaluated + Recorded + Refereed> Playable for G {}

/// A game that `selfplay` and `train` also take.
pub trait Learnable: Playable + Features {}

impl<G: Playable + Features> Learnable for G {}

/// Generic work to do on a game that is chosen at run time.
pub trait Visitor {
    type Output;

    fn visit<G: Playable>(self) -> Self::Output;
}

pub trait LearnableVisitor {
    type Output;

    fn visit<G: Learnable>(self) -> Self::Output;
}

macro_rules! catalog {
    (learned: $($learned:ident),+; written: $($written:ident),+; puzzles: $($puzzle:ident),+;) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum GameId {
            $($learned,)+
            $($written,)+
            $($puzzle,)+
        }

        impl GameId {
            pub const ALL: &[Self] = &[$(Self::$learned,)+ $(Self::$written,)+ $(Self::$puzzle,)+];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$learned => $learned::NAME,)+
                    $(Self::$written => $written::NAME,)+
                    $(Self::$puzzle => $puzzle::NAME,)+
                }
            }

            pub fn is_puzzle(self) -> bool {
                matches!(self, $(Self::$puzzle)|+)
            }
        }

        pub fn visit<V: Visitor>(game: GameId, visitor: V) -> Result<V::Output, String> {
            match game {
                $(GameId::$learned => Ok(visitor.visit::<$learned>()),)+
                $(GameId::$written => Ok(visitor.visit::<$written>()),)+
                _ => Err(format!("{game} is a puzzle, and this needs a game of two players")),
            }
        }

        /// The game that `options` name, at its start position.
        pub fn create(options: &Options) -> Box<dyn AnyGame> {
            match options.game {
                $(GameId::$learned => Box::new(TwoPlayer::<$learned>::new(options)),)+
                $(GameId::$written => Box::new(TwoPlayer::<$written>::new(options)),)+
                $(GameId::$puzzle => Box::new(OnePlayer::<$puzzle>::new(options)),)+
            }
        }

        pub fn visit_learnable<V: LearnableVisitor>(game: GameId, visitor: V) -> Result<V::Output, String> {
            match game {
                $(GameId::$learned => Ok(visitor.visit::<$learned>()),)+
                _ => Err(format!("{game} has no learned evaluation; these do: {}", [$($learned::NAME),+].join(", "))),
            }
        }
    };
}

// Two-player games, by where their evaluation comes from.
catalog! {
    learned: Chess, Othello, Draughts;
    written: ConnectFour, Go, TicTacToe, Nim, Cresus, Tree;
    puzzles: Maze, LightUp, Anagram;
}

impl GameId {
    pub const DEFAULT: Self = Self::Chess;
}

impl fmt::Display for GameId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl FromStr for GameId {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        choose("game", name, Self::ALL.iter().map(|&game| (game.name(), game)))
    }
}

/// The value listed under `name` in any letter case, or an error that lists the choices.
pub fn choose<T>(what: &str, name: &str, choices: impl IntoIterator<Item = (&'static str, T)>) -> Result<T, String> {
    let mut names = Vec::new();
    for (choice, value) in choices {
        if choice.eq_ignore_ascii_case(name) {
            return Ok(value);
        }
        names.push(choice);
    }
    Err(format!("unknown {what} {}; choose from {}", quote(name), names.join(", ")))
}
