//! A move inside a territory costs a point under Japanese rules, and some controllers count by those rules without saying
//! so. The search counts by area, where such a move is free. A second, short search therefore tries to do without it.

use super::replay::PASS;
use crate::engine::{Answer, Limits};
use crate::games::go::Go;
use crate::model::Game;
use crate::search::Ban;

/// The second search has at most this many simulations.
const SIMULATIONS: u64 = 300;
/// In hundredths of a point. A real threat costs at least two points by area, and a smaller loss is only noise.
const NOISE: i32 = 100;

/// The limits of the second search, if the first one's `answer` is a move inside a territory at the end of the game.
pub fn second_search(position: &Go, answer: &Answer, mut limits: Limits, mut legal: Vec<String>) -> Option<Limits> {
    let (best, territory) = (answer.best_move()?, position.territory_at_end());
    territory.iter().any(|point| point == best).then(|| {
        legal.retain(|mv| !territory.contains(mv));
        // After two passes the search would count the dead stones as alive.
        limits.bans.push(Ban { player: !position.mover(), moves: vec![PASS.into()], is_inverted: false, plies: 2 });
        Limits { moves: legal, nodes: Some(answer.info.nodes.clamp(1, SIMULATIONS)), ..limits }
    })
}

/// Prefers the second search's answer, unless it shows that the first move was needed.
pub fn better<'a>(first: &'a Answer, second: &'a Answer) -> &'a Answer {
    let lead = |answer: &Answer| answer.info.variations.first()?.lead;
    if lead(first).zip(lead(second)).is_some_and(|(first, second)| second + NOISE >= first) { second } else { first }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Info, Variation};
    use crate::model::{Bound, Notation, Score, Style};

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
            second_search(&position, &answer(mv, 0), Limits::default(), legal).map(|limits| limits.moves.join(" "))
        };
        let ending = "2xxo2/2xxo2/2xoo2/2x1o2/2xxo2/2xoo2/2xoo2 x 0.5";
        assert_eq!(moves(ending, "a1").unwrap(), "d4 pass");
        assert_eq!(moves(ending, "g7").unwrap(), "d4 pass");
        assert_eq!((moves(ending, "d4"), moves("7/7/7/2x1o2/7/7/7 x", "a1")), (None, None));
    }

    #[test]
    fn the_first_move_stands_if_doing_without_it_loses_points() {
        let (first, level, worse) = (answer("a1", 250), answer(PASS, 200), answer(PASS, -50));
        assert_eq!((better(&first, &level).best_move(), better(&first, &worse).best_move()), (Some(PASS), Some("a1")));
    }
}
