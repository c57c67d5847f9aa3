//! A search's progress in the forms of Leela Zero and KataGo, which Go's GUIs read.

use std::time::Duration;

use super::write::vertices;
use crate::engine::{BackgroundEngine, EngineError, Info, Variation};
use crate::protocol::dispatcher::Output;
use crate::search::Ban;

/// A report lists this many candidates, unless `MultiPV` is above 1.
const CANDIDATES: usize = 20;
/// This is enough for every point of the largest board, and a pass.
const MOST_CANDIDATES: usize = 362;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    #[default]
    LeelaZero,
    KataGo,
}

/// The arguments of an analysis command.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Analysis {
    pub form: Form,
    pub interval: Duration,
    pub bans: Vec<Ban<String>>,
    /// At least this many candidates are listed, even if the search has not tried them.
    pub fewest: usize,
    pub most: Option<usize>,
    pub has_ownership: bool,
    pub has_root_info: bool,
}

/// Writes the reports of one analysis. It changes `MultiPV`, and restores that option when it is closed.
pub struct Reporter {
    analysis: Analysis,
    /// This holds the ownership of each point, and is empty unless ownership was asked for.
    owners: Vec<f32>,
    next_report: Duration,
    most_listed: usize,
    usual_lines: usize,
}

impl Reporter {
    pub fn open(analysis: Analysis, owners: Vec<f32>, engine: &mut BackgroundEngine) -> Result<Self, EngineError> {
        let usual_lines = engine.options().lines;
        let lines = analysis.most.unwrap_or(if usual_lines == 1 { CANDIDATES } else { usual_lines });
        let most_listed = lines.max(analysis.fewest).clamp(1, MOST_CANDIDATES);
        // The root's figures need every move's visits. Only in Go do more lines cost the search nothing.
        let needs_all = analysis.has_root_info && super::go_position(engine).is_ok();
        engine.set_option("MultiPV", &if needs_all { MOST_CANDIDATES } else { most_listed }.to_string())?;
        Ok(Self { analysis, owners, next_report: Duration::ZERO, most_listed, usual_lines })
    }

    pub fn update(&mut self, info: &Info, output: &mut Output) {
        if info.time >= self.next_report {
            self.next_report += self.analysis.interval;
            self.report(info, output);
        }
    }

    pub fn close(self, last: Option<&Info>, engine: &mut BackgroundEngine, output: &mut Output) {
        last.into_iter().for_each(|info| self.report(info, output));
        engine.set_option("MultiPV", &self.usual_lines.to_string()).unwrap_or_else(|error| log::error!("{error}"));
    }

    fn report(&self, info: &Info, output: &mut Output) {
        let uses_playouts = info.variations.iter().any(|variation| variation.playouts > 0);
        let is_listed = |&(rank, variation): &(usize, &Variation)| {
            !variation.moves.is_empty() && (variation.playouts > 0 || !uses_playouts || rank < self.analysis.fewest)
        };
        let describe = |(order, (_, variation)): (usize, (usize, &Variation))| {
            let visits = if uses_playouts { u64::from(variation.playouts) } else { info.nodes };
            let (first, line) = (vertices(&variation.moves[..1]), vertices(&variation.moves));
            let evaluation = self.evaluation(variation.score.win_rate(), lead_of(variation));
            format!("info move {first} visits {visits} {evaluation} order {order} pv {line}")
        };
        let mut parts: Vec<_> = info
            .variations
            .iter()
            .take(self.most_listed)
            .enumerate()
            .filter(is_listed)
            .enumerate()
            .map(describe)
            .collect();
        if parts.is_empty() {
            return;
        }
        parts.extend(self.analysis.has_root_info.then(|| self.root_info(info)));
        parts.extend(self.analysis.has_ownership.then(|| "ownership".into()));
        parts.extend(self.owners.iter().map(|owner| format!("{owner:.3}")));
        output.line(parts.join(" "));
    }

    /// The root's figures are the means over all its moves' visits. A search without visits gives its best move's.
    fn root_info(&self, Info { variations, nodes, .. }: &Info) -> String {
        let visits: u64 = variations.iter().map(|variation| u64::from(variation.playouts)).sum();
        let mean = |figure: fn(&Variation) -> Option<f32>| match visits {
            0 => figure(variations.first()?),
            _ => variations.iter().map(|line| Some(figure(line)? * line.playouts as f32 / visits as f32)).sum(),
        };
        let win_rate = mean(|variation| Some(variation.score.win_rate())).unwrap_or(0.5);
        format!("rootInfo visits {} {}", visits.max(*nodes), self.evaluation(win_rate, mean(lead_of)))
    }

    fn evaluation(&self, win_rate: f32, lead: Option<f32>) -> String {
        match (self.analysis.form, lead) {
            (Form::LeelaZero, _) => format!("winrate {}", (win_rate * 10_000.0).round()),
            // GUIs tell the two forms apart by the decimal point, and the older ones read `scoreMean`.
            (Form::KataGo, Some(lead)) => format!("winrate {win_rate:.4} scoreMean {lead:.2} scoreLead {lead:.2}"),
            (Form::KataGo, None) => format!("winrate {win_rate:.4}"),
        }
    }
}

fn lead_of(variation: &Variation) -> Option<f32> {
    variation.lead.map(|lead| lead as f32 / 100.0)
}
