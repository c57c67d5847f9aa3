//! Loading and saving a [`History`] as SGF. Loaded moves stay moves, so that `undo` can take them back.

use super::history::{Compensation, History};
use super::record::drafts;
use super::sgf::{find_move, handicap, rule_set, setup};
use super::{Go, Rules};
use crate::model::{Notation, NotationError, Player, Style};
use crate::records::input::Input;
use crate::records::replay::{Draft, ReadError};
use crate::records::sgf::{APPLICATION, COLOURS};
use crate::records::{Property, Refereed, tag};

impl History {
    /// Loads the first game's main line, up to `most` moves. Also returns the rules that it names, if they are known.
    pub fn load(&self, input: Input, most: usize) -> Result<(Self, Option<Rules>), ReadError> {
        let first = drafts(input).ok().and_then(|mut drafts| drafts.next());
        let Draft { line, record, lines, notes } = first.ok_or((1, "there is no game in SGF".into()))??;
        let (mut position, note) = setup(&record).map_err(|cause| (line, cause))?;
        notes.iter().chain(&note).for_each(|note| log::warn!("{note}"));
        let named = rule_set(&record);
        let mut history = Self {
            komi: position.komi,
            compensation: named.map_or(self.compensation, |(_, compensation)| compensation),
            handicap: handicap(&record),
            setup: position.clone(),
            moves: Vec::new(),
        };
        let mut left = most;
        for (node, line) in record.moves.iter().zip(lines) {
            if !history.follow(&mut position, &node.properties, &mut left).map_err(|error| (line, error.to_string()))? {
                break;
            }
        }
        Ok((history, named.map(|(rules, _)| rules)))
    }

    /// Applies one node's set-up and move. Returns false if the node has a move but the count `left` is used up.
    fn follow(&mut self, position: &mut Go, node: &[Property], left: &mut usize) -> Result<bool, NotationError> {
        let is_change = |changed: &Go| self.moves.is_empty() || changed.board.key() != position.board.key();
        if let Some(changed) = position.after_setup(node)?.filter(is_change) {
            (self.setup, self.moves, *position) = (changed.clone(), Vec::new(), changed);
        }
        let Some((index, mover)) = find_move(node)? else { return Ok(true) };
        let Some(fewer) = left.checked_sub(1) else { return Ok(false) };
        let (mv, after) = position.with_turn(mover).after_recorded(&node[index].1)?;
        self.moves.push((mover, position.move_text(mv, Style::PLAIN)));
        (*position, *left) = (after, fewer);
        Ok(true)
    }

    /// Names what a file holds beyond what [`History::sgf`] writes, and would lose if it were overwritten.
    pub fn would_lose(input: Input) -> Option<&'static str> {
        const WRITTEN: [&str; 13] = ["FF", "CA", "AP", "GM", "SZ", "KM", "RU", "HA", "AB", "AW", "PL", "B", "W"];
        let Ok(mut drafts) = drafts(input) else { return Some("something other than SGF") };
        let Some(Ok(Draft { record, .. })) = drafts.next() else { return Some("a game that cannot be read") };
        let mut properties = record.tags.iter().chain(record.moves.iter().flat_map(|mv| &mv.properties));
        let has_comments = record.moves.iter().any(|mv| mv.comment.is_some() || !mv.marks.is_empty());
        match () {
            () if record.is_converted => Some("something other than SGF"),
            () if drafts.next().is_some() => Some("other games"),
            () if record.moves.iter().any(|mv| !mv.variations.is_empty()) => Some("variations"),
            () if has_comments || record.comment.is_some() => Some("comments"),
            () if properties.any(|(name, value)| !value.is_empty() && !WRITTEN.contains(&name.as_str())) => {
                Some("names or other details")
            }
            () => None,
        }
    }

    pub fn sgf(&self, rules: Rules) -> String {
        let name = match (rules, self.compensation) {
            (Rules::Japanese, _) => "Japanese",
            (_, Compensation::AllButOne) => "AGA",
            (_, Compensation::None) if self.handicap > 0 => "NZ",
            _ => "Chinese",
        };
        let start = Go { komi: self.komi, rules, ..self.setup.clone() };
        let mut tags = start.setup_tags(Style::PLAIN);
        tags.retain(|(name, values)| *name != "RU" && !values.is_empty());
        tags.extend([tag("RU", name)].into_iter().chain((self.handicap > 0).then(|| tag("HA", self.handicap))));
        let header: String = tags.iter().map(|(name, values)| format!("{name}[{}]", values.join("]["))).collect();
        let node = |(mover, vertex): &(Player, String)| {
            let point = start.vertex(vertex).map(|mv| start.record_move(mv, Style::PLAIN)).unwrap_or_default();
            format!(";{}[{point}]", COLOURS[mover.index()])
        };
        let rows = self.moves.chunks(12).map(|row| format!("\n{}", row.iter().map(node).collect::<String>()));
        format!("(;FF[4]AP[{APPLICATION}]{header}{})", rows.collect::<String>())
    }
}
