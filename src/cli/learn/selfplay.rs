//! `secateur selfplay`.

use std::ops::ControlFlow;
use std::path::PathBuf;

use clap::{Args, value_parser};

use super::cut::CutArgs;
use super::repertoire::RepertoireArgs;
use super::{Effort, load_weights, share};
use crate::cli::{Failure, about_file, console, progress_bar, threads};
use crate::engine::{GameId, Learnable};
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
    #[command(flatten)]
    cut: CutArgs,
    /// Network to play with, instead of the built-in one
    #[arg(long)]
    eval_file: Option<PathBuf>,
    #[command(flatten)]
    repertoire: RepertoireArgs,
    #[command(flatten)]
    effort: Effort,
}

impl SelfPlayArgs {
    pub fn run<G: Learnable>(self, game: GameId) -> Result<(), Failure> {
        let (seed, plies) = (self.effort.seed, self.cut.plies::<G>()?);
        let weights = load_weights::<G>(self.eval_file.as_deref())?;
        let repertoire = &self.repertoire.read::<G>(game)?;
        let path = self.output.unwrap_or_else(|| format!("{}-{seed}.games", G::NAME).into());
        console::make_way_for(&path);
        let mut output = Output::open::<G>(&path).map_err(about_file(&path))?;
        if output.torn_bytes() > 0 {
            console::remark(format!(
                "warning: {}: skipped {} torn or damaged bytes",
                path.display(),
                output.torn_bytes()
            ));
        }
        let (bar, earlier) = (progress_bar(self.games, "games"), output.positions);
        let played = |output: &Output| {
            bar.set_message(format!("{} positions", output.positions - earlier));
            bar.inc(1);
            ControlFlow::Continue(())
        };
        let (max_lead, threads) = (self.max_lead.map(i32::from), threads(self.effort.threads));
        let selfplay =
            SelfPlay { weights, repertoire, seed, nodes: self.nodes, max_lead, plies, hash: DEFAULT_HASH, threads };
        selfplay.run::<G>(&mut output, self.games, played).map_err(about_file(&path))?;
        bar.finish_and_clear();
        console::say(format!(
            "{} games, {} positions added to {}",
            self.games,
            output.positions - earlier,
            path.display()
        ));
        console::say(format!("duplicates in the file: {}", share(output.duplicates, output.games)));
        Ok(())
    }
}
