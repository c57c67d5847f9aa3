//! Go in SGF, and in a match.

use super::geometry::{Cell, Point};
use super::notation::point_name;
use super::{Go, Status, Survey, Vertex, handicap};
use crate::model::{GtpSetup, Notation, NotationError, Player, Refereed, Style};
use crate::records::input::Input;
use crate::records::suite::{Entries, Source, Suite, each_line, lines, streamed};
use crate::records::{Recorded, Syntax, Tag, sgf, tag};

impl Go {
    fn stones_of(&self, owner: Player) -> impl Iterator<Item = Point> {
        self.board.points().filter(move |&point| self.board.at(point) == Cell::of(owner))
    }
}

impl Suite for Go {
    fn read(mut input: Input, _: &Source) -> Result<Entries, String> {
        let declared = sgf::declared_encoding(input.head());
        input.declare(declared);
        let is_position =
            |line: &str| lines::position(line).start.is_none_or(|text| Self::parse(&text, Style::PLAIN).is_ok());
        match input.sniff(|line, _| sgf::opens(line).then_some(true).or(is_position(line).then_some(false))) {
            Some((first, true)) => streamed(sgf::Games::new(input.from(first)).map(super::sgf::entry)),
            _ => each_line(input, lines::plain),
        }
    }
}

impl Recorded for Go {
    const SYNTAX: Syntax = Syntax::Sgf;

    fn setup_tags(&self, _: Style) -> Vec<Tag> {
        let stones = |owner| self.stones_of(owner).map(|point| self.sgf_point(point)).collect();
        let mut tags =
            vec![tag("GM", 1), tag("SZ", self.board.size()), tag("KM", self.net_komi()), tag("RU", "Chinese")];
        tags.extend([("AB", stones(Player::First)), ("AW", stones(Player::Second))]);
        tags.extend((self.mover == Player::Second).then(|| tag("PL", "W")));
        tags
    }

    fn record_move(&self, mv: Vertex, _: Style) -> String {
        mv.point().map_or(String::new(), |point| self.sgf_point(point))
    }
}

impl Refereed for Go {
    const OPENING_PLIES: usize = 2;
    const LEVEL_SCORE: i32 = 200;
    const DECISIVE_SCORE: Option<i32> = Some(950);

    fn sized(size: usize) -> Result<Self, NotationError> {
        if !Self::SIZES.contains(&size) {
            return Err(NotationError::unexpected("a size from 2 to 19", size));
        }
        handicap::start(size, Self::USUAL_KOMI, &[])
    }

    fn dead_stones(&self) -> Option<Vec<String>> {
        Some(Survey::of(self).chains(Status::Dead).concat())
    }

    fn lead(&self, dead: &[String]) -> Option<f32> {
        let dead: Vec<_> = self.board.points().filter(|&point| dead.contains(&point_name(point))).collect();
        Some(self.count(&dead, &[]))
    }

    /// Every chain has a liberty, so the stones can be played in any order and capture nothing.
    fn gtp_setup(&self) -> Option<GtpSetup> {
        let named = |owner| self.stones_of(owner).map(move |point| (owner, point_name(point)));
        let stones = Player::BOTH.into_iter().flat_map(named).collect();
        Some(GtpSetup { game: "Go", size: self.board.size(), komi: Some(self.komi), stones })
    }
}
