//! The rows and the total, as text or as JSON lines.

use crate::model::notation::printable;
use std::io;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::cli::file_report::FileReport;
use crate::engine::{Answer, Variation};

/// The moves of a line that a text row shows.
const SHOWN_MOVES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Right,
    Wrong,
    /// The file holds no answer.
    Unchecked,
    /// An error left a puzzle undecided.
    Failed,
}

impl Mark {
    fn name(self) -> &'static str {
        ["ok", "wrong", "unchecked", "failed"][self as usize]
    }
}

pub enum Finding {
    Answer(Answer),
    Count { depth: usize, count: u64 },
    Nothing,
}

impl Finding {
    fn lines(&self) -> &[Variation] {
        if let Self::Answer(answer) = self { &answer.info.variations } else { &[] }
    }

    pub fn best_line(&self) -> Option<&Variation> {
        self.lines().first()
    }

    fn nodes(&self) -> u64 {
        match self {
            Self::Answer(answer) => answer.info.nodes,
            Self::Count { count, .. } => *count,
            Self::Nothing => 0,
        }
    }

    fn proof(&self) -> Option<&'static str> {
        let Self::Answer(Answer { proof: Some(outcome), .. }) = self else { return None };
        Some(outcome.name())
    }
}

pub struct Row {
    pub id: Option<String>,
    pub fen: String,
    pub mark: Mark,
    pub finding: Finding,
    pub expected: Option<String>,
    pub time: Duration,
    pub drawing: Option<String>,
    pub notes: Vec<String>,
    pub errors: Vec<String>,
}

impl Row {
    pub fn new(mark: Mark, finding: Finding) -> Self {
        let (id, fen, expected, time, drawing, notes, errors) = Default::default();
        Self { id, fen, mark, finding, expected, time, drawing, notes, errors }
    }

    fn text(&self, line: usize) -> String {
        let (score, moves) = match (&self.finding, self.finding.best_line()) {
            (Finding::Count { depth, .. }, _) => (format!("perft {depth}"), String::new()),
            (_, Some(best)) => (best.score_text(), abridged(&best.moves)),
            (_, None) => ("-".into(), String::new()),
        };
        let mark = if self.mark == Mark::Unchecked { "-" } else { self.mark.name() };
        let (proof, nodes) = (self.finding.proof().unwrap_or("-"), self.finding.nodes());
        let expected = self.expected.iter().filter(|_| self.mark == Mark::Wrong).map(|text| format!("expected {text}"));
        let remarks: Vec<_> = self.id.iter().cloned().chain(expected).chain(self.notes.iter().cloned()).collect();
        let remarks = if remarks.is_empty() { String::new() } else { format!("({})", remarks.join("; ")) };
        let tail = format!("{moves}  {}", printable(&remarks));
        let millis = milliseconds(self.time);
        let row = format!("{line:6}  {mark:6}  {score:11}  {proof:6}  {nodes:11}  {millis:9.2}  {}", tail.trim());
        let others = self.finding.lines().iter().skip(1);
        let others = others.map(|other| format!("{:16}{:46}{}", "", other.score_text(), abridged(&other.moves)));
        let drawing = self.drawing.iter().map(|drawing| format!("{drawing}\n"));
        [row.trim_end().into()].into_iter().chain(others).chain(drawing).collect::<Vec<String>>().join("\n")
    }

    fn json(&self, line: usize) -> Value {
        let variation = |line: &Variation| match line.moves_to_end() {
            Some(mate) => json!({"depth": line.depth, "mate": mate, "pv": line.moves.join(" ")}),
            None => json!({"depth": line.depth, "cp": line.score.0, "pv": line.moves.join(" ")}),
        };
        let mut row = json!({
            "line": line,
            "id": self.id,
            "fen": self.fen,
            "status": self.mark.name(),
            "expected": self.expected,
            "bestmove": self.finding.best_line().and_then(|best| best.moves.first()),
            "lines": self.finding.lines().iter().map(variation).collect::<Vec<_>>(),
            "proven": self.finding.proof(),
            "perft": if let Finding::Count { depth, .. } = self.finding { Some(depth) } else { None },
            "nodes": self.finding.nodes(),
            "ms": milliseconds(self.time),
            "drawing": self.drawing,
            "notes": self.notes,
            "errors": self.errors,
        });
        if let Some(chances) = self.finding.best_line().and_then(|best| best.chances) {
            row["wdl"] = json!(chances);
        }
        row
    }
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
    /// By [`Mark`].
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

    pub fn row(&mut self, line: usize, row: &Row) -> io::Result<()> {
        if !self.is_json && self.counts == [0; 4] {
            self.print("  line  check   score        proven        nodes         ms  moves")?;
        }
        for cause in &row.errors {
            if row.mark == Mark::Failed {
                self.output.complain(line, cause)
            } else {
                self.output.complain_once(line, cause)
            }
        }
        self.counts[row.mark as usize] += 1;
        self.nodes += row.finding.nodes();
        if self.is_json { self.print(row.json(line)) } else { self.print(row.text(line)) }
    }

    pub fn bad_line(&mut self, line: usize, cause: &str) -> io::Result<()> {
        self.bad_lines += 1;
        self.output.complain(line, cause);
        if self.is_json { self.print(json!({"line": line, "status": "bad", "errors": [cause]})) } else { Ok(()) }
    }

    /// Prints the total, and returns whether all went well.
    pub fn finish(self) -> io::Result<bool> {
        self.output.clear();
        let ([right, wrong, unchecked, failed], bad, nodes) = (self.counts, self.bad_lines, self.nodes);
        let (total, time) = (right + wrong + unchecked + failed + bad, self.started.elapsed());
        let counts = [("ok", right), ("wrong", wrong), ("unchecked", unchecked), ("failed", failed), ("bad", bad)];
        if self.is_json {
            let mut summary = json!({"total": total, "nodes": nodes, "ms": milliseconds(time)});
            counts.into_iter().for_each(|(name, count)| summary[name] = count.into());
            self.print(summary)?;
        } else {
            let parts = counts.iter().filter(|(_, count)| *count > 0).map(|(name, count)| format!("{count} {name}"));
            let parts = parts.collect::<Vec<_>>().join(", ");
            self.print(format!("total {total}: {parts}; {nodes} nodes in {:.3} s", time.as_secs_f64()))?;
        }
        Ok(wrong + failed + bad == 0)
    }
}
