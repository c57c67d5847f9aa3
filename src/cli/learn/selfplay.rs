//! `secateur selfplay`.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use clap::{Args, value_parser};

use super::{Effort, load_network};
use crate::cli::{Failure, about_file, console, progress_bar};
use crate::engine::catalog::{Learnable, LearnableVisitor};
use crate::learn::{RecordWriter, SelfPlay};
use crate::network::Source;

#[derive(Args)]
pub struct SelfPlayArgs {
    /// File that the games are appended to [default: GAME-SEED.games]
    #[arg(long, short)]
    output: Option<PathBuf>,
    /// Games to add
    #[arg(long, default_value_t = 10_000)]
    games: u64,
    /// Nodes a move; the iteration that passes this number is finished
    #[arg(long, default_value_t = 1500, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,
    /// Network to play with, instead of the built-in one
    #[arg(long)]
    eval_file: Option<PathBuf>,
    #[command(flatten)]
    effort: Effort,
}

impl LearnableVisitor for SelfPlayArgs {
    type Output = Result<(), Failure>;

    fn visit<G: Learnable>(self) -> Self::Output {
        let seed = self.effort.seed;
        let evaluator = G::Evaluator::create(load_network::<G>(self.eval_file.as_deref())?.map(Arc::new));
        let path = self.output.unwrap_or_else(|| format!("{}-{seed}.games", G::NAME).into());
        let writer = RecordWriter::append(&path, G::NAME).map_err(about_file(&path))?;
        if writer.torn_bytes > 0 {
            console::remark(format_args!(
                "warning: {}: skipped {} torn or damaged bytes",
                path.display(),
                writer.torn_bytes
            ));
        }
        let (bar, positions) = (progress_bar(self.games, "games"), AtomicUsize::new(0));
        let played = |length| {
            bar.set_message(format!("{} positions", positions.fetch_add(length, Relaxed) + length));
            bar.inc(1);
        };
        let selfplay = SelfPlay { evaluator, seed, nodes: self.nodes, threads: self.effort.threads() };
        selfplay.run::<G>(writer, self.games, played).map_err(about_file(&path))?;
        bar.finish_and_clear();
        console::say(format_args!(
            "{} games, {} positions added to {}",
            self.games,
            positions.into_inner(),
            path.display()
        ));
        Ok(())
    }
}
