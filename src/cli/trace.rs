//! `secateur trace`: the tree that a classic algorithm visited, as Graphviz DOT.

use std::fmt::Write as _;
use std::io::{self, Write as _};

use clap::{Args, value_parser};

use super::Failure;
use crate::engine::Algorithm;
use crate::engine::catalog::{Playable, Visitor};
use crate::model::{Control, Crew, Depth, MAX_PLY, Path, Score, Style, Window};
use crate::network::Source;
use crate::search::classic::{self, Aids, Record, Visit};
use crate::search::{Goal, Task};
use crate::table::Store;

/// Visits allowed for each node that may be drawn: pre-searches and re-searches draw nothing new.
const VISITS_PER_NODE: u64 = 200;

const PREAMBLE: &str = r#"digraph search {
  graph [ordering=out, nodesep=0.15, ranksep=0.45, fontname=Helvetica, fontsize=10,
    label="\nboxes: MAX to move    ellipses: MIN to move    values: for MAX    #n: order of first visit\nred: principal variation    dashed: cut"]
  node [fontname=Helvetica, fontsize=11, style=filled, margin=0.06, width=0.5, height=0.4]
  edge [fontname=Helvetica, fontsize=10, arrowhead=none]
"#;

#[derive(Args)]
pub struct TraceArgs {
    /// A classic algorithm, from minimax to mtdf
    #[arg(long, default_value = "alphabeta")]
    algorithm: Algorithm,
    /// Its aids, like sort,hash
    #[arg(long, default_value = "")]
    aids: Aids,
    /// Plies to search
    #[arg(long, default_value_t = 2, value_parser = value_parser!(Depth).range(1..=MAX_PLY as i64))]
    depth: Depth,
    /// The position, in the game's notation [default: the start position]
    #[arg(long, allow_hyphen_values = true)]
    fen: Option<String>,
    /// Seed of a start position that is dealt
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The most nodes to draw, cut branches included
    #[arg(long, default_value_t = 1000, value_parser = value_parser!(u32).range(1..=100_000))]
    max_nodes: u32,
}

impl Visitor for TraceArgs {
    type Output = Result<(), Failure>;

    fn visit<G: Playable>(self) -> Self::Output {
        let Algorithm::Classic(algorithm) = self.algorithm else {
            return Err(
                "trace draws the classic algorithms: minimax, negamax, alphabeta, scout, pvs, sss and mtdf".into()
            );
        };
        let root = self.fen.map_or_else(|| Ok(G::start(self.seed)), |text| G::parse(&text, Style::default()))?;
        if root.outcome().is_some() {
            return Err("the game is over, so there is no tree to draw".into());
        }
        let task = Task {
            root: &root,
            path: &Path::default(),
            moves: &root.moves(),
            evaluator: &G::Evaluator::create(None),
            tablebase: None,
            goal: Goal { depth: Some(self.depth), ..Goal::default() },
            seed: self.seed,
            control: &Control::new(Some(VISITS_PER_NODE * u64::from(self.max_nodes)), None),
            crew: &Crew::default(),
            report: &|_| (),
        };
        let too_large = || {
            format!(
                "the tree has more than {} nodes, too many to draw; lower --depth or raise --max-nodes",
                self.max_nodes
            )
        };
        let traced = classic::trace(algorithm, self.aids, &task, &mut Store::new(16))?;
        let (record, line) =
            traced.filter(|(record, _)| record.visits.len() <= self.max_nodes as usize).ok_or_else(too_large)?;
        let mut drawing =
            Drawing::<G> { record: &record, path: Path::default(), text: PREAMBLE.into(), nodes: record.visits.len() };
        drawing.node(&root, 0, true, Some(&line.moves))?;
        if drawing.nodes > self.max_nodes as usize {
            return Err(too_large().into());
        }
        Ok(writeln!(io::stdout(), "{}}}", drawing.text)?)
    }
}

struct Drawing<'a, G: Playable> {
    record: &'a Record<G::Move>,
    path: Path,
    text: String,
    /// The visited nodes, and the cut ones so far.
    nodes: usize,
}

fn score_text(score: Score) -> String {
    match score.plies_to_end() {
        Some(plies) => format!("{} at ply {plies}", if score.is_win() { "win" } else { "loss" }),
        None => score.0.to_string(),
    }
}

/// What the search showed of a node's value, for MAX.
fn value_text<M>(visit: &Visit<M>, is_max: bool) -> String {
    let known = Window { alpha: visit.lower, beta: visit.upper };
    match if is_max { known } else { -known } {
        Window::FULL => "?".into(),
        Window { alpha, beta } if alpha == beta => score_text(alpha),
        Window { alpha, beta: Score::INFINITE } => format!("≥ {}", score_text(alpha)),
        Window { alpha, beta } if alpha == Window::FULL.alpha => format!("≤ {}", score_text(beta)),
        Window { alpha, beta } => format!("{} to {}", score_text(alpha), score_text(beta)),
    }
}

impl<G: Playable> Drawing<'_, G> {
    /// `line` is the rest of the principal variation, if the node is on it.
    fn node(&mut self, position: &G, index: usize, is_max: bool, line: Option<&[G::Move]>) -> std::fmt::Result {
        const ON_LINE: &str = ", color=red3, penwidth=2.5";
        const SHAPES: [&str; 2] = ["ellipse", "box"];
        let visit = &self.record.visits[index];
        let again = if visit.times > 1 { format!(" ×{}", visit.times) } else { String::new() };
        writeln!(
            self.text,
            r#"  n{index} [shape={}, fillcolor={}, label=<<b>{}</b><br/><font point-size="8">#{}{again}</font>>{}]"#,
            SHAPES[usize::from(is_max)],
            if is_max { "lightblue" } else { "wheat" },
            value_text(visit, is_max),
            index + 1,
            if line.is_some() { ON_LINE } else { "" },
        )?;
        let untried = self
            .path
            .moves(position)
            .into_iter()
            .filter(|&mv| !visit.is_leaf && self.record.child(index, mv).is_none());
        for mv in visit.children.iter().map(|&(mv, _)| mv).chain(untried).collect::<Vec<_>>() {
            let label = position.move_text(mv, Style::default());
            let Some(child) = self.record.child(index, mv) else {
                self.nodes += 1;
                let (cut, shape) = (self.nodes, SHAPES[usize::from(!is_max)]);
                writeln!(self.text, r#"  cut{cut} [shape={shape}, style=dashed, color=gray50, label=""]"#)?;
                writeln!(self.text, r#"  n{index} -> cut{cut} [label=" {label}", style=dashed, color=gray50]"#)?;
                continue;
            };
            let rest = line.and_then(|line| line.strip_prefix(&[mv]));
            writeln!(
                self.text,
                r#"  n{index} -> n{child} [label=" {label}"{}]"#,
                if rest.is_some() { ON_LINE } else { "" }
            )?;
            self.path.push(position);
            self.node(&position.after(mv), child, !is_max, rest)?;
            self.path.pop();
        }
        Ok(())
    }
}
