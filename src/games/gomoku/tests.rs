//! The shapes and threats against a plain board that only counts stones in a row.

use std::collections::BTreeMap;

use super::cells::LONGEST_SIDE;
use super::shapes::{COMBINATIONS, Tables};
use super::{Cell, Gomoku};
use crate::games::grid::Grid;
use crate::model::{Changes, Features, Game, Notation, Outcome, Path, Player, Random, Score, Style, Tactics};

type Point = (i32, i32);

#[derive(Clone)]
struct Plain {
    stones: BTreeMap<Point, Player>,
    size: Point,
    is_exact: bool,
}

impl Plain {
    fn empty(&self) -> Vec<Point> {
        let all = (0..self.size.0).flat_map(|column| (0..self.size.1).map(move |row| (column, row)));
        all.filter(|point| !self.stones.contains_key(point)).collect()
    }

    fn makes_five(&self, player: Player, (column, row): Point) -> bool {
        let run = |across, up| {
            (1..).take_while(|n| self.stones.get(&(column + n * across, row + n * up)) == Some(&player)).count()
        };
        let lengths = [(1, 0), (0, 1), (1, 1), (1, -1)].map(|(across, up)| 1 + run(across, up) + run(-across, -up));
        lengths.iter().any(|&length| length == 5 || length > 5 && !self.is_exact)
    }

    fn fives(&self, player: Player) -> Vec<Point> {
        self.empty().into_iter().filter(|&point| self.makes_five(player, point)).collect()
    }

    fn with(&self, player: Player, point: Point) -> Self {
        let mut next = self.clone();
        next.stones.insert(point, player);
        next
    }
}

fn point(cell: Cell) -> Point {
    ((cell.index() % LONGEST_SIDE) as i32, (cell.index() / LONGEST_SIDE) as i32)
}

/// Whether each empty cell has the shapes that its lines show, however far the last stones were.
fn has_true_shapes(position: &Gomoku, plain: &Plain) -> bool {
    let is_on_board = |(column, row): Point| (0..plain.size.0).contains(&column) && (0..plain.size.1).contains(&row);
    let shapes = |player: Player, (column, row): Point| {
        [(1, -1), (1, 1), (0, 1), (1, 0)].into_iter().fold(0, |packed, (across, up)| {
            let window = |holds: &dyn Fn(Point) -> bool| {
                (0..11).map(|at| u32::from(holds((column + (at - 5) * across, row + (at - 5) * up))) << at).sum()
            };
            let free = window(&|point| is_on_board(point) && plain.stones.get(&point) != Some(&!player));
            packed << 4 | position.tables.shape(free, window(&|point| plain.stones.get(&point) == Some(&player))) as u16
        })
    };
    let cell = |(column, row): Point| row as usize * LONGEST_SIDE + column as usize;
    plain
        .empty()
        .into_iter()
        .all(|point| position.shapes[cell(point)] == Player::BOTH.map(|player| shapes(player, point)))
}

/// Visits the positions of random games under both sets of rules, on boards whose sides lie in `sides`.
fn each_position(games: u64, sides: std::ops::RangeInclusive<usize>, mut visit: impl FnMut(&Gomoku, &Plain)) {
    for seed in 0..games {
        let (mut random, is_exact) = (Random::new(seed), seed % 2 == 1);
        let [width, height] = [(); 2].map(|()| sides.start() + random.below(sides.clone().count()));
        let mut position = Gomoku::new(&Grid::from_fn(width, height, |_| None), Player::First, is_exact).unwrap();
        let mut plain = Plain { stones: BTreeMap::new(), size: (width as i32, height as i32), is_exact };
        while position.outcome().is_none() {
            visit(&position, &plain);
            // The more promising of two moves makes for many threats.
            let moves = position.moves();
            let mv = (0..2).filter_map(|_| random.pick(&moves)).max_by_key(|&mv| position.move_score(mv)).unwrap();
            let wins = plain.makes_five(position.mover, point(mv));
            plain = plain.with(position.mover, point(mv));
            position.play(mv);
            let expected = if wins { Some(Outcome::Loss) } else { plain.empty().is_empty().then_some(Outcome::Draw) };
            let style = if is_exact { Gomoku::STANDARD } else { Style::PLAIN };
            let afresh = Gomoku::parse(&position.text(style), style).unwrap();
            assert_eq!((position.outcome(), afresh.outcome()), (expected, expected));
            assert!(afresh.key() == position.key() && afresh.shapes == position.shapes);
            assert!(!position.stones.is_multiple_of(8) || has_true_shapes(&position, &plain));
        }
    }
}

#[test]
fn a_move_is_noisy_if_it_makes_or_blocks_a_five_or_threatens_one() {
    let mut noisy = 0;
    each_position(40, 5..=9, |position, plain| {
        let (mover, text) = (position.mover, position.text(Style::PLAIN));
        let fives = Player::BOTH.map(|player| plain.fives(player));
        assert_eq!(position.is_forced(), !fives.concat().is_empty(), "{text}");
        for mv in position.moves().into_iter().filter(|_| !position.is_forced()) {
            assert_eq!(position.is_noisy(mv), !plain.with(mover, point(mv)).fives(mover).is_empty(), "{text}");
            noisy += usize::from(position.is_noisy(mv));
        }
    });
    assert!(noisy > 100);
}

/// Whether the mover wins within `plies`, by a search of every move.
fn wins_within(position: &Gomoku, plies: usize) -> bool {
    position.moves().into_iter().any(|mv| loses_within(&position.after(mv), plies - 1))
}

fn loses_within(position: &Gomoku, plies: usize) -> bool {
    match position.outcome() {
        Some(outcome) => outcome == Outcome::Loss,
        None => plies >= 2 && position.moves().into_iter().all(|mv| wins_within(&position.after(mv), plies - 1)),
    }
}

#[test]
fn evident_mates_and_hopeless_moves_are_what_a_search_of_every_move_finds() {
    let mut seen = BTreeMap::<_, usize>::new();
    each_position(600, 6..=7, |position, _| {
        let text = position.text(Style::PLAIN);
        if let Some((mate, plies)) = position.evident_mate().and_then(|mate| Some((mate, mate.plies_to_end()?))) {
            let ends_within = if mate > Score::DRAW { wins_within } else { loses_within };
            if seen.get(&plies) < Some(if plies < 5 { &100 } else { &3 }) {
                assert!(ends_within(position, plies) && (plies < 3 || !ends_within(position, plies - 2)), "{text}");
                *seen.entry(plies).or_default() += 1;
            }
        } else if seen.get(&0) < Some(&6000) {
            let relevant = Path::default().relevant_moves(position);
            for mv in position.moves().into_iter().filter(|mv| !relevant.contains(mv)) {
                assert!(wins_within(&position.after(mv), if position.is_forced() { 1 } else { 3 }), "{text}");
                *seen.entry(0).or_default() += 1;
            }
        }
    });
    assert!(seen.keys().eq(&[0, 1, 2, 3, 5]), "{seen:?}");
}

#[test]
fn the_changes_of_a_move_lead_to_the_inputs_of_its_result() {
    let inputs = |position: &Gomoku, view| {
        let mut counts = vec![0; Gomoku::INPUTS];
        position.each_input(view, |input| counts[usize::from(input)] += 1);
        counts
    };
    let mut random = Random::new(1);
    each_position(12, 5..=20, |position, _| {
        let (mv, mut changes) = (random.pick(&position.moves()).unwrap(), <[Changes; 2]>::default());
        let child = position.after(mv);
        assert_eq!(
            (position.changes(mv, &child, &mut changes), position.key_after(mv)),
            ([true; 2], Some(child.key()))
        );
        for (view, Changes { added, removed }) in Player::BOTH.into_iter().zip(changes) {
            let mut counts = inputs(position, view);
            added.iter().for_each(|&input| counts[usize::from(input)] += 1);
            removed.iter().for_each(|&input| counts[usize::from(input)] -= 1);
            assert_eq!(counts, inputs(&child, view));
        }
    });
}

#[test]
fn each_combination_of_shapes_has_an_input_of_its_own() {
    let mut combinations = BTreeMap::new();
    for mut shapes in (0..10_000u16).map(|number| [1, 10, 100, 1000].map(|unit| number / unit % 10)) {
        let input = Tables::of(false).pattern(shapes.iter().fold(0, |packed, shape| packed << 4 | shape)).input;
        shapes.sort_unstable();
        assert!(
            usize::from(input) < COMBINATIONS && (input == 0 || *combinations.entry(input).or_insert(shapes) == shapes)
        );
    }
    // Four combinations are too slight: nothing at all, and each kind of two alone.
    assert_eq!(combinations.len(), COMBINATIONS - 4);
}
