//! `secateur train`.

use std::path::{Path, PathBuf};

use clap::{Args, value_parser};

use super::{Effort, load_network};
use crate::cli::{Failure, about_file, console, progress_bar};
use crate::engine::catalog::{Learnable, LearnableVisitor};
use crate::learn::{Dataset, Schedule, Trainer};
use crate::network::{BLOCK, Network, Shape};

fn fraction(text: &str) -> Result<f32, String> {
    text.parse().ok().filter(|value| (0.0..=1.0).contains(value)).ok_or("expected a number from 0 to 1".into())
}

fn neurons(text: &str) -> Result<usize, String> {
    let fits = |&count: &usize| count.is_multiple_of(BLOCK) && (1..=Network::MOST_NEURONS).contains(&count);
    text.parse().ok().filter(fits).ok_or(format!("expected a multiple of {BLOCK}, up to {}", Network::MOST_NEURONS))
}

#[derive(Args)]
pub struct TrainArgs {
    /// Self-play files
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Network file to write [default: GAME.net]
    #[arg(long, short)]
    output: Option<PathBuf>,
    /// Network to start from, instead of random weights
    #[arg(long, conflicts_with = "neurons")]
    from: Option<PathBuf>,
    /// Width of the hidden layer
    #[arg(long, default_value_t = 64, value_parser = neurons)]
    neurons: usize,
    /// Passes over the data
    #[arg(long, default_value_t = 12, value_parser = value_parser!(u16).range(1..))]
    epochs: u16,
    /// Learning rate at the start
    #[arg(long, default_value_t = 0.004, value_parser = fraction)]
    rate: f32,
    /// Pull of the weights towards zero
    #[arg(long, default_value_t = 0.2, value_parser = fraction)]
    weight_decay: f32,
    /// Share of the target that is the game's result rather than the search's score
    #[arg(long, default_value_t = 0.0, value_parser = fraction)]
    result_weight: f32,
    /// Blend each score with those that followed it, this many plies later on average
    #[arg(long, default_value_t = 8)]
    look_ahead: u8,
    #[command(flatten)]
    effort: Effort,
}

/// Checks, before hours of training, that the result has somewhere to go and replaces nothing but
/// a network. Returns the file that it is first written to.
fn prepare_output<G: Learnable>(path: &Path) -> Result<PathBuf, Failure> {
    if path.metadata().is_ok_and(|file| file.len() > 0) {
        let refuse = |cause| about_file(path)(format!("will not overwrite this file: {cause}"));
        Network::load(path, Shape::of::<G>()).map_err(refuse)?;
    }
    let mut draft = path.as_os_str().to_owned();
    draft.push(format!(".{}.part", std::process::id()));
    std::fs::File::create_new(&draft).and_then(|_| std::fs::remove_file(&draft)).map_err(about_file(path))?;
    Ok(draft.into())
}

impl LearnableVisitor for TrainArgs {
    type Output = Result<(), Failure>;

    fn visit<G: Learnable>(self) -> Self::Output {
        let path = self.output.unwrap_or_else(|| format!("{}.net", G::NAME).into());
        let draft = prepare_output::<G>(&path)?;
        let start = load_network::<G>(self.from.as_deref())?;
        let mut data = Dataset::<G>::new(self.look_ahead.into());
        for file in &self.files {
            if let Some(damage) = data.load(file).map_err(about_file(file))? {
                console::remark(format_args!("warning: {}: {damage}", file.display()));
            }
        }
        let positions = data.training.len();
        if positions == 0 {
            return Err("the files hold no position to learn from".into());
        }
        console::say(format_args!(
            "{} games: {positions} positions to learn from, {} held out",
            data.games,
            data.held_out.len()
        ));

        let Self { epochs, rate, weight_decay, result_weight, effort, .. } = self;
        let (epochs, threads, seed) = (usize::from(epochs), effort.threads(), effort.seed);
        let schedule = Schedule { epochs, rate, weight_decay, result_weight, threads, seed };
        let mut trainer = Trainer::new(data, schedule, start.as_ref(), self.neurons);
        let bar = progress_bar((epochs * positions) as u64, "positions");
        for epoch in 1..=epochs {
            let loss = trainer.epoch(|batch| bar.inc(batch as u64));
            let describe = |[target, result]: [f64; 2]| format!("{target:.6} ({result:.6} on results alone)");
            let held_out = trainer.held_out_losses().map_or("none".into(), describe);
            bar.suspend(|| console::say(format_args!("epoch {epoch}: loss {loss:.6}, held-out loss {held_out}")));
        }
        bar.finish_and_clear();
        let bytes = trainer.network().to_bytes();
        std::fs::write(&draft, bytes).and_then(|()| std::fs::rename(&draft, &path)).map_err(about_file(&path))?;
        console::say(format_args!("wrote {}", path.display()));
        Ok(())
    }
}
