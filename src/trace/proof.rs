//! The picture of proof-number search: both numbers, and the proof tree.

use super::Failure;
use super::cursor::Cursor;
use super::picture::{Legend, Node, NodeKind, Picture};
use crate::engine::{Trace, TraceLimits};
use crate::model::Player;
use crate::search::Algorithm;
use crate::search::proof_number::{INFINITE, Record};

/// If more than this many moves below a solved node played no part in the search, they are drawn as one node.
const MAX_UNUSED: usize = 3;

/// `plies` is how deep to draw. Unless the user has cut the search short, it is an error to end with no answer.
pub fn draw(
    root: &Cursor,
    limits: TraceLimits,
    plies: usize,
    is_cut_short: bool,
    picture: &mut Picture,
) -> Result<(), Failure> {
    let Some(Trace::ProofNumber(record, has_met_horizon)) =
        root.trace(Algorithm::ProofNumber, Default::default(), limits)?
    else {
        return Err(picture.too_large());
    };
    let numbers = record.nodes[0].numbers;
    let (answer, highlight) = match (numbers.proof, numbers.disproof) {
        (0, _) => ("yes", "the proof tree"),
        (_, 0) => ("no", "the disproof tree"),
        _ if is_cut_short => ("not known yet", "the way to the most-proving node"),
        _ => return Err(format!("pns has no answer after {} nodes; draw its start with --nodes", limits.nodes).into()),
    };
    Drawing { record: &record, plies, picture }.node(root, None, 0, 0, true)?;
    let side = |player: Player| root.sides()[player.index()];
    let (prover, other) = (side(root.mover()), side(!root.mover()));
    let mut remarks = vec![
        "Each node has its proof number, and then its disproof number.".to_owned(),
        "OR: the least proof number of the children, and the sum of the others. AND: the reverse.".into(),
        "A new node starts at 1 for its mover's aim, and at its number of moves against that.".into(),
        "#n: the order of expansion.".into(),
    ];
    let aim = if root.mover() == Player::First { "above" } else { "below" };
    remarks.extend(root.is_written().then(|| format!("{prover} wins at a leaf {aim} 0.")));
    remarks.extend(has_met_horizon.then(|| "Some lines were too long to follow, and count as no win.".into()));
    picture.legend = Legend {
        title: format!("does {prover} win? {answer}"),
        shapes: vec![format!("box: OR, {prover} to move"), format!("round: AND, {other} to move")],
        highlight,
        kinds: vec![
            (NodeKind::Success, "proven"),
            (NodeKind::Failure, "disproven"),
            (NodeKind::Transposition, "table hit: its numbers come from the same position elsewhere"),
            (NodeKind::Skipped, "played no part"),
            (NodeKind::Unseen, "never generated"),
        ],
        remarks,
    };
    picture.nodes.iter_mut().for_each(|node| node.is_round ^= root.mover() == Player::Second);
    Ok(())
}

struct Drawing<'a> {
    record: &'a Record,
    plies: usize,
    picture: &'a mut Picture,
}

impl Drawing<'_> {
    fn node(
        &mut self,
        position: &Cursor,
        parent: Option<(usize, String)>,
        at: usize,
        ply: usize,
        is_highlighted: bool,
    ) -> Result<(), Failure> {
        let Record { nodes, .. } = self.record;
        let (own, children) = (nodes[at].numbers, &nodes[at].children);
        let is_table_hit = match self.record.backed_up(at) {
            Some(numbers) => (numbers.proof, numbers.disproof) != (own.proof, own.disproof),
            None => nodes[at].is_table_hit,
        };
        let pair = if ply.is_multiple_of(2) { [own.proof, own.disproof] } else { [own.disproof, own.proof] };
        let kind = match pair {
            _ if is_table_hit => NodeKind::Transposition,
            [0, _] => NodeKind::Success,
            [_, 0] => NodeKind::Failure,
            _ => NodeKind::Searched,
        };
        let heading = pair.map(|number| if number == INFINITE { "∞".into() } else { number.to_string() }).join(", ");
        let notes =
            [nodes[at].order.map(|order| format!("#{order}")), position.leaf().map(|leaf| format!("leaf {leaf}"))];
        let notes = notes.into_iter().flatten().collect();
        let node = Node { kind, heading, notes, is_highlighted, ..position.node(parent, self.picture)? };
        let index = self.picture.add(node)?;
        if children.is_empty() || ply == self.plies {
            return position.draw_unseen(index, self.plies - ply, self.picture);
        }
        // Where the mover fails, every move is refuted and so belongs to the answer. Elsewhere only one move does.
        let chosen = children.iter().min_by_key(|&&child| (nodes[child].numbers.disproof, nodes[child].numbers.plies));
        let is_unused =
            |child: &&usize| own.is_settled() && nodes[**child].order.is_none() && !nodes[**child].numbers.is_settled();
        let unused = Some(children.iter().filter(is_unused).count())
            .filter(|&unused| unused > MAX_UNUSED && !position.is_written());
        for child in children.iter().filter(|child| unused.is_none() || !is_unused(child)) {
            let (mv, after) = position.child(nodes[*child].code);
            let is_highlighted = is_highlighted && !is_table_hit && (own.disproof == 0 || Some(child) == chosen);
            self.node(&after, Some((index, mv)), *child, ply + 1, is_highlighted)?;
        }
        self.picture.add_rest(index, unused.unwrap_or(0))
    }
}
