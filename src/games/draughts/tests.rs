use std::collections::BTreeSet;

use super::mailbox::Mailbox;
use super::moves::DraughtsMove;
use super::variant::{Brazilian, English, International, Russian};
use super::{Position, Variant};
use crate::model::{Changes, Features, Game, HISTORY_INDICES, Move, Notation, Outcome, Player, Random, Style, Tactics};
use crate::records::Refereed;

const STYLE: Style = Style::PLAIN;

fn position(text: &str) -> Position<International> {
    played(text, "")
}

fn played(text: &str, moves: &str) -> Position<International> {
    played_in(text, moves)
}

fn played_in<V: Variant>(text: &str, moves: &str) -> Position<V> {
    let start = Position::parse(text, STYLE).unwrap();
    moves.split_whitespace().fold(start, |now, word| now.after(now.parse_move(word, STYLE).unwrap()))
}

fn from_letters<V: Variant>(mailbox: &Mailbox) -> Position<V> {
    played_in(std::str::from_utf8(&mailbox.letters).unwrap(), "")
}

fn move_texts<V: Variant>(position: &Position<V>) -> Vec<String> {
    let mut texts: Vec<_> = position.moves().iter().map(|&mv| position.move_text(mv, STYLE)).collect();
    texts.sort();
    texts
}

/// Visits every position of short random games from random boards, as both models have reached it.
pub(super) fn each_position<V: Variant>(boards: u64, visit: &mut dyn FnMut(&Position<V>, &Mailbox)) {
    for seed in 0..boards {
        let mut random = Random::new(seed);
        let mut mailbox = Mailbox::random(V::NAME, &mut random);
        let mut position = from_letters(&mailbox);
        for _ in 0..12 {
            visit(&position, &mailbox);
            let routes = mailbox.routes();
            let Some(route) = routes.get(random.below(routes.len())) else { break };
            position.play(position.parse_move(&mailbox.text(route), STYLE).unwrap());
            mailbox.play(route);
        }
    }
}

/// Makes a test of each function, for every variant.
macro_rules! for_every_variant {
    ($($test:ident),+) => {
        mod every_variant {
            $(#[test]
            fn $test() {
                use $crate::games::draughts::variant::{Brazilian, English, International, Russian};
                super::$test::<International>();
                super::$test::<English>();
                super::$test::<Russian>();
                super::$test::<Brazilian>();
            })+
        }
    };
}
pub(super) use for_every_variant;

for_every_variant!(
    moves_and_their_effects_equal_the_plain_boards,
    offers_and_attacks_foresee_the_short_captures,
    every_route_names_its_move_and_two_ends_do_unless_they_are_shared,
    exactly_the_codes_of_legal_moves_decode,
    the_changes_of_a_move_lead_to_the_inputs_of_its_result
);

fn moves_and_their_effects_equal_the_plain_boards<V: Variant>() {
    each_position::<V>(1000, &mut |position, mailbox| {
        let (fen, afresh) = (position.fen(), from_letters::<V>(mailbox));
        let expected: BTreeSet<_> = mailbox.routes().iter().map(|route| mailbox.text(route)).collect();
        assert_eq!(move_texts(position), Vec::from_iter(expected.clone()), "{} {fen}", V::NAME);
        assert_eq!(position.count_moves(), expected.len(), "{fen}");
        assert_eq!(position.outcome(), expected.is_empty().then_some(Outcome::Loss), "{fen}");
        assert_eq!(position.is_forced(), expected.iter().any(|text| text.contains('x')), "{fen}");
        let is_single = position.is_forced() && expected.len() == 1;
        assert_eq!(position.single_reply(), is_single.then(|| position.moves()[0]), "{fen}");
        assert_eq!((&fen, position.key()), (&afresh.fen(), afresh.key()));
        assert_eq!(position.hub_position().unwrap().as_bytes(), mailbox.letters);
        assert_eq!(Position::parse(&fen, STYLE), Ok(afresh));
    });
}

fn offers_and_attacks_foresee_the_short_captures<V: Variant>() {
    let mut offers = 0;
    each_position::<V>(500, &mut |position, _| {
        for step in position.moves().into_iter().filter(|&mv| !mv.is_capture() && !position.crowns(mv)) {
            let child = position.after(step);
            let kings = if V::HAS_FLYING_KINGS { 0 } else { child.kings };
            let can_capture = |mover| Position::<V>::new(child.sides, kings, mover).is_forced();
            assert_eq!(position.offers_capture(step), can_capture(child.mover), "{}", child.fen());
            assert_eq!(position.threatens_capture(step), can_capture(position.mover), "{}", child.fen());
            offers += usize::from(position.offers_capture(step));
        }
    });
    assert!(offers > 0);
}

fn every_route_names_its_move_and_two_ends_do_unless_they_are_shared<V: Variant>() {
    let mut ambiguous = 0;
    each_position::<V>(600, &mut |position, mailbox| {
        let read = |word: &str| position.parse_move(word, STYLE).ok();
        let routes = mailbox.routes();
        for route in &routes {
            let mv = read(&mailbox.text(route)).unwrap();
            let is_shared = routes.iter().any(|other| other.ends() == route.ends() && other.taken != route.taken);
            let (recorded, context) = (position.record_move(mv, STYLE), format!("{} {}", V::NAME, position.fen()));
            assert_eq!(read(&recorded), Some(mv), "{recorded} in {context}");
            assert!(is_shared || recorded.split(['-', 'x', ':']).count() == 2, "{recorded} in {context}");
            assert_eq!(read(&mailbox.word(route, route.stops.clone())), Some(mv), "{context}");
            // The two ends of a single jump are also its whole route.
            if route.stops.len() > 2 && routes.iter().all(|other| other.stops != route.ends()) {
                assert_eq!(read(&mailbox.word(route, route.ends())), (!is_shared).then_some(mv), "{context}");
            }
            ambiguous += usize::from(is_shared);
        }
    });
    assert!(ambiguous > 0);
}

fn exactly_the_codes_of_legal_moves_decode<V: Variant>() {
    each_position::<V>(50, &mut |position, _| {
        let mut moves = position.moves().to_vec();
        moves.sort_by_key(|mv| mv.code());
        let codes = 0..DraughtsMove::FIRST_CAPTURE_CODE + 100;
        assert_eq!(codes.filter_map(|code| position.decode(code)).collect::<Vec<_>>(), moves);
        assert!(moves.iter().all(|&mv| mv.code() != 0 && position.history_index(mv) < HISTORY_INDICES));
    });
}

fn the_changes_of_a_move_lead_to_the_inputs_of_its_result<V: Variant>() {
    let inputs = |position: &Position<V>, view| {
        let mut inputs = BTreeSet::new();
        position.each_input(view, |input| assert!(inputs.insert(input)));
        assert!(inputs.iter().all(|&input| usize::from(input) < Position::<V>::INPUTS));
        inputs
    };
    each_position::<V>(100, &mut |position, _| {
        assert!(position.bucket() < Position::<V>::BUCKETS);
        for mv in position.moves() {
            let (child, mut changes) = (position.after(mv), <[Changes; 2]>::default());
            assert_eq!(position.changes(mv, &child, &mut changes), [true; 2]);
            for (view, Changes { added, removed }) in Player::BOTH.into_iter().zip(changes) {
                let mut updated = inputs(position, view);
                assert!(removed.iter().all(|input| updated.remove(input)));
                updated.extend(added);
                assert_eq!(updated, inputs(&child, view));
            }
        }
    });
}

/// Rein Halbersma's library dctl lists these counts, in which captures that differ only in their route count once.
#[test]
fn the_small_games_have_their_published_perft_counts() {
    fn perft<G: Game>(position: &G, depth: usize) -> usize {
        if depth == 1 {
            return position.count_moves();
        }
        position.moves().into_iter().map(|mv| perft(&position.after(mv), depth - 1)).sum()
    }
    assert_eq!(perft(&Position::<English>::start(0), 9), 3_963_680);
    assert_eq!(perft(&Position::<Russian>::start(0), 9), 4_570_586);
    assert_eq!(perft(&Position::<Brazilian>::start(0), 9), 4_431_766);
}

#[test]
fn only_a_russian_man_goes_on_as_a_king_from_the_far_row() {
    let text = "W:Wb6:Bc7,f6,Ka1";
    assert_eq!(played_in::<Russian>(text, "b6:h4").fen(), "B:WKh4:BKa1");
    assert_eq!(played_in::<Brazilian>(text, "b6xd8").fen(), "B:WKd8:Bf6,Ka1");
    assert_eq!(played_in::<English>("W:W9:B6,7", "9x2").fen(), "B:WK2:B7");
}

#[test]
fn algebraic_moves_are_read_as_their_players_shorten_them() {
    let fen = |moves| played_in::<Russian>("W:W21-32:B1-12", moves).fen();
    for moves in ["cd4 fe5 d:f6", "c3d4 F6E5 d4f6", "22-18 11-15 18x11"] {
        assert_eq!(fen(moves), fen("c3-d4 f6-e5 d4:f6"));
    }
}

#[test]
fn each_small_game_has_its_federations_limits() {
    for (text, plies) in [
        ("W:WKa1,Kc1:BKh6", 10),
        ("W:WKc1,Ke1,Kg1:BKh6", 30),
        ("W:WKc1,a3,h2:BKh8", 10),
        ("W:WKc1,a1,h2:BKh8", 60),
        ("W:WKc1,a3,h2:BKh6,a7", 60),
        ("W:WKc1,a3,h2:BKh6,a7,b8,d8", 120),
    ] {
        assert_eq!(played_in::<Russian>(text, "").ending_plies_left, Some(plies), "{text}");
    }
    let left = |text, moves| played_in::<Brazilian>(text, moves).ending_plies_left;
    assert_eq!(left("W:WKe1,a7,h2:BKh6,d8", "h2-g3 d8-e7"), Some(58));
    assert_eq!(left("W:WKe1,a7,h2:BKh6,d8", "h2-g3 d8-c7 a7-b8"), Some(60));
    assert_eq!(left("W:WKe1,a3,h2:BKh6", "h2-g3 h6-g7"), Some(10));
    assert_eq!(played_in::<Russian>("W:W21-32:B1-12", "").plies_to_draw(), 30);
    assert_eq!(played_in::<English>("W:WK1:BK32", "").plies_to_draw(), 80);
}

#[test]
fn codes_stay_as_stored_games_have_them() {
    let codes = |text: &str, words: [&str; 2]| words.map(|word| position(text).parse_move(word, STYLE).unwrap().code());
    assert_eq!(codes("W:W31-50:B1-20", ["32-28", "35-30"]), [34 * 64 + 29, 37 * 64 + 31]);
    assert_eq!(codes("W:W28:B22,23", ["28x17", "28x19"]), [4096, 4097]);
}

#[test]
fn a_man_is_crowned_only_where_its_move_ends() {
    assert_eq!(played("W:W13:B7,8,45", "13x11").fen(), "B:W11:B45");
    assert_eq!(played("W:W13:B8,45", "13x2").fen(), "B:WK2:B45");
}

#[test]
fn each_material_has_its_own_limit() {
    for (text, plies) in [
        ("W:WK1:BK50", 10),
        ("W:WK1,35:BK50", 10),
        ("W:WK1:BK50,K49", 10),
        ("W:WK1,35,36:BK50", 32),
        ("W:WK1:BK50,K49,K48", 32),
        ("W:W34,35,36:BK50", 50),
        ("W:WK1,K2,K3,K4:BK50", 50),
        ("W:WK1,K2:BK49,K50", 50),
        ("W:WK1,K2,K3:B15", 50),
        ("W:WK1,K2:BK49,K50:H44:F80", 6),
    ] {
        assert_eq!(position(text).plies_to_draw(), plies, "{text}");
    }
}

#[test]
fn an_ending_is_counted_from_its_material_whatever_moves() {
    let plies = |text, moves| played(text, moves).plies_to_draw();
    assert_eq!(plies("W:WK1,35,36:BK50", "35-30 50-44 36-31"), 29);
    assert_eq!(plies("W:WK1,7,36:BK50", "7-2 50-44"), 30);
    assert_eq!(plies("W:W7,35,36:BK50", "7-2"), 32);
    assert_eq!(plies("W:WK1,33,35:BK50", "35-30 50x28"), 10);
    assert_eq!(plies("W:WK1,K2,35:BK49,K50:H40", "1-7"), 9);
    assert_eq!(plies("W:WK1,K2,35:BK49,K50:H40", "35-30"), 50);
}

#[test]
fn a_win_on_the_last_move_allowed_stands() {
    let [won, drawn] = ["44-50", "44-39"].map(|word| played("W:WK44:B45:H49", word));
    assert_eq!((won.outcome(), won.is_drawn()), (Some(Outcome::Loss), false));
    assert_eq!((drawn.outcome(), drawn.is_drawn()), (None, true));
}
