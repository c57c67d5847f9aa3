//! A move inside a territory costs a point under Japanese rules, and some controllers count by those rules without saying
//! so. The search counts by area, where such a move is free. A second, short search therefore tries to do without it.

use super::pass_and_resign::Passing;
use super::replay::PASS;
use crate::engine::{Answer, Limits};
use crate::games::go::{Go, Rules};
use crate::model::Game;
use crate::search::Ban;

/// The second search has at most this many simulations.
const SIMULATIONS: u64 = 300;
/// The gains that are only noise, in hundredths of a point: of a move in the mover's territory, and in the opponent's.
/// A real threat costs at least two points by area. An invasion also keeps the turn, which flatters the lead by a point.
const NOISE: [i32; 2] = [100, 200];
/// Below this win rate, the search has no better hope to offer than a count that it disagrees with.
const HOPELESS: f32 = 0.25;

/// The answer of a first search, which is a move inside a territory.
pub struct FirstAnswer {
    answer: Answer,
    /// The move stands only if it gains more than this, in hundredths of a point.
    least_gain: i32,
}

impl FirstAnswer {
    /// Also returns the limits of the second search. An answer that needs none gives `None`.
    pub fn of(
        answer: &Answer,
        position: &Go,
        passing: Passing,
        mut limits: Limits,
        mut legal: Vec<String>,
    ) -> Option<(Self, Limits)> {
        let (best, territories) = (answer.info.variations.first()?, position.territories_at_end()?);
        let sides = [territories.own, territories.enemy];
        let side = sides.iter().position(|points| best.moves.first().is_some_and(|mv| points.contains(mv)));
        // Where a pass loses, the first search had to do without one, so any of its moves may be needless.
        let side = side.or((passing == Passing::Loses).then_some(0))?;
        let is_hopeless = best.score.win_rate() < HOPELESS;
        if passing == Passing::Loses && !is_hopeless {
            return None;
        }
        // A defence is needless against an opponent who has passed, as long as no other move reopens the game.
        let ends_game = passing == Passing::Wins && position.rules() == Rules::Japanese;
        let trusts_count = ends_game || territories.is_mover_ahead && is_hopeless;
        legal.retain(|mv| if ends_game { mv == PASS } else { !sides.iter().any(|points| points.contains(mv)) });
        // After two passes the search would count the dead stones as alive.
        limits.bans.push(Ban { player: !position.mover(), moves: vec![PASS.into()], is_inverted: false, plies: 2 });
        Some((
            Self { answer: answer.clone(), least_gain: if trusts_count { i32::MAX } else { NOISE[side] } },
            Limits { moves: legal, nodes: Some(answer.info.nodes.clamp(1, SIMULATIONS)), ..limits },
        ))
    }

    /// Prefers the second search's answer, unless it shows that the first move was needed.
    pub fn or(self, second: Answer) -> Answer {
        let lead = |answer: &Answer| answer.info.variations.first()?.lead;
        let gain = lead(&self.answer).zip(lead(&second)).map(|(first, second)| first - second);
        if gain.is_some_and(|gain| gain <= self.least_gain) { second } else { self.answer }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Info, Variation};
    use crate::model::{Bound, Notation, Score, Style};

    const ENDING: &str = "2xxo2/2xxo2/2xoo2/2x1o2/2xxo2/2xoo2/2xoo2 x 0.5";

    fn answer(mv: &str, lead: i32) -> Answer {
        let line = Variation {
            depth: 1,
            seldepth: 1,
            score: Score::DRAW,
            bound: Bound::Exact,
            is_proven: false,
            chances: None,
            playouts: 50,
            lead: Some(lead),
            is_solution: false,
            moves: vec![mv.into()],
        };
        Answer { info: Info { variations: vec![line], nodes: 50, ..Info::default() }, ..Answer::default() }
    }

    #[test]
    fn only_a_late_move_inside_a_territory_is_searched_again() {
        let moves = |text, mv| {
            let legal = ["a1", "d4", "g7", PASS].map(String::from).into();
            let position = Go::parse(text, Style::PLAIN).unwrap();
            FirstAnswer::of(&answer(mv, 0), &position, Passing::PlaysOn, Limits::default(), legal)
                .map(|(_, limits)| limits.moves.join(" "))
        };
        assert_eq!(moves(ENDING, "a1").unwrap(), "d4 pass");
        assert_eq!(moves(ENDING, "g7").unwrap(), "d4 pass");
        assert_eq!((moves(ENDING, "d4"), moves("7/7/7/2x1o2/7/7/7 x", "a1")), (None, None));
    }

    #[test]
    fn a_ko_is_in_nobody_s_territory() {
        let position = Go::parse("2xxo2/2xxo2/2xooo1/2xo1o1/2xxoo1/2xooo1/2xoo2 x 0.5", Style::PLAIN).unwrap();
        assert!(position.territories_at_end().unwrap().enemy.contains(&"e4".into()));
        let position = Go::parse("2xxo2/2xxo2/2xxoo1/2xo1o1/2xxoo1/2xooo1/2xoo2 x 0.5", Style::PLAIN).unwrap();
        let territories = position.territories_at_end().unwrap();
        assert!(![territories.own, territories.enemy].concat().contains(&"e4".into()));
    }

    /// The move that is played, if a pass would lead by `loss` less.
    fn chosen(text: &str, first: &Answer, loss: i32) -> String {
        let position = Go::parse(text, Style::PLAIN).unwrap();
        let (first_answer, _) =
            FirstAnswer::of(first, &position, Passing::PlaysOn, Limits::default(), vec![PASS.into()]).unwrap();
        first_answer.or(answer(PASS, -loss)).best_move().unwrap().into()
    }

    #[test]
    fn the_first_move_stands_if_doing_without_it_loses_points() {
        assert_eq!([50, 150].map(|loss| chosen(ENDING, &answer("a1", 0), loss)), [PASS, "a1"]);
        assert_eq!([150, 250].map(|loss| chosen(ENDING, &answer("g7", 0), loss)), [PASS, "g7"]);
    }

    #[test]
    fn a_won_count_overrules_a_search_that_sees_no_hope() {
        let mut hopeless = answer("a1", 0);
        hopeless.info.variations[0].score = Score::of_win_rate(0.1);
        let chosen = |komi| chosen(&ENDING.replace("0.5", komi), &hopeless, 900);
        assert_eq!([chosen("-5.5"), chosen("5.5")], [PASS, "a1"]);
    }
}
