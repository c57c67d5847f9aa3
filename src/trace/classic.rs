//! The picture of a classic algorithm: values, windows and cut-offs.

use std::collections::HashMap;

use super::Failure;
use super::cursor::{Cursor, score_text, value_text};
use super::picture::{Legend, Node, NodeKind, Picture};
use crate::engine::{Trace, TraceLimits};
use crate::model::for_player;
use crate::model::{Player, Score, Window};
use crate::search::Algorithm;
use crate::search::classic::{self, Aids, Classic, Event};

/// A node lists only this many windows, because MTD(f) may visit it dozens of times.
const MAX_WINDOWS: usize = 12;

pub fn draw(
    root: &Cursor,
    (algorithm, aids): (Classic, Aids),
    limits: TraceLimits,
    picture: &mut Picture,
) -> Result<(), Failure> {
    let Some(Trace::Classic(trace)) = root.trace(Algorithm::Classic(algorithm), aids, limits)? else {
        return Err(picture.too_large());
    };
    let mut events = vec![Vec::new(); trace.tree.visits.len()];
    trace.events.iter().for_each(|&(visit, event)| events[visit].push(event));
    let depth = limits.depth.unwrap_or(1) as usize;
    let mut drawing = Drawing { algorithm, aids, depth, trace: &trace, events, searched: HashMap::new(), picture };
    drawing.node(root, None, (0, 0), Some(&trace.line))?;
    drawing.picture.legend = drawing.legend(root);
    Ok(())
}

struct Drawing<'a> {
    algorithm: Classic,
    aids: Aids,
    depth: usize,
    trace: &'a classic::Trace,
    /// The events at each node, indexed as the visits of the trace are.
    events: Vec<Vec<Event>>,
    /// For each key and ply, the first visit drawn so far whose moves were tried. A table hit refers to that visit.
    searched: HashMap<(u64, usize), usize>,
    picture: &'a mut Picture,
}

fn window_text(Window { alpha, beta }: Window) -> String {
    let end = |score: Score| match score.0.signum() {
        _ if score.is_valid() => score_text(score).replace(" at ply", ""),
        1 => "∞".into(),
        _ => "-∞".into(),
    };
    format!("({}, {})", end(alpha), end(beta))
}

impl Drawing<'_> {
    fn has_windows(&self) -> bool {
        !matches!(self.algorithm, Classic::Minimax | Classic::Negamax | Classic::Sss)
    }

    /// The argument for `for_player` that converts a node's scores for display. Negamax shows them unchanged, for the
    /// mover, and the other algorithms show them for MAX.
    fn view(&self, position: &Cursor) -> Player {
        if self.algorithm == Classic::Negamax { Player::First } else { position.mover() }
    }

    /// Writes a node's small print: the order of its first visit, and then what happened at each visit.
    fn notes(&self, position: &Cursor, visit: usize, ply: usize) -> Vec<String> {
        let (view, events) = (self.view(position), &self.events[visit]);
        let (mut windows, mut static_score) = (Vec::new(), None);
        for &event in events {
            match event {
                Event::Entered(window) => windows.push(window_text(for_player(view, window))),
                Event::TableHit => windows.last_mut().into_iter().for_each(|window| *window += " table"),
                Event::StoodPat(score) => static_score = Some(for_player(view, score)),
            }
        }
        let again = if windows.len() > 1 { format!(" ×{}", windows.len()) } else { String::new() };
        let mut notes = vec![format!("#{}{again}", visit + 1)];
        if windows.len() > MAX_WINDOWS {
            windows.splice(MAX_WINDOWS / 2..=windows.len() - MAX_WINDOWS / 2, ["…".into()]);
        }
        // Quiescence is alpha-beta under any algorithm.
        if self.has_windows() || ply > self.depth {
            notes.extend(windows);
        }
        let stand_pat = static_score.filter(|_| !position.facts.noisy_moves.is_empty());
        notes.extend(stand_pat.map(|score| format!("static {}", score.0)));
        notes.extend((ply == self.depth && position.height() > Some(0)).then(|| "horizon".into()));
        notes
    }

    /// `line` is the rest of the principal variation, if the node is on it.
    fn node(
        &mut self,
        position: &Cursor,
        parent: Option<(usize, String)>,
        (visit, ply): (usize, usize),
        line: Option<&[u16]>,
    ) -> Result<(), Failure> {
        let record = &self.trace.tree.visits[visit];
        let known = Window { alpha: record.lower, beta: record.upper };
        let mut notes = self.notes(position, visit, ply);
        if self.algorithm == Classic::Negamax && ply > 0 {
            notes.push(format!("↑ {}", value_text(-known)));
        }
        let is_table_hit = record.children.is_empty() && self.events[visit].contains(&Event::TableHit);
        if is_table_hit {
            notes.extend(self.searched.get(&(position.facts.key, ply)).map(|original| format!("as #{}", original + 1)));
        } else {
            self.searched.entry((position.facts.key, ply)).or_insert(visit);
        }
        let node = Node {
            kind: if is_table_hit { NodeKind::Transposition } else { NodeKind::Searched },
            heading: value_text(for_player(self.view(position), known)),
            notes,
            is_highlighted: line.is_some(),
            ..position.node(parent, self.picture)?
        };
        let index = self.picture.add(node)?;
        let offered = match ply < self.depth {
            _ if is_table_hit || ply > 0 && position.result().is_some() => Vec::new(),
            true => position.facts.moves.clone(),
            false if self.aids.quiescence => position.facts.noisy_moves.clone(),
            false => Vec::new(),
        };
        // A written tree keeps its shape. Elsewhere the moves come in the order in which they were tried.
        let mut order = offered.clone();
        if !position.is_written() {
            order.sort_by_key(|&code| self.trace.tree.child(visit, code).unwrap_or(usize::MAX));
        }
        for code in order {
            if let Some(child) = self.trace.tree.child(visit, code) {
                let (mv, after) = position.child(code);
                let rest = line.and_then(|line| line.strip_prefix(&[code]));
                self.node(&after, Some((index, mv)), (child, ply + 1), rest)?;
            } else {
                let original = self.mirrored_move(position, &offered, code).filter(|_| ply < self.depth);
                let kind = if original.is_some() { NodeKind::Symmetric } else { NodeKind::Skipped };
                let drawn =
                    position.draw_untried((index, code), kind, self.depth.saturating_sub(ply + 1), self.picture)?;
                self.picture.nodes[drawn].notes.extend(original.map(|original| format!("as {original}")));
            }
        }
        Ok(())
    }

    /// If the `symmetry` aid left the move `code` out, finds the earlier move that it mirrors.
    fn mirrored_move(&self, position: &Cursor, moves: &[u16], code: u16) -> Option<String> {
        let key = self.aids.symmetry.then(|| position.child(code).1.facts.symmetric_key)??;
        let mut earlier = moves.iter().take_while(|&&other| other != code).map(|&other| position.child(other));
        earlier.find(|(_, child)| child.facts.symmetric_key == Some(key)).map(|(mv, _)| mv)
    }

    fn legend(&self, root: &Cursor) -> Legend {
        let is_negamax = self.algorithm == Classic::Negamax;
        let appears = |mark| self.picture.mentions(mark);
        let remarks = [
            (is_negamax, "Each value is for the player to move. ↑: its negation, which the parent maximises."),
            (!is_negamax, "Values are for MAX."),
            (self.algorithm != Classic::Minimax && !is_negamax, "≤ and ≥: the search needed to know no more."),
            (appears("("), "(α, β): the window of each visit. Only a value strictly inside it need be exact."),
            (appears("win ") || appears("loss "), "In a window, win 3 is a win at ply 3. A sooner win is worth more."),
            (self.algorithm == Classic::Scout, "A window with no value inside it is one of Scout's tests."),
            (
                self.algorithm == Classic::Sss,
                "SSS* follows the root player's most promising strategy, and drops the rest.",
            ),
            (appears(" table"), "table: that visit was answered by the transposition table."),
            (appears("static"), "static: the score that the mover may take in place of a capture (stand pat)."),
            (appears("horizon"), "horizon: scored without looking further."),
            (true, "#n: the order of first visits."),
            (appears("×"), "×n: visited n times."),
        ];
        Legend {
            title: format!("depth {}, leaves evaluated: {}", self.depth, self.trace.leaves),
            shapes: root.shapes(),
            highlight: "principal variation",
            kinds: vec![
                (NodeKind::Skipped, "cut off"),
                (NodeKind::Unseen, "below a cut-off, so never seen"),
                (NodeKind::Symmetric, "skipped by symmetry: an image of the move named"),
                (NodeKind::Transposition, "table hit: the position was searched elsewhere"),
            ],
            remarks: remarks.into_iter().filter(|remark| remark.0).map(|remark| remark.1.into()).collect(),
        }
    }
}
