//! The rows and the total, as text or as JSON lines.

use std::io;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::benchmark::suite::{CaseResult, Verdict};
use crate::cli::file_report::FileReport;
use crate::engine::Variation;
use crate::model::notation::printable;

/// A text row shows only this many moves of a line.
const SHOWN_MOVES: usize = 8;
/// The names of the verdicts, in the order of [`Verdict`].
const STATUSES: [&str; 4] = ["ok", "wrong", "unchecked", "failed"];

fn text_row(line: usize, result: &CaseResult) -> String {
    let CaseResult { id, verdict, answer, expected, .. } = result;
    let (score, moves) = match (result.perft_depth, answer.info.variations.first()) {
        (Some(depth), _) => (format!("perft {depth}"), String::new()),
        (None, Some(best)) => (best.score_text(), abridged(&best.moves)),
        (None, None) => ("-".into(), String::new()),
    };
    let status = if *verdict == Verdict::Unchecked { "-" } else { STATUSES[*verdict as usize] };
    let (proof, nodes) = (answer.proof.map_or("-", |outcome| outcome.name()), answer.info.nodes);
    let expected = expected.iter().filter(|_| *verdict == Verdict::Wrong).map(|text| format!("expected {text}"));
    let remarks: Vec<_> = id.iter().cloned().chain(expected).chain(answer.notes.iter().cloned()).collect();
    let remarks = if remarks.is_empty() { String::new() } else { format!("({})", remarks.join("; ")) };
    let tail = format!("{moves}  {}", printable(&remarks));
    let millis = milliseconds(result.time);
    let row = format!("{line:6}  {status:6}  {score:11}  {proof:6}  {nodes:11}  {millis:9.2}  {}", tail.trim());
    let others = answer.info.variations.iter().skip(1);
    let others = others.map(|other| format!("{:16}{:46}{}", "", other.score_text(), abridged(&other.moves)));
    let drawing = result.drawing.iter().map(|drawing| format!("{drawing}\n"));
    [row.trim_end().into()].into_iter().chain(others).chain(drawing).collect::<Vec<String>>().join("\n")
}

fn json_row(line: usize, result @ CaseResult { answer, .. }: &CaseResult) -> Value {
    let variation = |line: &Variation| match line.moves_to_end() {
        Some(mate) => json!({"depth": line.depth, "mate": mate, "pv": line.moves.join(" ")}),
        None => json!({"depth": line.depth, "cp": line.score.0, "pv": line.moves.join(" ")}),
    };
    let mut row = json!({
        "line": line,
        "id": result.id,
        "fen": result.fen,
        "status": STATUSES[result.verdict as usize],
        "expected": result.expected,
        "bestmove": answer.best_move(),
        "lines": answer.info.variations.iter().map(variation).collect::<Vec<_>>(),
        "proven": answer.proof.map(|outcome| outcome.name()),
        "perft": result.perft_depth,
        "nodes": answer.info.nodes,
        "ms": milliseconds(result.time),
        "drawing": result.drawing,
        "notes": answer.notes,
        "errors": answer.errors,
    });
    if let Some(chances) = answer.info.variations.first().and_then(|best| best.chances) {
        row["wdl"] = json!(chances);
    }
    row
}

fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

fn abridged(moves: &[String]) -> String {
    let shown = moves[..moves.len().min(SHOWN_MOVES)].join(" ");
    if moves.len() > SHOWN_MOVES { shown + " ..." } else { shown }
}

pub struct Report {
    output: FileReport,
    is_json: bool,
    /// The number of rows with each [`Verdict`].
    counts: [usize; 4],
    bad_lines: usize,
    nodes: u64,
    started: Instant,
}

impl Report {
    pub fn new(output: FileReport, is_json: bool) -> Self {
        Self { output, is_json, counts: [0; 4], bad_lines: 0, nodes: 0, started: Instant::now() }
    }

    fn print(&self, text: impl std::fmt::Display) -> io::Result<()> {
        self.output.print(&format!("{text}\n"))
    }

    pub fn advance(&self, bytes: u64) {
        self.output.advance(bytes, format_args!("{} positions", self.counts.iter().sum::<usize>() + self.bad_lines));
    }

    pub fn row(&mut self, line: usize, result: &CaseResult) -> io::Result<()> {
        if !self.is_json && self.counts == [0; 4] {
            self.print("  line  check   score        proven        nodes         ms  moves")?;
        }
        for cause in &result.answer.errors {
            if result.verdict == Verdict::Failed {
                self.output.complain(line, cause)
            } else {
                self.output.complain_once(line, cause)
            }
        }
        self.counts[result.verdict as usize] += 1;
        self.nodes += result.answer.info.nodes;
        if self.is_json { self.print(json_row(line, result)) } else { self.print(text_row(line, result)) }
    }

    pub fn bad_line(&mut self, line: usize, cause: &str) -> io::Result<()> {
        self.bad_lines += 1;
        self.output.complain(line, cause);
        if self.is_json { self.print(json!({"line": line, "status": "bad", "errors": [cause]})) } else { Ok(()) }
    }

    /// Prints the total, and returns whether no row was wrong, failed or bad.
    pub fn finish(self) -> io::Result<bool> {
        self.output.clear();
        let ([right, wrong, unchecked, failed], bad, nodes) = (self.counts, self.bad_lines, self.nodes);
        let (total, time) = (right + wrong + unchecked + failed + bad, self.started.elapsed());
        let counts = STATUSES.into_iter().zip(self.counts).chain([("bad", bad)]);
        if self.is_json {
            let mut summary = json!({"total": total, "nodes": nodes, "ms": milliseconds(time)});
            counts.for_each(|(name, count)| summary[name] = count.into());
            self.print(summary)?;
        } else {
            let parts = counts.filter(|(_, count)| *count > 0).map(|(name, count)| format!("{count} {name}"));
            let parts = parts.collect::<Vec<_>>().join(", ");
            self.print(format!("total {total}: {parts}; {nodes} nodes in {:.3} s", time.as_secs_f64()))?;
        }
        Ok(wrong + failed + bad == 0)
    }
}
