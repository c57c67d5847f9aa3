//! `secateur train`.

use std::convert::Infallible;
use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::{Args, value_parser};

use super::{Effort, has_contents, load_weights, neurons, output_path, pool, share};
use crate::cli::{Failure, about_file, console, progress_bar, threads};
use crate::engine::Learnable;
use crate::learn::data::{self, Census, Dataset, Labelling};
use crate::learn::patterns::Fitter;
use crate::learn::trainer::{Decay, Schedule, Trainer};
use crate::network::patterns::PatternTables;
use crate::network::{BLOCK, Network, Shape, Weights};
use crate::runtime::output;

const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(30);

pub(super) fn fraction(text: &str) -> Result<f32, String> {
    text.parse().ok().filter(|value| (0.0..=1.0).contains(value)).ok_or("expected a number from 0 to 1".into())
}

fn threshold(text: &str) -> Result<f32, String> {
    fraction(text).ok().filter(|&value| value >= 0.001).ok_or("expected a number from 0.001 to 1".into())
}

fn pull(text: &str) -> Result<f32, String> {
    text.parse().ok().filter(|value| (0.0..=100.0).contains(value)).ok_or("expected a number from 0 to 100".into())
}

#[derive(Args)]
#[command(after_help = "Example:\n  secateur train --game chess chess-*.games -o chess.net")]
pub struct TrainArgs {
    /// Self-play files or pipes; - is stdin
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Network file to write [default: GAME.net, unless that exists]
    #[arg(long, short)]
    output: Option<PathBuf>,
    /// Network or pattern tables to start from, instead of random weights
    #[arg(long)]
    from: Option<PathBuf>,
    /// Fit pattern tables, not a network (Othello) [default: as --from is]
    #[arg(long)]
    patterns: bool,
    /// Width of the hidden layer; a narrower --from is widened [default: its width, or 64]
    #[arg(long, value_parser = neurons)]
    neurons: Option<usize>,
    /// Passes over the data
    #[arg(long, default_value_t = 12, value_parser = value_parser!(u16).range(1..))]
    epochs: u16,
    /// Learning rate at its highest, near the start
    #[arg(long, default_value_t = 0.004, value_parser = fraction)]
    rate: f32,
    /// Pull of the weights towards zero
    #[arg(long, default_value_t = 0.2, value_parser = fraction)]
    weight_decay: f32,
    /// Pull of the weights towards those of --from, whose games may be gone
    #[arg(long, default_value_t = 0.0, value_parser = pull, requires = "from")]
    anchor: f32,
    /// An error in the winning chance counts as its square up to this, and then in proportion [default: always squared]
    #[arg(long, value_name = "ERROR", value_parser = threshold)]
    huber: Option<f32>,
    /// Share of the target that is the game's result rather than the search's score
    #[arg(long, default_value_t = 0.0, value_parser = fraction)]
    result_weight: f32,
    /// Blend each score with those that followed it, this many plies later on average
    #[arg(long, default_value_t = 8)]
    look_ahead: u8,
    /// Leave out a game whose opening scores beyond this for either side
    #[arg(long, value_name = "CP")]
    max_lead: Option<u16>,
    /// Memory for positions; more of them are streamed from the files
    #[arg(long, default_value_t = data::DEFAULT_MEBIBYTES as u32, value_name = "MIB", value_parser = value_parser!(u32).range(1..=1 << 20))]
    memory: u32,
    /// Keep the run's state here, so that the same command goes on after a kill
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    #[command(flatten)]
    effort: Effort,
}

/// Checks, before hours of training, that the result has somewhere to go and replaces nothing but
/// a network.
fn check_output<G: Learnable>(path: &Path) -> Result<(), Failure> {
    if has_contents(path) {
        let refuse = |cause| about_file(path)(format!("will not overwrite this file: {cause}"));
        Weights::load(path, Shape::of::<G>()).map_err(refuse)?;
    }
    output::check(path).map_err(about_file(path))
}

fn report_epoch(epoch: u64, loss: f64, held_out: Option<[f64; 2]>) {
    let describe = |[target, result]: [f64; 2]| format!("{target:.6} ({result:.6} on results alone)");
    console::say(format!("epoch {epoch}: loss {loss:.6}, held-out loss {}", held_out.map_or("none".into(), describe)));
}

impl TrainArgs {
    fn read<G: Learnable>(&self, for_patterns: bool) -> Result<Dataset, Failure> {
        let (look_ahead, max_lead) = (self.look_ahead.into(), self.max_lead.map(i32::from));
        let labelling = Labelling { look_ahead, result_weight: self.result_weight, max_lead, for_patterns };
        let mut data = Dataset::new::<G>(labelling, (self.memory as usize).saturating_mul(1 << 20));
        for file in &self.files {
            if let Some(damage) = data.add(file, u64::MAX).map_err(about_file(file))? {
                console::remark(format!("warning: {}: {damage}", file.display()));
            }
        }
        let Census { games, duplicates, lopsided, positions, held_out } = data.census;
        if positions == 0 {
            let cause = if lopsided > 0 { " once --max-lead has left games out" } else { "" };
            return Err(format!("the files hold no position to learn from{cause}").into());
        }
        console::say(format!("{games} games: {positions} positions to learn from, {held_out} held out"));
        console::say(format!("duplicates: {}", share(duplicates, games)));
        if max_lead.is_some() {
            console::say(format!("left out as lopsided: {}", share(lopsided, games)));
        }
        Ok(data)
    }

    fn resume<G: Learnable>(&self, trainer: &mut Trainer<G>) -> Result<(), Failure> {
        let Some(path) = &self.checkpoint else { return Ok(()) };
        match std::fs::read(path) {
            Ok(bytes) => trainer.restore(&bytes).map_err(about_file(path))?,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return self.save(trainer),
            Err(error) => return Err(about_file(path)(error)),
        }
        console::say(format!("resumed from {} at {:.0} %", path.display(), 100.0 * trainer.fraction_done()));
        Ok(())
    }

    fn save<G: Learnable>(&self, trainer: &mut Trainer<G>) -> Result<(), Failure> {
        self.checkpoint.iter().try_for_each(|path| output::write(path, &trainer.checkpoint()).map_err(about_file(path)))
    }

    fn train<G: Learnable>(&self) -> Result<(), Failure> {
        let path = output_path(self.output.as_deref(), format!("{}.net", G::NAME))?;
        console::make_way_for(&path);
        check_output::<G>(&path)?;
        if self
            .checkpoint
            .as_ref()
            .is_some_and(|checkpoint| output::is_same(checkpoint, &path) || output::is_stream(checkpoint))
        {
            return Err("--checkpoint needs an ordinary file of its own".into());
        }
        let decay = Decay { to_zero: self.weight_decay, to_start: self.anchor };
        let schedule =
            Schedule { epochs: self.epochs, rate: self.rate, decay, huber: self.huber, seed: self.effort.seed };
        let bytes = match load_weights::<G>(self.from.as_deref())? {
            Some(Weights::Network(_)) if self.patterns => return Err("--patterns cannot start from a network".into()),
            Some(Weights::Network(start)) => self.fit_network::<G>(schedule, Some(&start))?.to_bytes(),
            Some(Weights::Patterns(start)) => self.fit_patterns::<G>(schedule, Some(&start))?.to_bytes(),
            None if self.patterns => self.fit_patterns::<G>(schedule, None)?.to_bytes(),
            None => self.fit_network::<G>(schedule, None)?.to_bytes(),
        };
        output::write(&path, &bytes).map_err(about_file(&path))?;
        console::say(format!("wrote {}", path.display()));
        self.checkpoint.iter().try_for_each(|path| std::fs::remove_file(path).map_err(about_file(path)))
    }

    fn fit_patterns<G: Learnable>(
        &self,
        schedule: Schedule,
        start: Option<&PatternTables>,
    ) -> Result<PatternTables, Failure> {
        if self.neurons.is_some() || self.checkpoint.is_some() || self.anchor > 0.0 || self.huber.is_some() {
            return Err("--neurons, --anchor, --huber and --checkpoint are for networks, not for pattern tables".into());
        }
        let mut fitter = Fitter::<G>::new(schedule, start).ok_or(format!("{} has no pattern tables", G::NAME))?;
        let data = self.read::<G>(true)?;
        let positions = u64::from(self.epochs) * data.census.positions as u64;
        let bar = progress_bar(positions, "positions");
        while let Some(epoch) = fitter.next_epoch() {
            let ControlFlow::Continue(loss) = fitter.epoch(&data, |fraction| {
                bar.set_position((fraction * positions as f64) as u64);
                ControlFlow::<Infallible>::Continue(())
            })?;
            bar.suspend(|| report_epoch(epoch.into(), loss, fitter.held_out_losses(&data)));
        }
        bar.finish_and_clear();
        Ok(fitter.tables(&data)?)
    }

    fn fit_network<G: Learnable>(&self, schedule: Schedule, start: Option<&Network>) -> Result<Network, Failure> {
        let least = start.map_or(BLOCK, |start| start.blocks * BLOCK);
        let neurons = self.neurons.unwrap_or(least);
        if neurons < least {
            return Err(format!("--from has {least} neurons, and a network cannot be narrowed to {neurons}").into());
        }
        let data = self.read::<G>(false)?;
        let mut trainer = Trainer::<G>::new(&data, schedule, start, neurons);
        self.resume(&mut trainer)?;

        let positions = u64::from(self.epochs) * data.census.positions as u64;
        let (bar, mut saved) = (progress_bar(positions, "positions"), Instant::now());
        // A checkpoint that cannot be written is no reason to give up the network.
        let save = |trainer: &mut Trainer<G>| {
            self.save(trainer).unwrap_or_else(|cause| bar.suspend(|| console::remark(format!("warning: {cause}"))));
        };
        while let Some(epoch) = trainer.next_epoch() {
            let ControlFlow::Continue(loss) = trainer.epoch(&data, |trainer| {
                bar.set_position((trainer.fraction_done() * positions as f64) as u64);
                if saved.elapsed() >= CHECKPOINT_INTERVAL {
                    save(trainer);
                    saved = Instant::now();
                }
                ControlFlow::<Infallible>::Continue(())
            })?;
            save(&mut trainer);
            bar.suspend(|| report_epoch(epoch, loss, trainer.held_out_losses(&data)));
        }
        bar.finish_and_clear();
        Ok(trainer.network(&data)?)
    }

    pub fn run<G: Learnable>(self) -> Result<(), Failure> {
        Ok(pool(threads(self.effort.threads))?.install(|| self.train::<G>().map_err(|cause| cause.to_string()))?)
    }
}
