//! How Go's files are read and written, and how its games are judged.

use super::geometry::{Cell, Point, column_and_row, point_at};
use super::notation::point_name;
use super::rules::rounded;
use super::{Go, Ownership, Rules, Vertex, gib, handicap, problem_sgf};
use crate::model::{Game, Move, Notation, NotationError, Player, Style, mix};
use crate::records::input::Input;
use crate::records::replay::{Draft, ReadError};
use crate::records::suite::{Entries, Reader, Source, each_line, lines, streamed};
use crate::records::{BoardSetup, DeadStones, FinalScore, Forecast, Framed, GtpSetup, Refereed, Syntax, Tag, sgf, tag};

impl Go {
    fn stones_of(&self, owner: Player) -> impl Iterator<Item = Point> {
        self.board.points().filter(move |&point| self.board.at(point) == Cell::of(owner))
    }

    /// Where a point lies in one of the board's eight mirrored and rotated images. Image 0 is the board itself.
    fn image_of(&self, point: Point, image: usize) -> Point {
        let mirror = |line: usize, bit| if image & bit == 0 { line } else { self.board.size() - 1 - line };
        let (column, row) = column_and_row(point);
        let (column, row) = (mirror(column, 1), mirror(row, 2));
        if image & 4 == 0 { point_at(column, row) } else { point_at(row, column) }
    }
}

/// Reads the games of a file in SGF or GIB. For any other file, the error hands the input back.
pub(super) fn drafts(mut input: Input) -> Result<Box<dyn Iterator<Item = Result<Draft, ReadError>>>, Box<Input>> {
    enum Format {
        Sgf,
        Gib,
        Positions,
    }
    input.use_sections(sgf::game_start);
    let format = |line: &str, _| match line {
        _ if gib::opens(line) => Some(Format::Gib),
        _ if sgf::opens(line) => Some(Format::Sgf),
        _ => lines::position(line)
            .start
            .is_none_or(|text| Go::parse(&text, Style::PLAIN).is_ok())
            .then_some(Format::Positions),
    };
    match input.sniff(format) {
        Some((first, Format::Sgf)) => Ok(Box::new(sgf::Games::new(input.from(first)))),
        Some((_, Format::Gib)) => Ok(Box::new(gib::games(input))),
        _ => Err(Box::new(input)),
    }
}

fn read_file(input: Input, &Source { style, .. }: &Source) -> Result<Entries, String> {
    let wants_games = input.wants_notes;
    let entry = move |draft: Result<Draft, _>| {
        let problem = draft.as_ref().ok().filter(|_| !wants_games).and_then(problem_sgf::entry);
        problem.unwrap_or_else(|| super::sgf::entry(draft, style))
    };
    match drafts(input) {
        Ok(drafts) => streamed(drafts.map(entry)),
        Err(input) => each_line(*input, lines::plain),
    }
}

impl Refereed for Go {
    const READ: Reader = read_file;
    const SYNTAX: Syntax = Syntax::Sgf;

    const BOOK_IMAGES: usize = 8;

    const OPENING_PLIES: usize = 2;
    const LEVEL_SCORE: i32 = 200;
    const DECISIVE_SCORE: Option<i32> = Some(950);

    fn setup_tags(&self, _: Style) -> Vec<Tag> {
        let stones = |owner| self.stones_of(owner).map(|point| self.sgf_point(point)).collect();
        let rules = if self.rules == Rules::Japanese { "Japanese" } else { "Chinese" };
        let komi = rounded(self.net_komi() - self.compensation());
        let mut tags = vec![tag("GM", 1), tag("SZ", self.board.size()), tag("KM", komi), tag("RU", rules)];
        tags.extend((self.handicap > 0).then(|| tag("HA", self.handicap)));
        tags.extend([("AB", stones(Player::First)), ("AW", stones(Player::Second))]);
        tags.extend((self.mover == Player::Second).then(|| tag("PL", "W")));
        tags
    }

    fn record_move(&self, mv: Vertex, _: Style) -> String {
        mv.point().map_or(String::new(), |point| self.sgf_point(point))
    }

    /// The key leaves out the komi and the rules, which differ from one record to the next.
    fn book_key(&self, image: usize) -> u64 {
        let keys = |owner: Player| {
            self.stones_of(owner).map(move |point| mix((2 * self.image_of(point, image) + owner.index()) as u64))
        };
        let empty = mix(!(2 * self.board.size() + self.mover.index()) as u64);
        Player::BOTH.into_iter().flat_map(keys).fold(empty, |all, key| all ^ key)
    }

    fn book_move(&self, code: u16, image: usize) -> Option<Vertex> {
        let seen = |mv: Vertex| mv.point().map_or(mv, |point| Vertex::at(self.image_of(point, image)));
        self.moves().into_iter().find(|&mv| seen(mv).code() == code)
    }

    fn set_up_board(board: BoardSetup, style: Style) -> Result<Self, NotationError> {
        handicap::game(board, Rules::of(style))
    }

    fn final_score(&self, dead: DeadStones) -> Option<FinalScore> {
        Some(self.score_without(dead))
    }

    fn is_countable(&self) -> bool {
        Ownership::of(self).is_countable()
    }

    fn estimated_result(&self) -> Option<Forecast> {
        Ownership::of(self).estimated_result()
    }

    fn framed(&self) -> Option<Framed> {
        self.in_frame()
    }

    /// Every chain has a liberty, so the stones can be played in any order and capture nothing.
    fn gtp_setup(&self) -> Option<GtpSetup> {
        let named = |owner| self.stones_of(owner).map(move |point| (owner, point_name(point)));
        let stones = Player::BOTH.into_iter().flat_map(named).collect();
        Some(GtpSetup {
            game: "Go",
            size: self.board.size(),
            komi: Some(self.komi),
            rules: Some(self.rules.name()),
            stones,
            compensation: (self.handicap > 0).then(|| self.compensation()),
        })
    }
}
