//! The games that Cute Chess hosts through `UCI_Variant`, as chess with nothing but pawn drops.

use super::catalog::GameId;
use crate::model::Pockets;

#[derive(Clone, Copy, Debug)]
pub struct Variant {
    pub game: GameId,
    pub pockets: Pockets,
}

impl Variant {
    pub const ALL: [(&str, Option<Self>); 5] = [
        ("chess", None),
        ("cfour", Self::of(GameId::ConnectFour, "7/7/7/7/7/7 w", 4, false)),
        ("tictactoe", Self::of(GameId::TicTacToe, "3/3/3 w", 3, false)),
        ("gomoku", Self::of(GameId::TicTacToe, Self::GOMOKU, 5, true)),
        ("gomokufreestyle", Self::of(GameId::TicTacToe, Self::GOMOKU, 5, false)),
    ];
    const GOMOKU: &str = "15/15/15/15/15/15/15/15/15/15/15/15/15/15/15 w";

    const fn of(game: GameId, start: &'static str, line: u8, is_exact: bool) -> Option<Self> {
        Some(Self { game, pockets: Pockets { start, line, is_exact } })
    }
}
