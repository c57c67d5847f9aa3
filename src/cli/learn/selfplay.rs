//! `secateur selfplay`.

use std::ops::ControlFlow;
use std::path::PathBuf;

use clap::{Args, value_parser};

use super::game_span::GameSpan;
use super::{Effort, load_weights, share};
use crate::cli::{Failure, about_file, console, progress_bar, threads};
use crate::engine::GameId;
use crate::learn::Learner;
use crate::learn::selfplay::{DEFAULT_HASH, Output, SelfPlay};

#[derive(Args)]
#[command(after_help = "Example:\n  secateur selfplay --game chess --games 100000 -o chess-1.games")]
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
    /// Draw again an opening that scores beyond this for either side
    #[arg(long, value_name = "CP")]
    max_lead: Option<u16>,
    /// Network to play with, instead of the built-in one
    #[arg(long)]
    eval_file: Option<PathBuf>,
    #[command(flatten)]
    span: GameSpan,
    #[command(flatten)]
    effort: Effort,
}

impl SelfPlayArgs {
    pub fn run(self, game: GameId, learner: &Learner) -> Result<(), Failure> {
        let (seed, plies) = (self.effort.seed, self.span.plies(game)?);
        let weights = load_weights(learner, self.eval_file.as_deref())?;
        let book = &self.span.book(game, learner)?;
        let path = self.output.unwrap_or_else(|| format!("{game}-{seed}.games").into());
        console::make_way_for(&path);
        let mut output = (learner.open_output)(&path).map_err(about_file(&path))?;
        if let torn @ 1.. = output.torn_bytes() {
            console::remark(format!("warning: {}: skipped {torn} torn or damaged bytes", path.display()));
        }
        let (bar, earlier) = (progress_bar(self.games, "games"), output.positions);
        let mut played = |output: &Output| {
            bar.set_message(format!("{} positions", output.positions - earlier));
            bar.inc(1);
            ControlFlow::Continue(())
        };
        let (max_lead, threads) = (self.max_lead.map(i32::from), threads(self.effort.threads));
        let selfplay =
            SelfPlay { weights, book, seed, nodes: self.nodes, max_lead, plies, hash: DEFAULT_HASH, threads };
        (learner.self_play)(&selfplay, &mut output, self.games, &mut played).map_err(about_file(&path))?;
        bar.finish_and_clear();
        let positions = output.positions - earlier;
        console::say(format!("{} games, {positions} positions added to {}", self.games, path.display()));
        console::say(format!("duplicates in the file: {}", share(output.duplicates, output.games)));
        Ok(())
    }
}
