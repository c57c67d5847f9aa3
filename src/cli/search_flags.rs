//! The limits and options of the commands that search with one engine.

use std::time::Duration;

use clap::{Args, value_parser};

use super::Failure;
use super::engine_flags::EngineFlags;
use super::game_flags::GameFlags;
use crate::engine::{Engine, GameId, Limits};
use crate::model::Depth;

#[derive(Args)]
pub struct SearchFlags {
    /// Search until the result is proven
    #[arg(long, help_heading = "Limits")]
    solve: bool,
    /// Plies to search
    #[arg(long, help_heading = "Limits", value_parser = value_parser!(Depth).range(1..))]
    depth: Option<Depth>,
    /// Nodes to search
    #[arg(long, help_heading = "Limits", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Milliseconds for each search
    #[arg(long, help_heading = "Limits", value_name = "MS")]
    movetime: Option<u32>,
    /// Stop at a forced win within this many moves
    #[arg(long, help_heading = "Limits", value_parser = value_parser!(u32).range(1..))]
    mate: Option<u32>,

    #[command(flatten)]
    engine: EngineFlags,
    /// Seed of all random choices [default: 1]
    #[arg(long, help_heading = "Engine options")]
    seed: Option<String>,
}

impl SearchFlags {
    pub fn engine(&self, game: GameId, game_flags: &GameFlags) -> Result<Engine, Failure> {
        let mut engine = Engine::new(game);
        // No GUI is waiting, so `--movetime` can be used in full.
        engine.set_option("Move Overhead", "0")?;
        self.seed.iter().try_for_each(|seed| engine.set_option("Seed", seed))?;
        self.engine.options(game_flags).iter().try_for_each(|(name, value)| engine.set_option(name, value))?;
        if engine.game_id().index != game.index {
            return Err("name the game with --game, not with --option".into());
        }
        engine.position()?.check_resources()?;
        Ok(engine)
    }

    pub fn has_seed(&self) -> bool {
        self.seed.is_some()
    }

    /// The number of search threads that each engine will have.
    pub fn threads(&self, game_flags: &GameFlags) -> usize {
        let given = self.engine.options(game_flags).into_iter().rfind(|(name, _)| name.eq_ignore_ascii_case("Threads"));
        given.and_then(|(_, value)| value.parse().ok()).unwrap_or(1).max(1)
    }

    /// The limits that were given. With none, each command chooses its own default.
    pub fn limits(&self) -> Limits {
        let move_time = self.movetime.map(|millis| Duration::from_millis(millis.into()));
        let Self { depth, nodes, mate, solve, .. } = *self;
        Limits { depth, nodes, mate, move_time, solve, removes_dead: true, ..Limits::default() }
    }
}
