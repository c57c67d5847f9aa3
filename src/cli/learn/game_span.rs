//! The flags of `selfplay` and `learn` that say where a game starts and where it stops.

use std::path::PathBuf;

use clap::{Args, value_parser};

use super::read_records;
use crate::cli::{Failure, about_file, console};
use crate::engine::GameId;
use crate::learn::Learner;
use crate::learn::selfplay::OpeningBook;

#[derive(Args)]
pub struct GameSpan {
    /// Start each game from some point in one of these records; - is stdin [default: a few random moves]
    #[arg(long, value_name = "FILE")]
    pub openings: Option<PathBuf>,
    /// Cut most self-play games short after this many moves past the opening [default: play them out]
    #[arg(long, value_parser = value_parser!(u16).range(1..))]
    pub plies: Option<u16>,
}

impl GameSpan {
    pub fn plies(&self, game: GameId) -> Result<Option<usize>, Failure> {
        if self.plies.is_some() && game.conventions().ends_in_margin {
            return Err(format!("--plies cannot cut {game} short: only its end tells the margin").into());
        }
        Ok(self.plies.map(usize::from))
    }

    pub fn book(&self, game: GameId, learner: &Learner) -> Result<OpeningBook, Failure> {
        let mut book = OpeningBook::default();
        let Some(file) = &self.openings else { return Ok(book) };
        let mut add = |case| (learner.add_opening)(&mut book, &case).map(|()| book.games());
        read_records(game, file, "games", &mut add)?;
        if book.games() == 0 {
            return Err(about_file(file)("it holds no game to start from"));
        }
        console::remark(format!("starting from {} recorded games", book.games()));
        Ok(book)
    }
}
