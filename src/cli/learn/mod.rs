//! The two tools that learn an evaluation, and what they share.

mod selfplay;
mod train;

use std::num::NonZeroUsize;
use std::path::Path;

use clap::{Args, value_parser};

pub use selfplay::SelfPlayArgs;
pub use train::TrainArgs;

use super::{Failure, about_file};
use crate::engine::catalog::Learnable;
use crate::network::{Network, Shape};

#[derive(Args)]
struct Effort {
    /// Seed of all random choices
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Threads [default: one for each core]
    #[arg(long, value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Effort {
    fn threads(&self) -> usize {
        self.threads.map_or_else(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get), usize::from)
    }
}

fn load_network<G: Learnable>(path: Option<&Path>) -> Result<Option<Network>, Failure> {
    path.map(|path| Network::load(path, Shape::of::<G>()).map_err(about_file(path))).transpose()
}
