//! `secateur compare`: the algorithms side by side, on the same seeded positions.

use std::io::{self, Write};

use clap::{Args, value_parser};

use super::{Failure, game_for_fen, progress_bar};
use crate::benchmark::compare::{Comparison, SearchConfig, Totals};
use crate::engine::{Engine, GameId, Opening, Position};
use crate::model::{Depth, MAX_PLY};
use crate::search::classic::Aids;

/// These repeat the experiment of the article that the game Crésus comes from.
const DEFAULT_CONFIGS: [&str; 5] = ["alphabeta", "scout", "pvs", "alphabeta+tree=6", "pvs+tree=6"];
const HEADER: [&str; 6] = ["algorithm", "mean value", "same value", "leaves", "seconds", "change in leaves (%)"];

const EXAMPLES: &str = "Examples:
  secateur compare --game othello --depth 7 --positions 20 alphabeta sss mtdf pvs+hash+deepening
  secateur compare --fen '[[3,12,8],[2,4,6],[14,5,2]]' minimax alphabeta sss";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct CompareArgs {
    /// Algorithms, each with its own aids, like pvs+hash+tree=6 [default: alphabeta scout pvs
    /// alphabeta+tree=6 pvs+tree=6]
    #[arg(value_name = "ALGORITHM", default_values = DEFAULT_CONFIGS, hide_default_value = true)]
    configs: Vec<SearchConfig>,
    /// Plies to search [default: by the game, or all of a written tree]
    #[arg(long, value_parser = value_parser!(Depth).range(1..=MAX_PLY as i64))]
    depth: Option<Depth>,
    /// A position or written tree of your own. Its value is given for the first player, as in `trace`
    #[arg(long, allow_hyphen_values = true)]
    fen: Option<String>,
    /// Positions to search [default: 10, or just that of --fen]
    #[arg(long, value_parser = value_parser!(u32).range(1..))]
    positions: Option<u32>,
    /// Random moves that lead to each position [default: by the game, or none after --fen]
    #[arg(long)]
    plies: Option<u16>,
    /// Seed of the first position; the others follow it
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u32).range(..=i64::from(i32::MAX)))]
    seed: u32,
    /// Aids for all of them, and for the alpha-beta that they are compared with; "" for none
    #[arg(long, default_value = "sort")]
    aids: String,
    /// Memory in MiB
    #[arg(long, default_value_t = 64)]
    hash: u64,
    /// Print CSV instead of a table
    #[arg(long)]
    csv: bool,
}

impl CompareArgs {
    /// Returns the depth and the number of random plies to use where no flag gives them.
    fn defaults(&self, game: GameId) -> Result<(Depth, u16), Failure> {
        if self.fen.is_none() {
            return Ok(game.comparison);
        }
        let position = Position::after(game, &Opening { start: self.fen.clone(), ..Opening::default() }, 0)?;
        if position.legal_moves().is_empty() {
            return Err("the game is over, so there is nothing to compare".into());
        }
        Ok((position.height().unwrap_or(game.comparison.0), 0))
    }

    pub fn run(self, asked: Option<GameId>, usual: GameId) -> Result<(), Failure> {
        let game = asked.map_or_else(|| game_for_fen(self.fen.as_deref(), usual), Ok)?;
        self.aids.parse::<Aids>()?;
        let (depth, plies) = self.defaults(game)?;
        let (depth, plies) = (self.depth.unwrap_or(depth), self.plies.unwrap_or(plies));
        let positions = self.positions.unwrap_or(if self.fen.is_some() && plies == 0 { 1 } else { 10 });
        let mut engine = Engine::new(game);
        engine.set_option("Hash", &self.hash.to_string())?;

        let mut comparison = Comparison { engine, fen: self.fen.as_deref(), plies, depth, aids: &self.aids };
        let mut totals = vec![Totals::default(); self.configs.len()];
        let bar = progress_bar(positions.into(), "positions");
        for number in bar.wrap_iter(0..positions) {
            comparison.add_position(u64::from(self.seed) + u64::from(number), &self.configs, &mut totals)?;
        }
        bar.finish_and_clear();

        let mut rows = vec![HEADER.map(String::from)];
        rows.extend(self.configs.iter().zip(&totals).map(|(config, totals)| row(config, totals, positions.into())));
        Ok(print(&rows, self.csv)?)
    }
}

fn row(config: &SearchConfig, totals: &Totals, positions: f64) -> [String; 6] {
    [
        [std::slice::from_ref(&config.algorithm), &config.aids].concat().join("+"),
        format!("{:.1}", totals.value / positions),
        totals.same_value.to_string(),
        totals.leaves.to_string(),
        format!("{:.3}", totals.time.as_secs_f64()),
        format!("{:+.1}", totals.leaf_change / positions),
    ]
}

fn print(rows: &[[String; 6]], is_csv: bool) -> io::Result<()> {
    let widths: [usize; 6] = std::array::from_fn(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0));
    let cell = |(column, text): (usize, &String)| match (column, widths[column]) {
        _ if is_csv => text.clone(),
        (0, width) => format!("{text:width$}"),
        (_, width) => format!("{text:>width$}"),
    };
    let line = |row: &[String; 6]| row.iter().enumerate().map(cell).collect::<Vec<_>>();
    rows.iter().try_for_each(|row| writeln!(io::stdout(), "{}", line(row).join(if is_csv { "," } else { "  " })))
}
