//! `secateur train`.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::{Args, value_parser};

use super::{Effort, between, load_weights, neurons, output_path, share};
use crate::cli::{Failure, about_file, console, progress_bar};
use crate::learn::Learner;
use crate::learn::data::{self, Census, Dataset, Labelling};
use crate::learn::training::{Decay, Schedule, Training};
use crate::network::{Kind, Weights};
use crate::runtime::output;

const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(30);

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
    /// Train a network on patterns, the strongest evaluation for Othello and draughts [default: as --from is]
    #[arg(long, conflicts_with = "patterns")]
    pattern_network: bool,
    /// Width of the hidden layer; a narrower --from is widened [default: its width, or 64]
    #[arg(long, value_parser = neurons)]
    neurons: Option<usize>,
    /// Passes over the data
    #[arg(long, default_value_t = 12, value_parser = value_parser!(u16).range(1..))]
    epochs: u16,
    /// Learning rate at its highest, near the start [default: 0.004; a pattern network has its game's own]
    #[arg(long, value_parser = between(0.0, 1.0))]
    rate: Option<f32>,
    /// Pull of the weights towards zero [default: 0.2, or 0.002 for a pattern network]
    #[arg(long, value_parser = between(0.0, 1.0))]
    weight_decay: Option<f32>,
    /// Pull of the weights towards those of --from, whose games may be gone
    #[arg(long, default_value_t = 0.0, value_parser = between(0.0, 100.0), requires = "from")]
    anchor: f32,
    /// An error in the winning chance counts as its square up to this, and then in proportion [default: always squared]
    #[arg(long, value_name = "ERROR", value_parser = between(0.001, 1.0))]
    huber: Option<f32>,
    /// Share of the target that is the game's result rather than the search's score
    #[arg(long, default_value_t = 0.0, value_parser = between(0.0, 1.0))]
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
    pub(super) effort: Effort,
}

fn report_epoch(epoch: u64, loss: f64, held_out: Option<[f64; 2]>) {
    let describe = |[target, result]: [f64; 2]| format!("{target:.6} ({result:.6} on results alone)");
    console::say(format!("epoch {epoch}: loss {loss:.6}, held-out loss {}", held_out.map_or("none".into(), describe)));
}

impl TrainArgs {
    fn read(&self, learner: &Learner, for_patterns: bool) -> Result<Dataset, Failure> {
        let (look_ahead, max_lead) = (self.look_ahead.into(), self.max_lead.map(i32::from));
        let labelling = Labelling { look_ahead, result_weight: self.result_weight, max_lead, for_patterns };
        let mut data = (learner.dataset)(labelling, (self.memory as usize).saturating_mul(1 << 20));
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

    /// Refuses the flags that do not suit the model, and returns its kind.
    fn check_model(&self, start: Option<&Weights>) -> Result<Kind, Failure> {
        let flags = [
            (self.patterns, Kind::PatternTables, "--patterns"),
            (self.pattern_network, Kind::PatternNetwork, "--pattern-network"),
        ];
        let asked = flags.into_iter().find(|&(is_given, ..)| is_given);
        let kind = start.map(Weights::kind).or(asked.map(|(_, kind, _)| kind)).unwrap_or(Kind::Nnue);
        let has_network_flags =
            self.neurons.is_some() || self.checkpoint.is_some() || self.anchor > 0.0 || self.huber.is_some();
        if let Some((.., flag)) = asked.filter(|&(_, asked, _)| asked != kind) {
            return Err(format!("{flag} cannot start from {}", kind.name()).into());
        }
        if kind != Kind::Nnue && has_network_flags {
            let cause =
                format!("--neurons, --anchor, --huber and --checkpoint are for an NNUE, not for {}", kind.name());
            return Err(cause.into());
        }
        if let Some((least, neurons)) = start.map(Weights::neurons).zip(self.neurons).filter(|(old, new)| new < old) {
            return Err(format!("--from has {least} neurons, and a network cannot be narrowed to {neurons}").into());
        }
        Ok(kind)
    }

    fn train(&self, mut training: Training, positions: u64) -> Result<Weights, Failure> {
        if let Some(path) = &self.checkpoint
            && training.resume(path).map_err(about_file(path))?
        {
            console::say(format!("resumed from {} at {:.0} %", path.display(), 100.0 * training.fraction_done()));
        }
        let (bar, mut saved) = (progress_bar(positions, "positions"), Instant::now());
        // A checkpoint that cannot be written is no reason to give up the network.
        let save = |training: &mut Training| {
            if let Err(cause) =
                self.checkpoint.iter().try_for_each(|path| training.save(path).map_err(about_file(path)))
            {
                bar.suspend(|| console::remark(format!("warning: {cause}")));
            }
        };
        let mut before_batch = |training: &mut Training| {
            bar.set_position((training.fraction_done() * positions as f64) as u64);
            if saved.elapsed() >= CHECKPOINT_INTERVAL {
                save(training);
                saved = Instant::now();
            }
            ControlFlow::Continue(())
        };
        let weights = training.run(&mut before_batch, &|training, epoch, loss| {
            save(training);
            bar.suspend(|| report_epoch(epoch, loss, training.held_out_losses()));
        })?;
        bar.finish_and_clear();
        Ok(weights.expect("`before_batch` never stops the training"))
    }

    pub fn run(&self, learner: &Learner) -> Result<(), Failure> {
        let default = format!("{}.net", learner.shape.game);
        let path = output_path(self.output.as_deref(), &default, |path| Weights::load(path, learner.shape))?;
        if self.checkpoint.as_ref().is_some_and(|file| output::is_same(file, &path) || output::is_stream(file)) {
            return Err("--checkpoint needs an ordinary file of its own".into());
        }
        let start = load_weights(learner, self.from.as_deref())?;
        let kind = self.check_model(start.as_ref())?;
        let (rate, to_zero) = match kind {
            Kind::PatternNetwork => learner.pattern_network_rate_and_decay(start.is_some()),
            _ => (0.004, 0.2),
        };
        let decay = Decay { to_zero: self.weight_decay.unwrap_or(to_zero), to_start: self.anchor };
        let (rate, seed) = (self.rate.unwrap_or(rate), self.effort.seed);
        let schedule = Schedule { epochs: self.epochs, rate, decay, huber: self.huber, seed };
        let trainer = learner.trainer(schedule, start.as_ref(), self.neurons, kind)?;
        let data = self.read(learner, kind != Kind::Nnue)?;
        let positions = u64::from(self.epochs) * data.census.positions as u64;
        let weights = self.train(Training::new(trainer, &data, schedule), positions)?;
        output::write(&path, &weights.to_bytes()).map_err(about_file(&path))?;
        console::say(format!("wrote {}", path.display()));
        self.checkpoint.iter().try_for_each(|path| std::fs::remove_file(path).map_err(about_file(path)))
    }
}
