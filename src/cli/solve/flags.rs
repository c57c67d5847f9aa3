//! The flags of `solve`, and the limits and options that they stand for.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, value_parser};

use crate::cli::Failure;
use crate::cli::engine_flags::EngineFlags;
use crate::cli::game_flags::GameFlags;
use crate::engine::{Engine, GameId, Limits};
use crate::model::Depth;
use crate::records::suite::Claim;

/// For a position of a game that can seldom be solved.
const DEFAULT_TIME: Duration = Duration::from_secs(1);
/// The deepest counts of a perft suite would take hours.
const DEFAULT_PERFT_NODES: u64 = 10_000_000;

#[derive(Args)]
pub struct SolveArgs {
    /// The positions or puzzles; - is stdin
    pub file: PathBuf,
    /// Print one JSON object a line
    #[arg(long)]
    pub json: bool,
    /// Do not draw solved puzzles
    #[arg(long)]
    pub no_draw: bool,

    /// Search until the result is proven [default with no limit, but 1 s in a game too large for that]
    #[arg(long, help_heading = "Limits")]
    solve: bool,
    /// Plies to search; in a perft suite, the deepest count to check
    #[arg(long, help_heading = "Limits", value_parser = value_parser!(Depth).range(1..))]
    depth: Option<Depth>,
    /// Nodes to search; in a perft suite, the largest count to check [default there: 10000000]
    #[arg(long, help_heading = "Limits", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Milliseconds for each position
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

impl SolveArgs {
    pub fn configure(&self, engine: &mut Engine, of_games: &GameFlags) -> Result<(), Failure> {
        let game = engine.game_id();
        // No GUI is waiting, so `--movetime` can be used in full.
        engine.set_option("Move Overhead", "0")?;
        self.seed.iter().try_for_each(|seed| engine.set_option("Seed", seed))?;
        self.engine.options(of_games).iter().try_for_each(|(name, value)| engine.set_option(name, value))?;
        if engine.game_id().index != game.index {
            return Err("name the game with --game, not with --option".into());
        }
        Ok(engine.game()?.check_equipment()?)
    }

    pub fn limits(&self, game: GameId, claims: &[Claim]) -> Limits {
        let mut limits = Limits {
            depth: self.depth,
            nodes: self.nodes,
            mate: self.mate,
            move_time: self.movetime.map(|millis| Duration::from_millis(millis.into())),
            solve: self.solve,
            ..Limits::default()
        };
        if limits.is_infinite() {
            limits.move_time = (!game.is_solvable).then_some(DEFAULT_TIME);
            limits.solve = limits.move_time.is_none();
        }
        // Once the listed mate is found, the rest of the time would be wasted.
        let listed_mate = claims.iter().find_map(|claim| match claim {
            Claim::MateWithin(moves) => u32::try_from(moves.unsigned_abs()).ok(),
            _ => None,
        });
        Limits { mate: limits.mate.or(listed_mate), ..limits }
    }

    /// With no limit given, the shallowest count is checked however large it is.
    pub fn perft_within_limits(&self, listed: &[(usize, u64)]) -> impl Iterator<Item = (usize, u64)> {
        let by_default = || listed.first().map_or(0, |&(_, count)| count).max(DEFAULT_PERFT_NODES);
        let largest =
            self.nodes.unwrap_or_else(|| if self.depth.is_some() || self.solve { u64::MAX } else { by_default() });
        let deepest = self.depth.map_or(usize::MAX, |depth| depth as usize);
        listed.iter().copied().filter(move |&(depth, count)| depth <= deepest && count <= largest)
    }
}
