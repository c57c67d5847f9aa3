//! A searched tree as Graphviz DOT.

use std::fmt::{self, Write};

use crate::engine::Playable;
use crate::model::{Path, Score, Style, Window};
use crate::search::classic::{SearchTree, Visit};

const PREAMBLE: &str = r#"digraph search {
  graph [ordering=out, nodesep=0.15, ranksep=0.45, fontname=Helvetica, fontsize=10,
    label="\nboxes: MAX to move    ellipses: MIN to move    values: for MAX    #n: order of first visit\nred: principal variation    dashed: cut"]
  node [fontname=Helvetica, fontsize=11, style=filled, margin=0.06, width=0.5, height=0.4]
  edge [fontname=Helvetica, fontsize=10, arrowhead=none]
"#;

/// The text, and how many nodes it holds. `line` is the principal variation.
pub fn draw<G: Playable>(
    root: &G,
    record: &SearchTree<G::Move>,
    line: &[G::Move],
) -> Result<(String, usize), fmt::Error> {
    let mut drawing = Drawing::<G> { record, path: Path::default(), text: PREAMBLE.into(), nodes: record.visits.len() };
    drawing.node(root, 0, true, Some(line))?;
    Ok((drawing.text + "}", drawing.nodes))
}

struct Drawing<'a, G: Playable> {
    record: &'a SearchTree<G::Move>,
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
    fn node(&mut self, position: &G, index: usize, is_max: bool, line: Option<&[G::Move]>) -> fmt::Result {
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
