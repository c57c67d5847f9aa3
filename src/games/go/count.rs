//! The final score, and its estimate in a game that is nearly over.

use super::finish::LEAST_FULLNESS;
use super::geometry::{Cell, Point};
use super::notation::point_name;
use super::rules::rounded;
use super::{Go, Ownership, Rules, Status};
use crate::model::for_player;
use crate::model::maths::logistic;
use crate::records::{DeadStones, FinalScore, Forecast};

/// A point is open while each side wins it in more than this fraction of the playouts.
const OPEN_FRACTION: f32 = 0.15;
/// With more than this fraction of the points still neutral, a search predicts the result better than a count.
const MOST_NEUTRAL_FRACTION: f32 = 0.085;
/// The lead in points that is worth one logit is `.0 + .1 * sqrt(neutral points)`.
const LEAD_SCALE: (f32, f32) = (0.1, 0.4);
/// A game is finished in so many symmetries, and the median lead counts.
const FINISHES: usize = 3;
/// A finish that ends further than this from every estimate, in points, has had a blunder in it.
const LARGEST_SURPRISE: f32 = 10.0;

impl Ownership<'_> {
    pub fn is_mover_behind(&self) -> bool {
        for_player(self.position.mover, self.lead()) < 0.0
    }

    /// The mover's lead if the game ends here, where a count means anything.
    pub fn lead_of_mover(&self) -> Option<f32> {
        self.is_countable().then(|| for_player(self.position.mover, self.lead()))
    }

    /// Black's lead once the dead stones are off the board, komi included.
    pub fn lead(&self) -> f32 {
        self.position.count(&self.with_status(Status::Dead), &self.with_status(Status::Seki))
    }

    /// Whether a count means anything. On an open board the playouts give most points to either side.
    pub fn is_countable(&self) -> bool {
        let board = &self.position.board;
        let is_open = |&point: &Point| {
            [Cell::Black, Cell::White].iter().all(|&owner| self.fraction(point, owner) > OPEN_FRACTION)
        };
        3 * board.points().filter(is_open).count() <= board.size().pow(2)
    }

    /// Black's likely result. Each point that the count gives to nobody is shared out as the playouts share it.
    pub fn estimated_result(&self) -> Option<Forecast> {
        let Go { board, rules, .. } = self.position;
        let owners = board.without(&self.with_status(Status::Dead)).owners();
        let neutral: Vec<_> = board.points().filter(|&point| owners[point] == Cell::Empty).collect();
        let shared: f32 =
            neutral.iter().map(|&point| self.fraction(point, Cell::Black) - self.fraction(point, Cell::White)).sum();
        // The stones that fill the open points are no territory.
        let filling = if *rules == Rules::Japanese && !neutral.is_empty() { self.position.extra_stones() } else { 0.0 };
        let scale = LEAD_SCALE.0 + LEAD_SCALE.1 * (neutral.len() as f32).sqrt();
        let is_near_end = neutral.len() as f32 <= MOST_NEUTRAL_FRACTION * board.size().pow(2) as f32;
        let lead = (is_near_end && self.is_countable()).then(|| self.lead() + shared - filling)?;
        Some(Forecast { expected: logistic(lead / scale), lead })
    }

    /// Black's lead after [the last moves](super::finish), if nobody has passed and the game is past its opening.
    fn lead_when_finished(&self) -> Option<f32> {
        let position = self.position;
        position.recent[0].point()?;
        let counted = self.estimated_result().map(|forecast| forecast.lead);
        // One gap in a wall leaves a whole territory neutral, which misleads a count and not the network.
        let predicted =
            (counted.is_some() || position.fullness() >= LEAST_FULLNESS).then(|| position.predicted_lead())?;
        let is_plausible = |lead: &f32| {
            counted.into_iter().chain([predicted]).any(|estimate| (lead - estimate).abs() < LARGEST_SURPRISE)
        };
        let dead: Vec<_> =
            self.with_status(Status::Dead).into_iter().flat_map(|head| position.board.stones(head)).collect();
        let lead = |symmetry| {
            let (game, dead) = position.finished(dead.clone(), symmetry);
            let seki: Vec<_> = self.with_status(Status::Seki).into_iter().map(|stone| game.board.head(stone)).collect();
            game.count(&dead, &seki)
        };
        let mut leads: Vec<_> = (0..FINISHES).map(lead).filter(is_plausible).collect();
        leads.sort_by(f32::total_cmp);
        // Only the komi can make a lead a fraction.
        let whole = || rounded((predicted - self.lead()).round() + self.lead());
        Some(leads.get(leads.len() / 2).copied().unwrap_or_else(whole))
    }
}

impl Go {
    pub(super) fn score_without(&self, dead: DeadStones) -> FinalScore {
        let DeadStones::Agreed(names) = dead else {
            let sample = Ownership::of(self);
            let lead = sample.lead_when_finished().unwrap_or_else(|| sample.lead());
            return FinalScore::counted(lead, sample.chains(Status::Dead).concat());
        };
        let dead: Vec<_> = self.board.points().filter(|&point| names.contains(&point_name(point))).collect();
        // Only a count by territory asks which stones are in seki.
        let seki =
            if self.rules == Rules::Japanese { Ownership::of(self).with_status(Status::Seki) } else { Vec::new() };
        FinalScore::counted(self.count(&dead, &seki), names.into())
    }
}
