//! Othello in GGF, and in a match.

use super::{DISC, Othello, Placement};
use crate::model::{Game, GtpSetup, Notation, Outcome, Player, Refereed, Style};
use crate::records::{Recorded, Syntax, Tag, tag};

const SIZE: usize = 8;

impl Recorded for Othello {
    const SYNTAX: Syntax = Syntax::Ggf;

    fn setup_tags(&self, style: Style) -> Vec<Tag> {
        let board = self.text(style).replace('X', "*");
        vec![tag("GM", "Othello"), tag("TY", SIZE), tag("BO", format!("{SIZE} {board}"))]
    }

    fn record_move(&self, mv: Placement, style: Style) -> String {
        if mv == Placement::PASS { "PA".into() } else { self.move_text(mv, style).to_ascii_uppercase() }
    }
}

impl Refereed for Othello {
    const OPENING_PLIES: usize = 8;
    const LEVEL_SCORE: i32 = 4 * DISC;

    fn lead(&self, _: &[String]) -> Option<f32> {
        let outcome = self.outcome()?;
        match if self.mover == Player::First { outcome } else { -outcome } {
            Outcome::Margin(lead) => Some((lead / DISC) as f32),
            _ => None,
        }
    }

    fn gtp_setup(&self) -> Option<GtpSetup> {
        let setup = GtpSetup { game: "Othello", size: SIZE, komi: None, stones: Vec::new() };
        (self.key() == Self::start(0).key()).then_some(setup)
    }
}
