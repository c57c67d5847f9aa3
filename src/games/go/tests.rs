//! The incremental board against a naive one, and the playouts' knowledge on known shapes.

use std::collections::BTreeSet;

use super::geometry::{Cell, Point, column_and_row, point_at, ring};
use super::notation::point_name;
use super::{Go, Ownership, Rules, Status, Vertex, handicap};
use crate::model::{Game, Notation, Outcome, Path, Planar, Player, Random, Style};

/// Go by flood fill, with nothing remembered. Cells are numbered from the bottom left.
#[derive(Clone, Debug, PartialEq)]
struct Naive {
    size: usize,
    cells: Vec<Option<Player>>,
}

impl Naive {
    fn beside(&self, cell: usize) -> Vec<usize> {
        let size = self.size;
        let is_adjacent =
            |other: &usize| (other % size).abs_diff(cell % size) + (other / size).abs_diff(cell / size) == 1;
        (cell.saturating_sub(size)..self.cells.len().min(cell + size + 1)).filter(is_adjacent).collect()
    }

    /// The connected cells like this one, and the other cells that touch them.
    fn region(&self, cell: usize) -> (BTreeSet<usize>, BTreeSet<usize>) {
        let (mut inside, mut border, mut open) = (BTreeSet::new(), BTreeSet::new(), vec![cell]);
        while let Some(next) = open.pop() {
            if self.cells[next] != self.cells[cell] {
                border.insert(next);
            } else if inside.insert(next) {
                open.extend(self.beside(next));
            }
        }
        (inside, border)
    }

    fn liberties(&self, stone: usize) -> usize {
        self.region(stone).1.into_iter().filter(|&cell| self.cells[cell].is_none()).count()
    }

    fn stones(&self) -> usize {
        self.cells.iter().flatten().count()
    }

    fn after(&self, cell: usize, player: Player) -> Option<Self> {
        let mut next = self.cells[cell].is_none().then(|| self.clone())?;
        next.cells[cell] = Some(player);
        for enemy in self.beside(cell) {
            if next.cells[enemy] == Some(!player) && next.liberties(enemy) == 0 {
                next.region(enemy).0.into_iter().for_each(|stone| next.cells[stone] = None);
            }
        }
        (next.liberties(cell) > 0).then_some(next)
    }

    fn area(&self, player: Player) -> i32 {
        let reaches = |cell, player| self.region(cell).1.iter().any(|&stone| self.cells[stone] == Some(player));
        let is_owned = |&cell: &usize| match self.cells[cell] {
            Some(owner) => owner == player,
            None => reaches(cell, player) && !reaches(cell, !player),
        };
        (0..self.cells.len()).filter(is_owned).count() as i32
    }

    fn point(&self, cell: usize) -> Point {
        point_at(cell % self.size, cell / self.size)
    }
}

fn position(text: &str, moves: &str) -> Go {
    let start = Go::parse(text, Style::default()).unwrap();
    moves.split_whitespace().fold(start, |go, word| go.after(go.parse_move(word, Style::default()).unwrap()))
}

fn point(go: &Go, name: &str) -> Point {
    go.board.points().find(|&point| point_name(point) == name).unwrap()
}

fn assert_same_board(go: &Go, naive: &Naive) {
    let board = &go.board;
    for (cell, owner) in naive.cells.iter().enumerate() {
        let point = naive.point(cell);
        assert_eq!(board.at(point), owner.map_or(Cell::Empty, Cell::of));
        assert_eq!(board.around(point).0, ring(point).iter().rfold(0, |code, &near| code << 2 | board.at(near) as u16));
        if owner.is_some() {
            assert_eq!(usize::from(board.chain(point).liberties), naive.liberties(cell));
            assert_eq!(board.stones(point).count(), naive.region(cell).0.len());
        } else if let Some(next) = naive.after(cell, go.mover) {
            let is_self_atari = next.stones() > naive.stones() && next.liberties(cell) == 1;
            assert_eq!(board.self_atari(point, go.mover), is_self_atari.then(|| next.region(cell).0.len()));
        }
    }
    assert_eq!(position(&go.text(Style::default()), "").repetition_key(), go.repetition_key());
}

#[test]
fn random_games_agree_with_a_flood_fill_on_moves_liberties_superko_and_result() {
    let (mut random, mut superkos) = (Random::new(1), 0);
    for size in [2, 3, 4, 5].repeat(25).into_iter().chain([7, 9]) {
        let komi = random.below(5) as i32 - 2;
        let mut go = handicap::start(size, komi as f32, &[]).unwrap();
        let (mut naive, mut path, mut history) =
            (Naive { size, cells: vec![None; size * size] }, Path::default(), vec![]);
        while go.outcome().is_none() {
            assert_same_board(&go, &naive);
            history.push(naive.clone());
            let is_legal = |&cell: &usize| naive.after(cell, go.mover).is_some_and(|next| !history.contains(&next));
            let points = (0..size * size).filter(is_legal).map(|cell| Vertex::at(naive.point(cell)));
            let expected: Vec<_> = points.chain([Vertex::PASS]).collect();
            assert_eq!(path.moves(&go)[..], expected, "in {}", go.text(Style::default()));
            superkos += go.count_moves() - expected.len();

            let mv = random.pick(&expected).unwrap();
            if let Some((column, row)) = mv.point().map(column_and_row) {
                naive = naive.after(row * size + column, go.mover).unwrap();
            }
            path.advance(&mut go, mv);
        }
        let lead = naive.area(Player::First) - naive.area(Player::Second) - komi;
        assert_eq!(go.outcome().unwrap().sign(), if go.mover == Player::First { lead } else { -lead }.signum());
        assert_eq!(go.count_moves(), 0);
    }
    assert!(superkos > 0, "no game tried the superko rule");
}

#[test]
fn playouts_make_legal_moves_spare_their_own_eyes_and_end() {
    let mut random = Random::new(2);
    for size in Go::SIZES.filter(|&size| size > 3) {
        let mut go = handicap::start(size, 7.5, &[]).unwrap();
        for _ in 0..4 * size * size {
            let Some(mv) = go.playout_move(&mut random) else { break };
            assert!(go.moves().contains(&mv));
            assert!(mv.point().is_none_or(|point| !go.board.around(point).is_eye(go.mover)));
            go.play(mv);
            let legal = go.moves();
            go.each_answer(|answer, _| assert!(legal.contains(&answer)));
        }
        assert!(matches!(go.outcome(), Some(Outcome::Win | Outcome::Loss)), "size {size}");
    }
}

#[test]
fn the_key_tells_apart_mover_komi_size_passes_and_ko() {
    let ko = position("5/1xo2/xo1o1/1xo2/5 x 7.5", "c3");
    let positions = [
        position("3/3/3 x 7.5", ""),
        position("3/3/3 o 7.5", ""),
        position("3/3/3 x 6.5", ""),
        position("2/2 x 7.5", ""),
        position("3/3/3 o 7.5", "pass"),
        position(&ko.text(Style::default()), ""),
        ko,
    ];
    assert_eq!(positions.iter().map(Go::key).collect::<BTreeSet<_>>().len(), positions.len());
}

/// In how many of a hundred playouts the next move is `name`.
fn frequency(go: &Go, name: &str) -> usize {
    let mut random = Random::new(3);
    (0..100).filter(|_| go.playout_move(&mut random) == Some(Vertex::at(point(go, name)))).count()
}

#[test]
fn playouts_flee_an_atari_capture_and_strike_at_a_dead_shape() {
    assert!(frequency(&position("7/7/3o3/2ox3/7/7/7 o", "e4"), "d3") > 80);
    assert!(frequency(&position("7/7/3x3/2x1x2/7/7/7 o", "d4"), "d3") > 80);
    assert!(frequency(&position("7/7/7/7/7/oooo3/7 o", "d1"), "b1") > 65);
}

#[test]
fn playouts_do_not_flee_down_a_lost_ladder() {
    assert!(frequency(&position("9/9/9/9/9/9/1xo6/2xx5/9 x", "c4"), "d3") < 50);
    assert!(frequency(&position("9/9/6o2/9/9/9/1xo6/2xx5/9 x", "c4"), "d3") > 80);
}

#[test]
fn a_playout_s_patterns_prefer_a_hane_to_the_edge() {
    let go = position("7/7/7/7/2xo3/7/7 x", "c2 d2");
    assert!(frequency(&go, "d4") + frequency(&go, "d1") > frequency(&go, "e1") + frequency(&go, "e3"));
}

#[test]
fn a_count_by_territory_is_the_one_by_area_less_the_stones_played() {
    let mut random = Random::new(4);
    for _ in 0..50 {
        let mut played = [0, 0];
        let mut end = handicap::start(7, 0.5, &[]).unwrap();
        for ply in 0..170 {
            let Some(mv) = end.playout_move(&mut random) else { break };
            played[ply % 2] += i32::from(mv != Vertex::PASS);
            end.play(mv);
        }
        let japanese = Go { rules: Rules::Japanese, ..end.clone() };
        assert_eq!(japanese.count(&[], &[]), end.count(&[], &[]) - (played[0] - played[1]) as f32);
        if end.is_over() {
            assert_eq!(japanese.is_won_by_black(), japanese.count(&[], &[]) > 0.0);
        }
    }
}

impl Go {
    fn is_won_by_black(&self) -> bool {
        (self.outcome() == Some(Outcome::Win)) == (self.mover == Player::First)
    }
}

#[test]
fn an_eye_in_a_seki_is_area_but_no_territory() {
    let go = position("1x1o1/xxxoo/xxxoo/xxxoo/xxxoo x 0", "");
    let count = |rules| Ownership::of(&Go { rules, ..go.clone() }).lead();
    assert_eq!((count(Rules::Chinese), count(Rules::Japanese)), (4.0, 0.0));
}

#[test]
fn a_ladder_works_unless_a_stone_stands_in_its_way() {
    let is_caught = |text| {
        let go = position(text, "");
        go.board.escape_is_laddered(point(&go, "c3"), Player::Second)
    };
    assert!(is_caught("9/9/9/9/9/2x6/1xo6/2xx5/9 o"));
    assert!(!is_caught("9/9/6o2/9/9/2x6/1xo6/2xx5/9 o"));
}

#[test]
fn ownership_finds_dead_stones_and_knows_an_open_game_from_a_settled_one() {
    let go = position("2xxo2/2xxo2/o1xxo2/2xxooo/xxxxo2/2xxo2/2xxo2 x 0.5", "");
    let ownership = Ownership::if_settled(&go, true).unwrap();
    assert_eq!((ownership.chains(Status::Dead), ownership.lead()), (vec![vec!["a5".to_string()]], 6.5));
    assert!(Ownership::if_settled(&position("2x1o2/2xxo2/2xxo2/2xxooo/xxxxo2/2xxo2/2xxo2 x", ""), true).is_none());
    assert!(Ownership::if_settled(&position("7/7/7/3x3/7/7/7 o", ""), true).is_none());
}

#[test]
fn chains_that_share_their_last_liberties_are_in_seki() {
    let go = position("xx1oo/xx1oo/xxxoo/xxxoo/xxxoo x 0", "");
    let ownership = Ownership::if_settled(&go, false).unwrap();
    assert_eq!((ownership.chains(Status::Seki).len(), ownership.lead()), (2, 3.0));
}

/// GNU Go 3.8 gives the same verdicts under Japanese rules.
#[test]
fn a_bent_four_in_the_corner_is_dead_and_its_likenesses_are_not() {
    let dead_stones = |corner: &str| {
        let go = position(&format!("9/9/1x7/9/xxxxxx3/{corner} x 0.5"), "");
        Ownership::of(&go).chains(Status::Dead).concat().len()
    };
    assert_eq!(dead_stones("ooxxxx3/1oxxxx3/xoooxx3/xx1oxx3"), 7);
    assert_eq!(dead_stones("oo1xxx3/1oxxxx3/xoooxx3/xx1oxx3"), 7);
    assert_eq!(dead_stones("xxxxxx3/ooxxxx3/1oooox3/xxx1ox3"), 7);
    // Away from the corner, three stones with two liberties are a seki.
    assert_eq!(dead_stones("xxxxxxx2/xxxxxxx2/ooooooxx1/1xxx1oxx1"), 0);
    // With a second eye the walls live, and the three stones are dead.
    assert_eq!(dead_stones("ooxxxxx2/1oxxxxx2/xooooox2/xx1o1ox2"), 3);
}
