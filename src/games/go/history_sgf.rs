//! A controller's game as SGF, both ways. Every move stays a move, so that `undo` can retrace it.

use super::history::{Compensation, History, RULE_SETS};
use super::sgf::{find_move, start};
use super::{Go, Rules};
use crate::model::notation::choose;
use crate::model::{Notation, NotationError, Style};
use crate::records::input::Input;
use crate::records::replay::{Draft, Fault};
use crate::records::sgf::{self, COLOURS};
use crate::records::{Property, Recorded, tag};

impl History {
    /// The main line of the first game, up to `most` moves, and its rules if it names any that are known.
    pub fn load(&self, mut input: Input, most: usize) -> Result<(Self, Option<Rules>), Fault> {
        let declared = sgf::declared_encoding(input.head());
        input.declare(declared);
        let Draft { line, record, lines } =
            sgf::Games::new(input).next().ok_or((1, "there is no game in SGF".into()))??;
        let mut position = start(&record).map_err(|cause| (line, cause))?.position;
        let named = record.tag("RU").and_then(|name| choose("rules", name, RULE_SETS).ok());
        let handicap = record.tag("HA").and_then(|count| count.parse().ok());
        let mut history = Self {
            komi: position.komi,
            compensation: named.map_or(self.compensation, |(_, compensation)| compensation),
            handicap: handicap.filter(|count| (2..position.board.size().pow(2)).contains(count)).unwrap_or(0),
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

    /// Returns false at a move for which none is `left`.
    fn follow(&mut self, position: &mut Go, node: &[Property], left: &mut usize) -> Result<bool, NotationError> {
        let is_change = |changed: &Go| self.moves.is_empty() || changed.board.key() != position.board.key();
        if let Some(changed) = position.rearranged(node)?.filter(is_change) {
            (self.setup, self.moves, *position) = (changed.clone(), Vec::new(), changed);
        }
        let Some((index, mover)) = find_move(node)? else { return Ok(true) };
        let Some(fewer) = left.checked_sub(1) else { return Ok(false) };
        let (mv, after) = position.turned_to(mover).follow_record(&node[index].1)?;
        self.moves.push((mover, position.move_text(mv, Style::PLAIN)));
        (*position, *left) = (after, fewer);
        Ok(true)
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
        let node = |(mover, vertex): &(crate::model::Player, String)| {
            let point = start.vertex(vertex).map(|mv| start.record_move(mv, Style::PLAIN)).unwrap_or_default();
            format!(";{}[{point}]", COLOURS[mover.index()])
        };
        let rows = self.moves.chunks(12).map(|row| format!("\n{}", row.iter().map(node).collect::<String>()));
        format!("(;FF[4]{header}{})", rows.collect::<String>())
    }
}
