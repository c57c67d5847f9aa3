//! How chess files are read and written, and how chess games are adjudicated.

use super::notation::CHESS960;
use super::piece::Role;
use super::{Chess, epd, pgn, polyglot, puzzles};
use crate::model::{Notation, Player, Style, WdlModel};
use crate::records::input::Input;
use crate::records::suite::lines::is_start;
use crate::records::suite::{Entries, Reader, Source, each_line, streamed};
use crate::records::{GameRecord, PeoplesBook, Refereed, Syntax, Tag, tag};

/// The rows are chosen by both sides' total material, in pawns.
/// `tests/peers/odds.py` fits this table and `REVIEW_SCALE`.
const WDL_MODEL: [(u32, f32, f32); 4] = [(6, 212.0, 44.0), (20, 151.0, 34.0), (45, 109.0, 48.0), (78, 70.0, 51.0)];

impl Refereed for Chess {
    const READ: Reader = read_file;
    const SYNTAX: Syntax = Syntax::Pgn;

    const READS_POLYGLOT: bool = true;
    const PEOPLES_BOOK: Option<PeoplesBook> =
        Some(PeoplesBook { bytes: include_bytes!("chess.openings"), has_program });

    const OPENING_PLIES: usize = 8;
    const DECISIVE_SCORE: Option<i32> = Some(800);
    const DRAWN_SCORE: Option<i32> = Some(10);

    const REVIEW_SCALE: f32 = 180.0;
    const MARKS_MISSED_MATES: bool = true;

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

    fn book_key(&self, _: usize) -> u64 {
        polyglot::key(self)
    }

    fn book_code(mv: Self::Move) -> u16 {
        polyglot::encode(mv)
    }

    fn book_move(&self, code: u16, _: usize) -> Option<Self::Move> {
        polyglot::decode(self, code)
    }

    fn move_number(&self) -> usize {
        self.move_number.into()
    }

    fn needed_style(&self, style: Style) -> Style {
        let rooks = |side| (self.castling & self.side(side)).squares();
        let is_orthodox = |side| rooks(side).all(|rook| Self::is_orthodox_castling(self.king(side), rook));
        if Player::BOTH.into_iter().all(is_orthodox) { style } else { CHESS960 }
    }

    fn can_win(&self, player: Player) -> bool {
        self.has_mating_material(player)
    }

    fn wdl_model(&self) -> Option<WdlModel> {
        let material = Role::ALL.into_iter().zip([1, 3, 3, 5, 9]).map(|(role, value)| value * self.all(role).len());
        Some(WdlModel::by_material(&WDL_MODEL, material.sum()))
    }
}

/// PGN has a tag for a player's type, and lichess gives programs a title.
fn has_program(record: &GameRecord) -> bool {
    let marks = [("WhiteType", "program"), ("BlackType", "program"), ("WhiteTitle", "BOT"), ("BlackTitle", "BOT")];
    marks.iter().any(|(name, mark)| record.tag(name).is_some_and(|value| value.eq_ignore_ascii_case(mark)))
}

enum Format {
    Pgn,
    Puzzles,
    Epd,
}

fn read_file(mut input: Input, &Source { style, .. }: &Source) -> Result<Entries, String> {
    let format = |line: &str, titles| match line {
        _ if crate::records::pgn::opens(line, titles) => Some(Format::Pgn),
        _ if puzzles::opens(line, titles) => Some(Format::Puzzles),
        _ => (is_start(line) || line.matches('/').count() >= 7).then_some(Format::Epd),
    };
    match input.sniff(format) {
        Some((first, Format::Pgn)) => streamed(pgn::read(input.from(first), style)),
        Some((first, Format::Puzzles)) => streamed(puzzles::read(input.from(first), style)),
        _ => each_line(input, move |line| epd::read(line, style)),
    }
}
