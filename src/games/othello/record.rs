//! How Othello's records are written, and how its games are judged.

use super::{Board, DISC, Othello, Placement, sgf};
use crate::games::bits::bit;
use crate::model::{Game, Move, Notation, Style, WdlModel};
use crate::records::suite::Reader;
use crate::records::{GtpSetup, PeoplesBook, Refereed, Syntax, Tag, tag};

const SIZE: usize = 8;
/// The WDL model at two counts of discs on the board. `tests/peers/odds.py` fits it, and also `REVIEW_SCALE`.
const WDL_MODEL: [(u32, f32, f32); 2] = [(16, 81.0, 201.0), (44, 91.0, 97.0)];

impl Refereed for Othello {
    const READ: Reader = super::suite::read_file;
    const SYNTAX: Syntax = Syntax::Ggf;

    const BOOK_IMAGES: usize = 8;
    const PEOPLES_BOOK: Option<PeoplesBook> = Some(PeoplesBook {
        bytes: include_bytes!("othello.openings"),
        // WTHOR writes a program as "Name (author)".
        has_program: |record| record.players.iter().any(|name| name.contains('(')),
    });

    const OPENING_PLIES: usize = 8;
    const LEVEL_SCORE: i32 = 4 * DISC;

    const POINT: i32 = DISC;
    const LEAD_UNIT: &'static str = "disc";
    const REVIEW_SCALE: f32 = 620.0;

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

    fn book_key(&self, image: usize) -> u64 {
        self.board.image(image).key()
    }

    fn book_move(&self, code: u16, image: usize) -> Option<Placement> {
        let seen = |mv: Placement| {
            let square = |square: u8| Board { own: bit(square.into()), other: 0 }.image(image).own.trailing_zeros();
            if mv == Placement::PASS { mv } else { Placement(square(mv.0) as u8) }
        };
        self.moves().into_iter().find(|&mv| seen(mv).code() == code)
    }

    fn wdl_model(&self) -> Option<WdlModel> {
        Some(WdlModel::by_material(&WDL_MODEL, self.board.empty().count_zeros()))
    }

    fn gtp_setup(&self) -> Option<GtpSetup> {
        let setup = GtpSetup { game: "Othello", size: SIZE, ..GtpSetup::default() };
        (self.key() == Self::start(0).key()).then_some(setup)
    }
}
