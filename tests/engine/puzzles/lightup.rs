use std::collections::BTreeSet;

use proptest::prelude::*;

use super::{finds_exactly, play, seeded, solutions};

const STEPS: [(isize, isize); 4] = [(0, -1), (1, 0), (0, 1), (-1, 0)];

/// Each cell as a game ID writes it: `a` for white, `B`, or a digit.
#[derive(Clone, Debug)]
struct Grid {
    width: usize,
    cells: Vec<u8>,
}

impl Grid {
    /// Numbers the walls that `is_numbered` picks after one way of lighting the grid.
    fn solvable(width: usize, seeds: &[(bool, bool, u16)]) -> Self {
        let mut grid = Self { width, cells: seeds.iter().map(|seed| if seed.0 { b'B' } else { b'a' }).collect() };
        let mut order: Vec<_> = grid.whites().collect();
        order.sort_by_key(|&cell| seeds[cell].2);
        let mut lamps = BTreeSet::new();
        for cell in order {
            if grid.rays(cell).all(|seen| !lamps.contains(&seen)) {
                lamps.insert(cell);
            }
        }
        for cell in (0..seeds.len()).filter(|&cell| seeds[cell].0 && seeds[cell].1) {
            grid.cells[cell] = b'0' + grid.lamps_beside(cell, &lamps);
        }
        grid
    }

    fn id(&self) -> String {
        format!("{}x{}:{}", self.width, self.cells.len() / self.width, String::from_utf8_lossy(&self.cells))
    }

    fn whites(&self) -> impl Iterator<Item = usize> {
        (0..self.cells.len()).filter(|&cell| self.cells[cell] == b'a')
    }

    fn next(&self, cell: usize, (dx, dy): (isize, isize)) -> Option<usize> {
        let (x, y) = ((cell % self.width).checked_add_signed(dx)?, (cell / self.width).checked_add_signed(dy)?);
        Some(y * self.width + x).filter(|&next| x < self.width && self.cells.get(next) == Some(&b'a'))
    }

    fn rays(&self, cell: usize) -> impl Iterator<Item = usize> {
        STEPS
            .into_iter()
            .flat_map(move |step| std::iter::successors(self.next(cell, step), move |&at| self.next(at, step)))
    }

    fn lamps_beside(&self, cell: usize, lamps: &BTreeSet<usize>) -> u8 {
        STEPS.into_iter().filter_map(|step| self.next(cell, step)).filter(|cell| lamps.contains(cell)).count() as u8
    }

    fn is_solved_by(&self, lamps: &BTreeSet<usize>) -> bool {
        (0..self.cells.len()).all(|cell| match self.cells[cell] {
            b'a' => lamps.contains(&cell) != self.rays(cell).any(|seen| lamps.contains(&seen)),
            wall => !lamps.contains(&cell) && (wall == b'B' || wall - b'0' == self.lamps_beside(cell, lamps)),
        })
    }

    /// Tries every set of lamps in which none sees another.
    fn every_solution(&self) -> Vec<BTreeSet<usize>> {
        let mut sets = vec![BTreeSet::new()];
        for cell in self.whites() {
            let roomy = sets.iter().filter(|set| self.rays(cell).all(|seen| !set.contains(&seen)));
            sets.extend(roomy.map(|set| set | &BTreeSet::from([cell])).collect::<Vec<_>>());
        }
        sets.retain(|lamps| self.is_solved_by(lamps));
        sets
    }

    fn name(&self, cell: usize) -> String {
        format!("{},{}", cell % self.width, cell / self.width)
    }

    fn lamps(&self, moves: &[&str]) -> BTreeSet<usize> {
        let cell = |(x, y): (&str, &str)| y.parse::<usize>().unwrap() * self.width + x.parse::<usize>().unwrap();
        moves.iter().map(|mv| cell(mv.split_once(',').unwrap())).collect()
    }

    fn written<'a>(&self, sets: impl IntoIterator<Item = &'a BTreeSet<usize>>) -> BTreeSet<String> {
        let names = |set: &BTreeSet<usize>| set.iter().map(|&cell| self.name(cell)).collect::<Vec<_>>();
        sets.into_iter().map(|set| in_order(names(set).iter().map(String::as_str).collect())).collect()
    }
}

fn in_order(mut moves: Vec<&str>) -> String {
    moves.sort_unstable();
    moves.join(" ")
}

fn solvable(side: usize, numbered: f64) -> impl Strategy<Value = Grid> {
    let seed = (prop::bool::weighted(0.25), prop::bool::weighted(numbered), any::<u16>());
    prop::collection::vec(seed, side * side).prop_map(move |seeds| Grid::solvable(side, &seeds)).no_shrink()
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn the_lines_are_all_the_solutions(mut grid in solvable(5, 0.4), spoiled in 0..60usize, number in b'0'..b'3') {
        grid.cells.get_mut(spoiled).into_iter().for_each(|cell| *cell = number);
        let expected = grid.written(&grid.every_solution());
        finds_exactly("lightup", &format!("position fen {}\ngo solve", grid.id()), &expected, in_order);
    }
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn searchmoves_keeps_the_solutions_with_a_named_lamp(grid in solvable(4, 0.0)) {
        let named: Vec<_> = grid.whites().step_by(4).collect();
        let all = grid.every_solution();
        let expected = grid.written(all.iter().filter(|set| named.iter().any(|cell| set.contains(cell))));
        let moves = named.iter().map(|&cell| grid.name(cell)).collect::<Vec<_>>().join(" ");
        finds_exactly("lightup", &format!("position fen {}\ngo solve searchmoves {moves}", grid.id()), &expected, in_order);
    }

    #[test]
    fn large_grids_with_many_solutions_need_few_nodes(grid in solvable(50, 0.6)) {
        let output = play("lightup", &format!("setoption name MultiPV value 2\nposition fen {}\ngo nodes 200000", grid.id()));
        let found: BTreeSet<_> = solutions(&output).iter().map(|moves| grid.lamps(moves)).collect();
        prop_assert!(found.len() == 2 && found.iter().all(|lamps| grid.is_solved_by(lamps)));
    }
}

#[test]
fn a_bad_corner_is_refuted_once_whatever_comes_before_it() {
    // The corner needs guesses to refute, and the rooms above it can be lit in 2^100 ways.
    let corner = Grid { width: 5, cells: b"aaaaaa1a1aaaaaaa1a1aaaaaa".to_vec() };
    let spoiled = (0..25).flat_map(|cell| (b'0'..b'4').map(move |number| (cell, number))).map(|(cell, number)| {
        let mut grid = corner.clone();
        grid.cells[cell] = number;
        grid
    });
    let go = |grid: &Grid| play("lightup", &format!("position fen {}\ngo nodes 5000", grid.id()));
    let mut hopeless = spoiled.filter(|grid| grid.every_solution().is_empty());
    let corner = hopeless.find(|grid| go(grid).after("info string no solution; nodes searched:") != ["1"]).unwrap();
    let cells = [&b"Ba1aBBBBBB".repeat(100), &corner.cells[..]].concat();
    assert_eq!(go(&Grid { width: 5, cells }).after("info string proven"), ["loss"]);
}

#[test]
fn every_spelling_of_a_puzzle_reads_alike() {
    for text in
        ["4x3:a2bB1f", "4X3b20s4d0:A2bB1F", "https://puzz.link/p?akari/4/3/gc.bj", "pzv.jp/p.html?lightup/4/3/g2h.1l/"]
    {
        let output = play("lightup", &format!("position fen {text} moves 3,2\nquery fen"));
        assert_eq!(output.after("response"), ["4x3:a2bB1f 3,2"], "{text}");
    }
}

#[test]
fn lamps_already_placed_count_and_are_not_played_again() {
    let output = play(
        "lightup",
        "position fen 3x3:d4d 1,0 moves 2,1\ngo solve\nposition fen 3x3:d4d 1,0 2,1 0,1 1,2\nquery result",
    );
    assert_eq!((solutions(&output), output.after("response")), (vec![vec!["0,1", "1,2"]], vec!["p1win"]));
    assert_eq!(play("lightup", "position fen 3x3:i\ngo perft 3").after("Nodes searched:"), ["36"]);
}
