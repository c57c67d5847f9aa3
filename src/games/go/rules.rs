//! How a game is counted: by area or by territory.

use std::error::Error;
use std::sync::Arc;

use super::Go;
use super::board::Board;
use super::geometry::{Cell, Point};
use crate::model::resources::{GameOption, Loaded};
use crate::model::{Style, for_player};
use crate::network::planar::Policy;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Rules {
    /// Area scoring counts stones and territory.
    #[default]
    Chinese,
    /// Territory scoring counts prisoners and territory. A seki has no territory.
    Japanese,
}

impl Rules {
    pub const JAPANESE: Style = Style { option: Style::RULES_OPTION, value: "japanese", default: "chinese" };

    pub fn name(self) -> &'static str {
        if self == Self::Japanese { Self::JAPANESE.value } else { Self::JAPANESE.default }
    }

    pub fn of(style: Style) -> Self {
        if style == Self::JAPANESE { Self::Japanese } else { Self::Chinese }
    }

    pub fn style(self) -> Style {
        if self == Self::Japanese { Self::JAPANESE } else { Style::PLAIN }
    }
}

fn load_policy(path: &str, loaded: &mut Loaded) -> Result<(), Box<dyn Error>> {
    *loaded = if path.is_empty() { None } else { Some(Arc::new(Policy::load::<Go>(path.as_ref())?)) };
    Ok(())
}

pub const POLICY_FILE: GameOption = GameOption { name: "PolicyFile", load: load_policy };

impl Board {
    /// Black's stones less White's.
    fn stone_lead(&self) -> i32 {
        self.points().map(|point| self.at(point).sign()).sum()
    }
}

impl Go {
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The points that White has off the board: the komi and, under territory scoring, the balance of prisoners.
    pub(super) fn net_komi(&self) -> f32 {
        if self.rules == Rules::Japanese { self.komi - self.prisoners as f32 } else { self.komi }
    }

    /// The komi at which counting by area, after playing on, gives the result by these rules.
    ///
    /// A count by area exceeds one by territory by a point for each stone played.
    pub(super) fn area_komi(&self) -> f32 {
        match self.rules {
            Rules::Chinese => self.komi,
            Rules::Japanese => self.net_komi() + self.board.stone_lead() as f32 + self.extra_stones(),
        }
    }

    /// How many more stones Black can expect to play than White. The mover plays as many or one more.
    pub(super) fn extra_stones(&self) -> f32 {
        if self.is_over() { 0.0 } else { for_player(self.mover, 0.5) }
    }

    /// Black's lead with komi, if the game ends here with these stones dead and these in seki.
    pub(super) fn count(&self, dead: &[Point], seki: &[Point]) -> f32 {
        let board = self.board.without(dead);
        let lead = match self.rules {
            Rules::Chinese => board.area_lead(),
            Rules::Japanese => {
                let owners = board.owners_beside(|stone| !seki.contains(&board.head(stone)));
                let empties = board.points().filter(|&point| board.at(point) == Cell::Empty);
                empties.map(|point| owners[point].sign()).sum::<i32>() + board.stone_lead() - self.board.stone_lead()
            }
        };
        rounded(lead as f32 - self.net_komi())
    }
}

/// Hides the error in a sum with a komi such as 6.3, which has no exact float.
pub(super) fn rounded(points: f32) -> f32 {
    (points * 1000.0).round() / 1000.0
}
