//! `secateur compare`: the algorithms side by side, on the same seeded positions.

use std::io::{self, Write};
use std::str::FromStr;
use std::time::Duration;

use clap::{Args, value_parser};

use super::{Failure, game_reading, progress_bar};
use crate::engine::{Engine, GameId, Limits, Opening, Position};
use crate::model::for_player;
use crate::model::{Depth, MAX_PLY, Random, Score};
use crate::search::Algorithm;
use crate::search::classic::Aids;

/// The experiment of the article that Crésus comes from.
const ARTICLE: [&str; 5] = ["alphabeta", "scout", "pvs", "alphabeta+tree=6", "pvs+tree=6"];

#[derive(Clone)]
struct Contender {
    algorithm: String,
    aids: Vec<String>,
}

impl FromStr for Contender {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut words = text.split(['+', ':', ',']).map(|word| word.trim().to_ascii_lowercase());
        let contender = Self { algorithm: words.next().unwrap_or_default(), aids: words.collect() };
        contender.algorithm.parse::<Algorithm>()?;
        contender.aids.join(",").parse::<Aids>()?;
        Ok(contender)
    }
}

const EXAMPLES: &str = "Examples:
  secateur compare --game othello --depth 7 --positions 20 alphabeta sss mtdf pvs+hash+deepening
  secateur compare --fen '[[3,12,8],[2,4,6],[14,5,2]]' minimax alphabeta sss";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct CompareArgs {
    /// Algorithms, each with its own aids, like pvs+hash+tree=6 [default: alphabeta scout pvs
    /// alphabeta+tree=6 pvs+tree=6]
    #[arg(value_name = "ALGORITHM")]
    contenders: Vec<Contender>,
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

#[derive(Clone, Copy)]
struct Measure {
    score: Score,
    /// Nodes, for an algorithm that counts no leaves.
    leaves: u64,
    time: Duration,
}

fn set_up(engine: &mut Engine, fen: Option<&str>, seed: u64, plies: u16) -> Result<(), Failure> {
    engine.set_option("Seed", &(seed % (1 << 31)).to_string())?;
    engine.set_position(fen, "")?;
    let mut random = Random::new(seed);
    for _ in 0..plies {
        let moves = engine.position()?.legal_moves();
        let Some(mv) = moves.get(random.below(moves.len())) else { break };
        engine.play(mv)?;
        // A finished game leaves nothing to compare.
        if engine.position()?.result().is_some() {
            engine.position_mut()?.undo(1);
            break;
        }
    }
    Ok(())
}

impl CompareArgs {
    fn measure(&self, engine: &mut Engine, contender: &Contender, depth: Depth) -> Result<Measure, Failure> {
        engine.set_option("Algorithm", &contender.algorithm)?;
        engine.set_option("Aids", &format!("{},{}", self.aids, contender.aids.join(",")))?;
        engine.forget();
        let answer = engine.search(&Limits { depth: Some(depth), ..Limits::default() });
        match (answer.errors.first().or(answer.notes.first()), answer.info.variations.first()) {
            (None, Some(line)) => Ok(Measure {
                score: if self.fen.is_some() { for_player(engine.position()?.mover(), line.score) } else { line.score },
                leaves: answer.leaves.unwrap_or(answer.info.nodes),
                time: answer.info.time,
            }),
            (fault, _) => Err(format!("{}: {}", contender.algorithm, fault.map_or("no result", String::as_str)).into()),
        }
    }

    /// The depth and the random plies, unless flags give them.
    fn defaults(&self, game: GameId) -> Result<(Depth, u16), Failure> {
        if self.fen.is_none() {
            return Ok(game.comparison);
        }
        let board = Position::after(game, &Opening { start: self.fen.clone(), ..Opening::default() }, None, 0)?;
        if board.legal_moves().is_empty() {
            return Err("the game is over, so there is nothing to compare".into());
        }
        Ok((board.height().unwrap_or(game.comparison.0), 0))
    }

    pub fn run(mut self, asked: Option<GameId>, usual: GameId) -> Result<(), Failure> {
        let game = asked.map_or_else(|| game_reading(self.fen.as_deref(), usual), Ok)?;
        self.aids.parse::<Aids>()?;
        if self.contenders.is_empty() {
            self.contenders = ARTICLE.into_iter().map(str::parse).collect::<Result<_, _>>()?;
        }
        let (depth, plies) = self.defaults(game)?;
        let (depth, plies) = (self.depth.unwrap_or(depth), self.plies.unwrap_or(plies));
        let positions = self.positions.unwrap_or(if self.fen.is_some() && plies == 0 { 1 } else { 10 });
        let mut engine = Engine::new(game);
        engine.set_option("Hash", &self.hash.to_string())?;

        let baseline: Contender = "alphabeta".parse()?;
        let mut results = vec![Vec::new(); self.contenders.len()];
        let bar = progress_bar(positions.into(), "positions");
        for number in bar.wrap_iter(0..positions) {
            set_up(&mut engine, self.fen.as_deref(), u64::from(self.seed) + u64::from(number), plies)?;
            let base = self.measure(&mut engine, &baseline, depth)?;
            for (contender, results) in self.contenders.iter().zip(&mut results) {
                let is_baseline = contender.algorithm == baseline.algorithm && contender.aids.is_empty();
                results.push((if is_baseline { base } else { self.measure(&mut engine, contender, depth)? }, base));
            }
        }
        bar.finish_and_clear();

        let header =
            ["algorithm", "mean value", "same value", "leaves", "seconds", "change in leaves (%)"].map(String::from);
        let rows = self.contenders.iter().zip(&results).map(|(contender, results)| row(contender, results));
        Ok(print(&std::iter::once(header).chain(rows).collect::<Vec<_>>(), self.csv)?)
    }
}

/// `results` pairs each of the contender's measures with alpha-beta's.
fn row(contender: &Contender, results: &[(Measure, Measure)]) -> [String; 6] {
    let sum = |term: fn(&(Measure, Measure)) -> f64| results.iter().map(term).sum::<f64>();
    let count = results.len() as f64;
    [
        [std::slice::from_ref(&contender.algorithm), &contender.aids].concat().join("+"),
        format!("{:.1}", sum(|(own, _)| own.score.0.into()) / count),
        results.iter().filter(|(own, base)| own.score == base.score).count().to_string(),
        results.iter().map(|(own, _)| own.leaves).sum::<u64>().to_string(),
        format!("{:.3}", sum(|(own, _)| own.time.as_secs_f64())),
        format!("{:+.1}", sum(|(own, base)| 100.0 * (own.leaves as f64 / base.leaves.max(1) as f64 - 1.0)) / count),
    ]
}

fn print(rows: &[[String; 6]], is_csv: bool) -> io::Result<()> {
    let widths: [usize; 6] = std::array::from_fn(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0));
    let padded = |(column, (cell, width)): (usize, (&String, usize))| {
        if column == 0 { format!("{cell:width$}") } else { format!("{cell:>width$}") }
    };
    rows.iter().try_for_each(|row| {
        let line = if is_csv {
            row.join(",")
        } else {
            row.iter().zip(widths).enumerate().map(padded).collect::<Vec<_>>().join("  ")
        };
        writeln!(io::stdout(), "{line}")
    })
}
