//! `secateur imitate`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, value_parser};

use super::train::fraction;
use super::{Effort, has_contents, output_path, pool};
use crate::cli::file_report::FileReport;
use crate::cli::{Failure, about_file, console, progress_bar, threads};
use crate::engine::GameId;
use crate::learn::imitation::{BATCH, Games, Imitator, Lesson, Losses, patterns};
use crate::model::{Notation, Planar, Style};
use crate::network::planar::{Policy, Weights};
use crate::runtime::output;

const USUAL_BLOCKS: usize = 6;
/// Times that the run reports, and writes what it has.
const STAGES: u64 = 20;
/// Held-out moves for each of those reports, and for the last.
const GLANCE: usize = 4000;
const EXAMINATION: usize = 50_000;

#[derive(Args)]
#[command(after_help = "Example:\n  secateur imitate people.sgf --positions 1000000 -o go.policy")]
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
    /// Depth of the network; a shallower --from is deepened [default: its depth, or 6]
    #[arg(long, value_parser = value_parser!(u8).range(1..=Weights::MOST_BLOCKS as i64))]
    blocks: Option<u8>,
    /// Positions to learn from, drawn at random
    #[arg(long, default_value_t = 1_000_000, value_parser = value_parser!(u64).range(1..=1 << 40))]
    positions: u64,
    /// Learning rate at the start
    #[arg(long, default_value_t = 0.02, value_parser = fraction)]
    rate: f32,
    #[command(flatten)]
    effort: Effort,
}

fn describe(losses: Losses) -> String {
    let Losses { examples, hits, moves, replies, owners } = losses;
    let [hits, moves, replies, owners] = [100.0 * hits as f64, moves, replies, owners].map(|sum| sum / examples as f64);
    match examples {
        0 => "none".into(),
        _ => format!("{hits:.1} % of {examples} moves, losses {moves:.3} {replies:.3} {owners:.4}"),
    }
}

/// Where a run keeps its unfinished policy. That must not replace a finished one, or that of an earlier interrupted run.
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
    /// Also returns whether every game could be read.
    fn read<G: Planar + Notation>(&self, game: GameId) -> Result<(Games<G>, bool), Failure> {
        let (mut games, mut is_whole) = (Games::new(), true);
        for file in &self.files {
            let source = game.source(file, Style::PLAIN, &[]);
            let mut entries = source.entries()?;
            let report = FileReport::new(source.name(), entries.size);
            while let Some((line, case)) = entries.next() {
                if let Err(cause) = case.and_then(|case| games.add(case).map_err(|error| error.to_string())) {
                    report.complain(line, cause);
                    is_whole = false;
                }
                report.advance(entries.bytes(), format_args!("{} moves", games.moves()));
            }
            report.clear();
        }
        if games.studied.is_empty() {
            return Err("the files hold no move to learn from, beside any game that is held out".into());
        }
        let (studied, moves, held_out) = (games.studied.len(), games.moves(), games.held_out.len());
        console::say(format!("{studied} games with {moves} moves to learn from, {held_out} games held out"));
        Ok((games, is_whole))
    }

    fn imitate<G: Planar + Notation>(&self, game: GameId, path: &Path) -> Result<bool, Failure> {
        let start = self.from.as_deref().map(|from| Policy::load::<G>(from).map_err(about_file(from))).transpose()?;
        let least = start.as_ref().map(|start| start.weights.blocks.len());
        let blocks = self.blocks.map(usize::from).or(least).unwrap_or(USUAL_BLOCKS);
        if let Some(least) = least.filter(|&least| least > blocks) {
            return Err(format!("--from has {least} blocks, and a network cannot be cut to {blocks}").into());
        }
        let (games, is_whole) = self.read::<G>(game)?;
        let lesson = Lesson { blocks, steps: self.positions.div_ceil(BATCH), rate: self.rate, seed: self.effort.seed };
        let mut imitator = Imitator::new::<G>(lesson, start.as_ref().map(|start| &start.weights));
        let patterns = patterns::fit(&games, start.as_ref().map(|start| &start.patterns[..]));
        let (bar, stages) = (progress_bar(lesson.steps * BATCH, "positions"), STAGES.min(lesson.steps));
        let interim = interim_path(path);
        if let Some(interim) = interim.as_ref().filter(|interim| *interim != path) {
            console::say(format!(
                "{} stays as it is until the end; progress goes to {}",
                path.display(),
                interim.display()
            ));
        }
        for stage in 1..=stages {
            let mut losses = Losses::default();
            while imitator.steps < lesson.steps * stage / stages {
                losses = losses.plus(imitator.step(&games));
                bar.inc(BATCH);
            }
            let bytes =
                Policy { game: G::NAME, weights: imitator.weights.clone(), patterns: patterns.clone() }.to_bytes();
            Policy::from_bytes::<G>(&bytes).map_err(|_| "the weights have run away: try a lower --rate")?;
            if let Some(path) = if stage == stages { Some(path) } else { interim.as_deref() } {
                output::write(path, &bytes).map_err(about_file(path))?;
            }
            let held_out = describe(imitator.examine(&games, if stage == stages { EXAMINATION } else { GLANCE }));
            bar.suspend(|| console::say(format!("{}; held out: {held_out}", describe(losses))));
        }
        bar.finish_and_clear();
        if let Some(interim) = interim.filter(|interim| interim != path && interim.exists()) {
            std::fs::remove_file(&interim).map_err(about_file(&interim))?;
        }
        console::say(format!("wrote {}", path.display()));
        Ok(is_whole)
    }

    pub fn run<G: Planar + Notation>(self, game: GameId) -> Result<ExitCode, Failure> {
        let path = output_path(self.output.as_deref(), format!("{}.policy", G::NAME))?;
        console::make_way_for(&path);
        if has_contents(&path) {
            Policy::load::<G>(&path)
                .map_err(|cause| about_file(&path)(format!("will not overwrite this file: {cause}")))?;
        }
        output::check(&path).map_err(about_file(&path))?;
        let imitate = || self.imitate::<G>(game, &path).map_err(|cause| cause.to_string());
        Ok(ExitCode::from(u8::from(!pool(threads(self.effort.threads))?.install(imitate)?)))
    }
}
