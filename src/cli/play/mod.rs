//! `secateur play`: a game against the engine, in the terminal.

mod autosave;
mod game;
mod screen;
mod terminal;

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, value_parser};

use super::board_flags::BoardFlags;
use super::game_flags::GameFlags;
use super::search_flags::SearchFlags;
use super::{Failure, about_file};
use crate::engine::{Engine, GameId, Limits, Opening, Position};
use crate::model::Random;
use crate::runtime::output;
use crate::search::handicap::{self, Handicap};
use autosave::Autosave;
use game::InteractiveGame;
use terminal::Terminal;

const DEFAULT_TIME: Duration = Duration::from_secs(1);
const MAX_SEED: u64 = i32::MAX as u64;
const EXAMPLES: &str = "Examples:
  secateur play --elo 1200 -o games.pgn
  secateur play --game go --size 13 --second";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("seed", |flag| flag.help("Seed of all random choices [default: a new one for each game]")))]
#[command(mut_arg("movetime", |flag| flag.help("Milliseconds for each move [default with no limit: 1000]")))]
pub struct PlayArgs {
    /// The position to start from, in the game's notation
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    fen: Option<String>,
    /// Let the engine make the first move
    #[arg(long)]
    second: bool,
    /// The engine's level, from 400 to 2800 [default: full strength]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(Handicap::LOWEST_ELO..=Handicap::HIGHEST_ELO))]
    elo: Option<u64>,
    /// Add the game to this file, in the game's usual record format; - is stdout
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    board: BoardFlags,
    #[command(flatten)]
    search: SearchFlags,
}

impl PlayArgs {
    fn limits(&self) -> Limits {
        let limits = self.search.limits();
        if limits.is_infinite() { Limits { move_time: Some(DEFAULT_TIME), ..limits } } else { limits }
    }

    /// Returns the engine, and the seed that the start position is dealt from.
    fn engine(&self, game: GameId, game_flags: &GameFlags) -> Result<(Engine, u64), Failure> {
        let mut engine = self.search.engine(game, game_flags)?;
        if let Some(elo) = self.elo {
            engine.set_option("UCI_LimitStrength", "true")?;
            engine.set_option("UCI_Elo", &elo.to_string())?;
        }
        let is_seeded = self.search.has_seed() || engine.options().seed != handicap::DEFAULT_SEED;
        let seed = if is_seeded { engine.options().seed } else { handicap::fresh_seed() };
        // The engine takes its default seed as a request to vary its play. Here every `--seed` must repeat a game, so
        // the engine is given a seed that is derived from it and is never the default.
        let above_default = Random::new(seed).below((MAX_SEED - handicap::DEFAULT_SEED) as usize) as u64;
        engine.set_option("Seed", &(MAX_SEED - above_default).to_string())?;
        Ok((engine, seed))
    }

    pub fn run(&self, game: GameId, game_flags: &GameFlags) -> Result<(), Failure> {
        let (engine, seed) = self.engine(game, game_flags)?;
        let (start, board) = (self.fen.clone(), self.board.setup());
        let opening = Opening { start, board, style: engine.style(), ..Opening::default() };
        let position = Position::after(game, &opening, seed)?;

        let path = self.output.as_deref();
        let open = |path| {
            let file = game.record_file(path, &[]).map_err(about_file(path))?;
            Autosave::new(file, path).map_err(about_file(path))
        };
        let autosave = path.map(open).transpose()?;
        let is_stdout_taken = path.is_some_and(output::is_stdout);
        let mut terminal = Terminal::open(is_stdout_taken)?;
        let human = if self.second { !position.mover() } else { position.mover() };
        let limits = self.limits();
        let game = InteractiveGame { position, engine, limits, human, terminal: &mut terminal, autosave: &autosave };
        let ending = game.play()?;
        let saved =
            autosave.zip(path).map(|(autosave, path)| autosave.write().map(|()| path).map_err(about_file(path)));
        if let Some(Ok(path)) = saved.as_ref().filter(|_| !is_stdout_taken) {
            terminal.say(format_args!("The game is saved in {}.", path.display()));
        }
        terminal.say(ending);
        saved.transpose().map(drop)
    }
}
