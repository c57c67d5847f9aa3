//! The last moves of a game: filling the neutral points (dame), and the defensive moves (teire) that this forces.
//!
//! Any other move costs a point under territory scoring, and gains nothing under area scoring.

use super::captures::Attack;
use super::geometry::Point;
use super::{Go, Vertex};
use crate::model::{Game, Planes, for_player};
use crate::network::planar::Prediction;

/// Only so many of the policy's first choices are tried as a defence.
const DEFENCES: usize = 12;
/// No game is in its last moves with a smaller fraction of the points under stones.
pub(super) const LEAST_FULLNESS: f32 = 0.25;
/// For an estimate of the lead, the policy plays this many games on from a position, for this many plies each.
const CONTINUATIONS: usize = 4;
const CONTINUATION_PLIES: usize = 30;

impl Go {
    /// Black's lead with the komi. It is the median of the network's estimates while the policy plays on, because a fight
    /// that the network misjudges is often plain a few moves later.
    pub(super) fn predicted_lead(&self) -> f32 {
        let mut leads = Vec::new();
        for continuation in 0..CONTINUATIONS {
            let mut game = self.with_turn(self.mover);
            for ply in 0..CONTINUATION_PLIES {
                let Prediction { logits, median, .. } = game.predict((2 * continuation + ply) % Planes::SYMMETRIES);
                leads.push(for_player(game.mover, median) - game.area_komi());
                let is_sensible = |&point: &Point| game.allows(point) && !game.board.around(point).is_eye(game.mover);
                let logit = |&point: &Point| logits[game.cell_of(point)];
                let best =
                    game.board.points().filter(is_sensible).max_by(|one, other| logit(one).total_cmp(&logit(other)));
                // A pass would upset the count of the stones played, on which the komi of territory scoring rests.
                let Some(best) = best else { break };
                game.play(Vertex::at(best));
            }
        }
        leads.sort_by(f32::total_cmp);
        leads[leads.len() / 2]
    }

    /// The likeliest move that fills a neutral point or defends against a capture, or else a pass.
    fn finishing_move(&self, dead: &[Point], symmetry: usize) -> Vertex {
        let (board, attack) = (&self.board, Attack { attacker: !self.mover, dead });
        let (owners, threats) = (board.without(dead).owners(), attack.openings(board));
        let logits = self.predict(symmetry).logits;
        let mut points: Vec<_> = board.points().filter(|&point| self.allows(point)).collect();
        points.sort_by(|&one, &other| logits[self.cell_of(other)].total_cmp(&logits[self.cell_of(one)]));
        let threats_after = |point| attack.openings(&self.after(Vertex::at(point)).board);
        let is_useful = |&(rank, point): &(usize, Point)| match owners[point].owner() {
            None => threats_after(point) <= threats,
            Some(owner) => owner == self.mover && threats > 0 && rank < DEFENCES && threats_after(point) < threats,
        };
        points.into_iter().enumerate().find(is_useful).map_or(Vertex::PASS, |(_, point)| Vertex::at(point))
    }

    /// Lets the policy play the last moves. Returns the finished game, and the `dead` stones that are still on its board.
    pub(super) fn finished(&self, mut dead: Vec<Point>, symmetry: usize) -> (Self, Vec<Point>) {
        let mut game = self.with_turn(self.mover);
        for _ in 0..self.board.size().pow(2) {
            game.play(game.finishing_move(&dead, symmetry));
            dead.retain(|&stone| game.board.at(stone).is_stone());
            if game.is_over() {
                break;
            }
        }
        (game, dead)
    }
}
