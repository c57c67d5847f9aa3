//! Othello in GGF, and in a match.

use super::{DISC, Othello, Placement, sgf};
use crate::model::{Game, GtpSetup, Notation, Odds, Refereed, Style};
use crate::records::{Recorded, Syntax, Tag, tag};

const SIZE: usize = 8;
/// By the discs on the board. `tests/peers/odds.py` fits this table and the review's scale.
const ODDS: [(u32, f32, f32); 2] = [(16, 81.0, 201.0), (44, 91.0, 97.0)];

impl Recorded for Othello {
    const SYNTAX: Syntax = Syntax::Ggf;

    fn setup_tags(&self, style: Style) -> Vec<Tag> {
        let board = self.text(style).replace('X', "*");
        vec![tag("GM", "Othello"), tag("TY", SIZE), tag("BO", format!("{SIZE} {board}"))]
    }

    fn record_move(&self, mv: Placement, style: Style) -> String {
        if [sgf::SQUARES, sgf::LETTER_PAIRS].contains(&style) {
            return sgf::spell(&self.move_text(mv, style), style);
        }
        if mv == Placement::PASS { "PA".into() } else { self.move_text(mv, style).to_ascii_uppercase() }
    }
}

impl Refereed for Othello {
    const OPENING_PLIES: usize = 8;
    const LEVEL_SCORE: i32 = 4 * DISC;
    const REVIEW_SCALE: f32 = 620.0;
    const POINT: i32 = DISC;

    fn odds(&self) -> Option<Odds> {
        Some(Odds::by_material(&ODDS, self.board.empty().count_zeros()))
    }

    fn gtp_setup(&self) -> Option<GtpSetup> {
        let setup = GtpSetup { game: "Othello", size: SIZE, komi: None, rules: None, stones: Vec::new() };
        (self.key() == Self::start(0).key()).then_some(setup)
    }
}
