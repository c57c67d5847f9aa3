//! Chess in files, and in a match.

use super::notation::CHESS960;
use super::{Chess, epd, pgn, puzzles};
use crate::games::bits::Bits;
use crate::model::{Notation, Player, Refereed, Style};
use crate::records::pgn::is_pgn;
use crate::records::suite::{Entries, Source, Suite, each_line, listed};
use crate::records::{Recorded, Syntax, Tag, tag};

impl Recorded for Chess {
    const SYNTAX: Syntax = Syntax::Pgn;

    fn setup_tags(&self, style: Style) -> Vec<Tag> {
        let mut tags = Vec::from_iter((style == CHESS960).then(|| tag("Variant", "Chess960")));
        if style == CHESS960 || self.fen(style) != Self::start(0).fen(style) {
            tags.extend([tag("SetUp", 1), tag("FEN", self.fen(style))]);
        }
        tags
    }

    fn record_move(&self, mv: Self::Move, _: Style) -> String {
        self.san(mv)
    }

    fn move_number(&self) -> usize {
        self.move_number.into()
    }
}

impl Suite for Chess {
    fn read(text: &str, source: &Source) -> Result<Entries, String> {
        if is_pgn(text) {
            listed(pgn::read(text, source.style))
        } else if let Some(puzzles) = puzzles::read(text, source.style) {
            listed(puzzles)
        } else {
            each_line(text, |line| epd::read(line, source.style))
        }
    }
}

impl Refereed for Chess {
    const OPENING_PLIES: usize = 8;
    const DECISIVE_SCORE: Option<i32> = Some(800);
    const DRAWN_SCORE: Option<i32> = Some(10);

    fn needed_style(&self, style: Style) -> Style {
        let is_orthodox =
            |side| Bits(self.castling & self.side(side)).all(|rook| Self::is_orthodox_castling(self.king(side), rook));
        if Player::BOTH.into_iter().all(is_orthodox) { style } else { CHESS960 }
    }
}
