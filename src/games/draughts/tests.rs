//! The bitboards against a plain board that follows the rule book square by square.

use std::collections::BTreeSet;

use super::Draughts;
use super::moves::DraughtsMove;
use crate::model::{Changes, Features, Game, HISTORY_INDICES, Move, Notation, Outcome, Player, Random, Style, Tactics};

const STYLE: Style = Style::PLAIN;
const DIAGONALS: [Point; 4] = [(-1, -1), (-1, 1), (1, -1), (1, 1)];

/// Row and column, from the top left.
type Point = (i32, i32);

/// Hub's letters: the side to move, then the squares by their numbers.
#[derive(Clone)]
struct Mailbox(Vec<u8>);

#[derive(Clone)]
struct Route {
    stops: Vec<usize>,
    taken: BTreeSet<usize>,
}

fn number((row, column): Point) -> Option<usize> {
    ((0..10).contains(&row) && (0..10).contains(&column)).then(|| (5 * row + column / 2 + 1) as usize)
}

/// The squares from `square` to the edge.
fn diagonal(square: usize, (down, right): Point) -> Vec<usize> {
    let row = (square as i32 - 1) / 5;
    let column = (square as i32 - 1) % 5 * 2 + (row + 1) % 2;
    (1..).map_while(|steps| number((row + steps * down, column + steps * right))).collect()
}

fn joined(squares: impl IntoIterator<Item = usize>, sign: &str) -> String {
    squares.into_iter().map(|square| square.to_string()).collect::<Vec<_>>().join(sign)
}

impl Route {
    fn ends(&self) -> [usize; 2] {
        [self.stops[0], self.stops[self.stops.len() - 1]]
    }

    fn sign(&self) -> &str {
        if self.taken.is_empty() { "-" } else { "x" }
    }

    fn text(&self) -> String {
        joined(self.ends().into_iter().chain(self.taken.clone()), self.sign())
    }
}

impl Mailbox {
    fn random(random: &mut Random) -> Self {
        let mut letters = vec![b'e'; 51];
        letters[0] = b"WB"[random.below(2)];
        for (man, far_row) in [(b'w', 1..=5), (b'b', 46..=50)] {
            let kings_in_four = random.below(5);
            for _ in 0..=random.below(20) {
                let square = 1 + random.below(50);
                let is_king = far_row.contains(&square) || random.below(4) < kings_in_four;
                letters[square] = if is_king { man.to_ascii_uppercase() } else { man };
            }
        }
        Self(letters)
    }

    fn position(&self) -> Draughts {
        position(std::str::from_utf8(&self.0).unwrap())
    }

    fn is_movers(&self, square: usize) -> bool {
        self.0[square].eq_ignore_ascii_case(&self.0[0])
    }

    fn jump(&self, route: &Route, routes: &mut Vec<Route>) {
        let [from, here] = route.ends();
        let reach = if self.0[from].is_ascii_uppercase() { 10 } else { 1 };
        let is_free = |square: usize| self.0[square] == b'e' || square == from;
        for line in DIAGONALS.map(|way| diagonal(here, way)) {
            let Some(at) = line.iter().take(reach).position(|&square| !is_free(square)) else { continue };
            if self.is_movers(line[at]) || route.taken.contains(&line[at]) {
                continue;
            }
            for &landing in line[at + 1..].iter().take(reach).take_while(|&&square| is_free(square)) {
                let mut longer = route.clone();
                longer.stops.push(landing);
                longer.taken.insert(line[at]);
                self.jump(&longer, routes);
                routes.push(longer);
            }
        }
    }

    fn routes(&self) -> Vec<Route> {
        let mut routes = Vec::new();
        for from in (1..=50).filter(|&square| self.is_movers(square)) {
            self.jump(&Route { stops: vec![from], taken: BTreeSet::new() }, &mut routes);
            for way in DIAGONALS {
                let reach = match (self.0[from], way.0) {
                    (b'W' | b'B', _) => 10,
                    (b'w', -1) | (b'b', 1) => 1,
                    _ => 0,
                };
                let free = diagonal(from, way).into_iter().take(reach).take_while(|&to| self.0[to] == b'e');
                routes.extend(free.map(|to| Route { stops: vec![from, to], taken: BTreeSet::new() }));
            }
        }
        let most = routes.iter().map(|route| route.taken.len()).max();
        routes.retain(|route| Some(route.taken.len()) == most);
        routes
    }

    fn play(&mut self, route: &Route) {
        let [from, to] = route.ends();
        let piece = std::mem::replace(&mut self.0[from], b'e');
        route.taken.iter().for_each(|&square| self.0[square] = b'e');
        let is_crowned = matches!((piece, to), (b'w', ..=5) | (b'b', 46..));
        self.0[to] = if is_crowned { piece.to_ascii_uppercase() } else { piece };
        self.0[0] = if self.0[0] == b'W' { b'B' } else { b'W' };
    }
}

fn position(text: &str) -> Draughts {
    Draughts::parse(text, STYLE).unwrap()
}

fn played(text: &str, moves: &str) -> Draughts {
    moves.split_whitespace().fold(position(text), |now, word| now.after(now.parse_move(word, STYLE).unwrap()))
}

fn move_texts(position: &Draughts) -> Vec<String> {
    let mut texts: Vec<_> = position.moves().iter().map(|&mv| position.move_text(mv, STYLE)).collect();
    texts.sort();
    texts
}

/// Visits every position of short random games from random boards, as both models have reached it.
fn each_position(boards: u64, mut visit: impl FnMut(&Draughts, &Mailbox)) {
    for seed in 0..boards {
        let mut random = Random::new(seed);
        let mut mailbox = Mailbox::random(&mut random);
        let mut position = mailbox.position();
        for _ in 0..12 {
            visit(&position, &mailbox);
            let routes = mailbox.routes();
            let Some(route) = routes.get(random.below(routes.len())) else { break };
            position.play(position.parse_move(&route.text(), STYLE).unwrap());
            mailbox.play(route);
        }
    }
}

#[test]
fn moves_and_their_effects_equal_the_plain_boards() {
    each_position(2000, |position, mailbox| {
        let (fen, afresh) = (position.fen(), mailbox.position());
        let expected: BTreeSet<_> = mailbox.routes().iter().map(Route::text).collect();
        assert_eq!(move_texts(position), Vec::from_iter(expected.clone()), "{fen}");
        assert_eq!(position.count_moves(), expected.len(), "{fen}");
        assert_eq!(position.outcome(), expected.is_empty().then_some(Outcome::Loss), "{fen}");
        assert_eq!(position.is_forced(), expected.iter().any(|text| text.contains('x')), "{fen}");
        assert_eq!((&fen, position.key()), (&afresh.fen(), afresh.key()));
        assert_eq!(Draughts::parse(&fen, STYLE), Ok(afresh));
    });
}

#[test]
fn offers_and_attacks_foresee_the_captures_of_men() {
    let mut offers = 0;
    each_position(2000, |position, _| {
        for step in position.moves().into_iter().filter(|mv| !mv.is_capture()) {
            let child = position.after(step);
            let can_capture = |mover| Draughts::new(child.sides, 0, mover).is_forced();
            assert_eq!(position.offers_capture(step), can_capture(child.mover), "{}", child.fen());
            assert_eq!(position.threatens_capture(step), can_capture(position.mover), "{}", child.fen());
            offers += usize::from(position.offers_capture(step));
        }
    });
    assert!(offers > 0);
}

#[test]
fn every_route_names_its_move_and_two_ends_do_unless_they_are_shared() {
    let mut ambiguous = 0;
    each_position(600, |position, mailbox| {
        let read = |word: String| position.parse_move(&word, STYLE).ok().map(|mv| position.move_text(mv, STYLE));
        let routes = mailbox.routes();
        for route in &routes {
            assert_eq!(read(joined(route.stops.clone(), route.sign())), Some(route.text()));
            let is_shared = routes.iter().any(|other| other.ends() == route.ends() && other.taken != route.taken);
            assert_eq!(read(joined(route.ends(), route.sign())), (!is_shared).then(|| route.text()));
            ambiguous += usize::from(is_shared);
        }
    });
    assert!(ambiguous > 0);
}

#[test]
fn exactly_the_codes_of_legal_moves_decode() {
    each_position(150, |position, _| {
        let mut moves = position.moves().to_vec();
        moves.sort_by_key(|mv| mv.code());
        let codes = 0..DraughtsMove::FIRST_CAPTURE_CODE + 100;
        assert_eq!(codes.filter_map(|code| position.decode(code)).collect::<Vec<_>>(), moves);
        assert!(moves.iter().all(|&mv| mv.code() != 0 && position.history_index(mv) < HISTORY_INDICES));
    });
}

#[test]
fn codes_stay_as_stored_games_have_them() {
    let codes = |text: &str, words: [&str; 2]| words.map(|word| position(text).parse_move(word, STYLE).unwrap().code());
    assert_eq!(codes("W:W31-50:B1-20", ["32-28", "35-30"]), [34 * 64 + 29, 37 * 64 + 31]);
    assert_eq!(codes("W:W28:B22,23", ["28x17", "28x19"]), [4096, 4097]);
}

#[test]
fn the_changes_of_a_move_lead_to_the_inputs_of_its_result() {
    let inputs = |position: &Draughts, view| {
        let mut inputs = BTreeSet::new();
        position.each_input(view, |input| assert!(inputs.insert(input)));
        assert!(inputs.iter().all(|&input| usize::from(input) < Draughts::INPUTS));
        inputs
    };
    each_position(200, |position, _| {
        assert!(position.bucket() < Draughts::BUCKETS);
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
