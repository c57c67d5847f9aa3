//! `secateur imitate`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, value_parser};

use super::{Effort, between, has_contents, multiple_of, output_path, read_records};
use crate::cli::{Failure, about_file, console, progress_bar};
use crate::engine::GameId;
use crate::learn::policy::{BATCH, Corpus, Event, Losses, PolicyLearner, PolicySchedule};
use crate::network::planar::PolicyShape;
use crate::network::planar::vector::LANES;
use crate::runtime::output;

const USUAL_BLOCKS: usize = 6;
const USUAL_CHANNELS: usize = 96;

#[derive(Args)]
#[command(after_help = "Examples:\n  secateur imitate people.sgf --positions 1000000 -o go.policy\n  \
                        secateur imitate --game chess people.pgn -o chess.policy")]
pub struct ImitateArgs {
    /// Records of games; - is stdin
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Policy file to write [default: GAME.policy, unless that exists]
    #[arg(long, short)]
    output: Option<PathBuf>,
    /// Policy to start from, instead of random weights
    #[arg(long)]
    from: Option<PathBuf>,
    /// Depth of Go's network; a shallower --from is deepened [default: its depth, or 6]
    #[arg(long, value_parser = value_parser!(u8).range(1..=PolicyShape::MOST_BLOCKS as i64))]
    blocks: Option<u8>,
    /// Width of Go's network [default: that of --from, or 96]
    #[arg(long, value_parser = multiple_of(LANES, PolicyShape::MOST_CHANNELS))]
    channels: Option<usize>,
    /// Positions to learn from, drawn at random
    #[arg(long, default_value_t = 1_000_000, value_parser = value_parser!(u64).range(1..=1 << 40))]
    positions: u64,
    /// Learning rate at the start [default: 0.02 in Go, 0.15 in chess]
    #[arg(long, value_parser = between(0.0, 1.0))]
    rate: Option<f32>,
    #[command(flatten)]
    effort: Effort,
}

fn describe(losses: Losses) -> String {
    let Losses { examples, hits, moves, replies, owners, values, scores } = losses;
    let [hits, moves, replies, owners, values, scores] =
        [100.0 * hits as f64, moves, replies, owners, values, scores].map(|sum| sum / examples as f64);
    match examples {
        0 => "none".into(),
        // A move model has only one target.
        _ if owners == 0.0 => format!("{hits:.1} % of {examples} moves, loss {moves:.3}"),
        _ => format!(
            "{hits:.1} % of {examples} moves, losses {moves:.3} {replies:.3} {owners:.4} {values:.3} {scores:.3}"
        ),
    }
}

/// Chooses a file for the unfinished policy that replaces neither a finished policy nor that of an interrupted run.
fn interim_path(path: &Path) -> Option<PathBuf> {
    let numbered = |number| {
        let mut name = path.as_os_str().to_owned();
        name.push(format!(".unfinished-{number}"));
        PathBuf::from(name)
    };
    let mut candidates = std::iter::once(path.into()).chain((1_u32..).map(numbered));
    candidates.find(|candidate: &PathBuf| !has_contents(candidate)).filter(|_| !output::is_stream(path))
}

impl ImitateArgs {
    /// Returns whether every game could be read.
    fn read(&self, game: GameId, corpus: &mut dyn Corpus) -> Result<bool, Failure> {
        let mut add = |case| corpus.add(case).map(|()| corpus.counts()[1]).map_err(|error| error.to_string());
        let mut is_whole = true;
        for file in &self.files {
            is_whole &= read_records(game, file, "moves", &mut add)?;
        }
        let [games, moves, held_out] = corpus.counts();
        if games == 0 {
            return Err("the files hold no move to learn from, beside any game that is held out".into());
        }
        console::say(format!("{games} games with {moves} moves to learn from, {held_out} games held out"));
        Ok(is_whole)
    }

    fn imitate(&self, game: GameId, learner: PolicyLearner) -> Result<ExitCode, Failure> {
        if (self.blocks.is_some() || self.channels.is_some()) && !learner.has_blocks {
            return Err(
                format!("the move model of {game} has a fixed size, so it takes no --blocks or --channels").into()
            );
        }
        let load = |path: &Path| (learner.corpus)(Some(path));
        let path = &output_path(self.output.as_deref(), &format!("{game}.policy"), load)?;
        let mut corpus = match &self.from {
            Some(from) => load(from).map_err(about_file(from))?,
            None => (learner.corpus)(None)?,
        };
        let start = corpus.start_shape();
        let channels = self.channels.or(start.map(|start| start.channels)).unwrap_or(USUAL_CHANNELS);
        if let Some(start) = start.filter(|start| start.channels != channels) {
            return Err(format!("--from has {} channels, and a network's width cannot change", start.channels).into());
        }
        let least = start.map(|start| start.blocks);
        let blocks = self.blocks.map(usize::from).or(least).unwrap_or(USUAL_BLOCKS);
        if let Some(least) = least.filter(|&least| least > blocks) {
            return Err(format!("--from has {least} blocks, and a network cannot be cut to {blocks}").into());
        }
        let (steps, rate) = (self.positions.div_ceil(BATCH), self.rate.unwrap_or(learner.usual_rate));
        let is_whole = self.read(game, &mut *corpus)?;
        let (bar, interim) = (progress_bar(steps * BATCH, "positions"), interim_path(path));
        if let Some(interim) = interim.as_ref().filter(|&interim| interim != path).map(|interim| interim.display()) {
            console::say(format!("{} stays as it is until the end; progress goes to {interim}", path.display()));
        }
        let report = |event: Event| {
            match event {
                Event::Batch => bar.inc(BATCH),
                Event::Trained { bytes, is_last } => {
                    let file = if is_last { Some(path) } else { interim.as_ref() };
                    file.iter().try_for_each(|file| output::write(file, bytes).map_err(about_file(file)))?;
                }
                Event::Tested { training, held_out } => {
                    bar.suspend(|| console::say(format!("{}; held out: {}", describe(training), describe(held_out))));
                }
            }
            Ok(())
        };
        corpus.train(PolicySchedule { blocks, channels, steps, rate, seed: self.effort.seed }, &report)?;
        bar.finish_and_clear();
        if let Some(interim) = interim.filter(|interim| interim != path && interim.exists()) {
            std::fs::remove_file(&interim).map_err(about_file(&interim))?;
        }
        console::say(format!("wrote {}", path.display()));
        Ok(ExitCode::from(u8::from(!is_whole)))
    }

    pub fn run(self, game: GameId, learner: PolicyLearner) -> Result<ExitCode, Failure> {
        self.effort.on_pool(|| self.imitate(game, learner))
    }
}
