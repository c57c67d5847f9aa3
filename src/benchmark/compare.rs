//! Algorithms side by side: each searches the same seeded positions, and is measured against alpha-beta.

use std::str::FromStr;
use std::time::Duration;

use super::Failure;
use crate::engine::{Engine, Limits};
use crate::model::{Depth, Random, Score, for_player};
use crate::search::Algorithm;
use crate::search::classic::Aids;

/// An algorithm with its own aids, written like `pvs+hash+tree=6`.
#[derive(Clone, PartialEq)]
pub struct SearchConfig {
    pub algorithm: String,
    pub aids: Vec<String>,
}

impl FromStr for SearchConfig {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut words = text.split(['+', ':', ',']).map(|word| word.trim().to_ascii_lowercase());
        let config = Self { algorithm: words.next().unwrap_or_default(), aids: words.collect() };
        config.algorithm.parse::<Algorithm>()?;
        config.aids.join(",").parse::<Aids>()?;
        Ok(config)
    }
}

/// The sums of one configuration's results over the positions so far.
#[derive(Clone, Default)]
pub struct Totals {
    pub value: f64,
    /// The number of positions in which it found the same value as alpha-beta.
    pub same_value: usize,
    /// An algorithm that counts no leaves gives its nodes instead.
    pub leaves: u64,
    pub time: Duration,
    /// The change in leaves from alpha-beta, in percent.
    pub leaf_change: f64,
}

pub struct Comparison<'a> {
    pub engine: Engine,
    /// The position that the random moves begin from. If it is given, values are for the first player.
    pub fen: Option<&'a str>,
    /// The number of random moves that lead to each position.
    pub plies: u16,
    pub depth: Depth,
    /// The aids that every configuration has, the baseline included.
    pub aids: &'a str,
}

impl Comparison<'_> {
    /// Searches the position of `seed` with each configuration, and adds the result to that one's totals.
    pub fn add_position(&mut self, seed: u64, configs: &[SearchConfig], totals: &mut [Totals]) -> Result<(), Failure> {
        self.set_up(seed)?;
        let baseline = "alphabeta".parse()?;
        let base @ (base_score, base_leaves, _) = self.measure(&baseline)?;
        for (config, totals) in configs.iter().zip(totals) {
            let (score, leaves, time) = if *config == baseline { base } else { self.measure(config)? };
            totals.value += f64::from(score.0);
            totals.same_value += usize::from(score == base_score);
            totals.leaves += leaves;
            totals.time += time;
            totals.leaf_change += 100.0 * (leaves as f64 / base_leaves.max(1) as f64 - 1.0);
        }
        Ok(())
    }

    fn set_up(&mut self, seed: u64) -> Result<(), Failure> {
        self.engine.set_option("Seed", &(seed % (1 << 31)).to_string())?;
        self.engine.set_position(self.fen, "")?;
        let (position, mut random) = (self.engine.position_mut()?, Random::new(seed));
        for _ in 0..self.plies {
            let moves = position.legal_moves();
            let Some(mv) = moves.get(random.below(moves.len())) else { break };
            position.play_list(mv)?;
            // A finished game leaves nothing to compare.
            if position.result().is_some() {
                position.undo(1);
                break;
            }
        }
        Ok(())
    }

    /// Returns the value, the leaves and the time of one search with an empty table.
    fn measure(&mut self, config: &SearchConfig) -> Result<(Score, u64, Duration), Failure> {
        self.engine.set_option("Algorithm", &config.algorithm)?;
        self.engine.set_option("Aids", &format!("{},{}", self.aids, config.aids.join(",")))?;
        self.engine.forget();
        let answer = self.engine.search(&Limits { depth: Some(self.depth), ..Limits::default() });
        let problem = answer.errors.first().or(answer.notes.first());
        let (None, Some(line)) = (problem, answer.info.variations.first()) else {
            return Err(format!("{}: {}", config.algorithm, problem.map_or("no result", String::as_str)).into());
        };
        let mover = self.engine.position()?.mover();
        let score = if self.fen.is_some() { for_player(mover, line.score) } else { line.score };
        Ok((score, answer.leaves.unwrap_or(answer.info.nodes), answer.info.time))
    }
}
