//! `secateur tune`: SPSA on the searches' constants.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::{Args, value_parser};
use serde_json::json;

use super::console::{remark, say};
use super::engine_flags::EngineFlags;
use super::game_flags::GameFlags;
use super::matches::{LimitFlags, OpeningFlags, stop_on_signal};
use super::{Failure, about_file, progress_bar, threads};
use crate::arena::FinishedGame;
use crate::arena::spsa::{Spsa, SpsaParameter};
use crate::arena::tuner::Tuner;
use crate::engine::GameId;
use crate::model::notation::choose;
use crate::runtime::{output, text};

const SAVE_INTERVAL: Duration = Duration::from_secs(10);
const EXAMPLES: &str = "Examples:
  secateur tune --tc 2+0.02 --games 20000 --only lmr_,rfp_ -o tuned.txt
  secateur tune --list        # as input for OpenBench's SPSA";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct TuneArgs {
    /// Games to play
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = value_parser!(u64).range(1..))]
    games: u64,
    /// Only the parameters whose names begin so [default: all that the game uses under these limits]
    #[arg(long, value_name = "PREFIX,...", value_delimiter = ',')]
    only: Vec<String>,
    /// Tune the parameters that this file lists, from its values
    #[arg(long, value_name = "FILE", conflicts_with = "only")]
    from: Option<PathBuf>,
    /// Print the parameters, and tune nothing
    #[arg(long)]
    list: bool,
    /// Keep the values in this file as they change
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Games at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=4096))]
    concurrency: Option<u16>,
    /// Print one JSON object for each parameter
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    openings: OpeningFlags,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    options: EngineFlags,
}

/// The perturbation is a twentieth of the range, as OpenBench advises. OpenBench's rate of 0.002 suits runs that are
/// ten times as long as one machine can afford, so the rate here is higher.
fn with_default_gains((name, range): (&str, [i32; 3])) -> SpsaParameter {
    let [value, min, max] = range.map(f64::from);
    SpsaParameter { name: name.into(), value, min, max, c_end: ((max - min) / 20.0).max(0.5), r_end: 0.01 }
}

fn read_parameters(path: &Path, game: GameId) -> Result<Vec<SpsaParameter>, Failure> {
    let text = text::read_input(path).map_err(about_file(path))?;
    let read = |line: &str| {
        let parameter: SpsaParameter = line.parse()?;
        let [_, min, max] = choose("parameter", &parameter.name, game.parameters.ranges())?;
        let fits = parameter.min >= min.into() && parameter.max <= max.into();
        if fits { Ok(parameter) } else { Err(format!("{} must stay within {min} and {max}", parameter.name)) }
    };
    let lines = (1..).zip(text.lines()).filter(|(_, line)| line.contains(char::is_alphanumeric));
    lines.map(|(at, line)| read(line).map_err(|cause| format!("{}:{at}: {cause}", path.display()).into())).collect()
}

impl TuneArgs {
    fn parameters(&self, tuner: &Tuner) -> Result<Vec<SpsaParameter>, Failure> {
        if let Some(path) = &self.from {
            return read_parameters(path, tuner.game);
        }
        let mut parameters: Vec<_> = tuner.game.parameters.ranges().into_iter().map(with_default_gains).collect();
        if let Some(prefix) =
            self.only.iter().find(|&prefix| !parameters.iter().any(|parameter| parameter.name.starts_with(prefix)))
        {
            return Err(format!("no parameter's name begins with {prefix}; --list shows them").into());
        }
        // A parameter that the search never reads would only drift.
        let is_read = |name: &str| match name.starts_with("time_") {
            true => tuner.engines[0].limits.clock.is_some(),
            false => name.starts_with("mcts_") == tuner.game.conventions().uses_playouts,
        };
        parameters.retain(|SpsaParameter { name, .. }| match &self.only[..] {
            [] => self.list || is_read(name),
            prefixes => prefixes.iter().any(|prefix| name.starts_with(prefix)),
        });
        Ok(parameters)
    }

    fn save(&self, parameters: &[SpsaParameter]) -> Result<(), Failure> {
        let text: String = parameters.iter().map(|parameter| format!("{parameter}\n")).collect();
        self.output.iter().try_for_each(|path| output::write(path, text.as_bytes()).map_err(about_file(path)))
    }

    pub fn run(&self, game: GameId, flags: &GameFlags) -> Result<ExitCode, Failure> {
        let options = self.options.options(flags);
        if let Some(path) = &self.output {
            if path.is_file() {
                read_parameters(path, game)
                    .map_err(|cause| format!("will not overwrite a file of another kind: {cause}"))?;
            }
            output::check(path).map_err(about_file(path))?;
        }
        let ((openings, status), stop) = (self.openings.read(game, &options)?, stop_on_signal()?);
        let engines = self.limits.own_engines(&options)?;
        let concurrency = threads(self.concurrency);
        let tuner = Tuner { game, engines, openings, concurrency, stop: &stop };
        let mut spsa =
            Spsa { parameters: self.parameters(&tuner)?, pairs: self.games.div_ceil(2), seed: self.openings.seed() };
        if spsa.parameters.is_empty() {
            return Err("there is no parameter to tune".into());
        }
        let (bar, mut saved) = (progress_bar(2 * spsa.pairs, "games"), Instant::now());
        let on_pair = |spsa: &Spsa, games: &[FinishedGame; 2]| {
            bar.inc(2);
            let forfeits = games.iter().filter(|game| game.fault.is_some());
            for result in forfeits.filter_map(|game| game.record.result.as_ref()) {
                bar.suspend(|| remark(format!("warning: {}; the pair does not count", result.reason)));
            }
            if saved.elapsed() >= SAVE_INTERVAL && !self.output.as_deref().is_some_and(output::is_stream) {
                self.save(&spsa.parameters).unwrap_or_else(|cause| bar.suspend(|| remark(format!("warning: {cause}"))));
                saved = Instant::now();
            }
        };
        let tuned = if self.list { Ok(()) } else { tuner.tune(&mut spsa, on_pair) };
        bar.finish_and_clear();
        for parameter @ SpsaParameter { name, value, min, max, .. } in &spsa.parameters {
            if self.json {
                say(json!({ "name": name, "value": value, "min": min, "max": max }))
            } else {
                say(parameter)
            }
        }
        self.save(&spsa.parameters)?;
        Ok(tuned.map(|()| status)?)
    }
}
