use std::sync::Arc;

use crate::engine::settings::Setting;
use crate::engine::{Engine, Limits};
use crate::games::chess::Chess;
use crate::model::resources::GameOption;
use crate::model::{Game, Notation, Player, Score, Tablebase};

/// A fault deep inside every worker's search.
struct Faulty;

impl Tablebase<Chess> for Faulty {
    fn result(&self, _: &Chess) -> Option<i32> {
        panic!("a planted fault")
    }

    fn rank_moves(&self, _: &Chess) -> Option<Vec<(<Chess as Game>::Move, Score)>> {
        None
    }
}

static PLANTED: GameOption = GameOption {
    name: "Planted",
    load: |_, loaded| {
        *loaded = Some(Arc::new(Box::new(Faulty) as Box<dyn Tablebase<Chess>>));
        Ok(())
    },
};

#[test]
fn a_panic_in_a_worker_gives_an_error_and_a_legal_move() {
    let mut engine = Engine::new(super::game("chess"));
    engine.apply(Setting::OfGame(&PLANTED, String::new())).unwrap();
    for threads in ["1", "3"] {
        engine.set_option("Threads", threads).unwrap();
        let answer = engine.search(&Limits { depth: Some(9), ..Limits::default() });
        assert_eq!(answer.errors, ["the search failed: a planted fault"]);
        engine.play(answer.best_move().unwrap()).unwrap();
    }
}

/// White wins wherever it is to move, unless a black pawn has come to h6.
struct OneDefence;

impl Tablebase<Chess> for OneDefence {
    fn result(&self, position: &Chess) -> Option<i32> {
        let fen = position.text(Default::default());
        let is_defended = fen.split('/').nth(2).is_some_and(|sixth_rank| sixth_rank.ends_with('p'));
        (position.mover() == Player::First).then_some(i32::from(!is_defended))
    }

    fn rank_moves(&self, _: &Chess) -> Option<Vec<(<Chess as Game>::Move, Score)>> {
        None
    }
}

static ONE_DEFENCE: GameOption = GameOption {
    name: "OneDefence",
    load: |_, loaded| {
        *loaded = Some(Arc::new(Box::new(OneDefence) as Box<dyn Tablebase<Chess>>));
        Ok(())
    },
};

#[test]
fn no_move_is_pruned_while_all_before_it_lose_by_the_tables() {
    let mut engine = Engine::new(super::game("chess"));
    engine.apply(Setting::OfGame(&ONE_DEFENCE, String::new())).unwrap();
    for depth in 4..8 {
        let answer = engine.search(&Limits { depth: Some(depth), ..Limits::default() });
        assert_eq!((answer.info.variations[0].score, answer.expected_reply()), (Score::DRAW, Some("h7h6")));
    }
}
