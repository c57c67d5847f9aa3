//! The flags that set up the board before a game.

use clap::Args;

use crate::records::BoardSetup;

#[derive(Args)]
#[group(id = "board", conflicts_with = "fen")]
pub struct BoardFlags {
    /// The side of the board, in a game that has several sizes
    #[arg(long, help_heading = "The board", value_name = "N")]
    size: Option<usize>,
    /// White's extra points in Go [default: 7.5, or 0.5 with a handicap]
    #[arg(long, help_heading = "The board", value_name = "POINTS", allow_negative_numbers = true)]
    komi: Option<f32>,
    /// Black's handicap stones in Go
    #[arg(long, help_heading = "The board", value_name = "STONES")]
    handicap: Option<u16>,
}

impl BoardFlags {
    pub fn setup(&self) -> BoardSetup {
        BoardSetup { size: self.size, komi: self.komi, handicap: self.handicap.map(usize::from) }
    }
}
