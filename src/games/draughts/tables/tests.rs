use std::collections::HashMap;
use std::sync::atomic::AtomicBool;

use super::index::position_of;
use super::*;
use crate::model::{Random, Style};

fn sample(materials: &[Material], random: &mut Random) -> Draughts {
    let draw = || {
        let material = random.pick(materials)?;
        position_of(material.sets(random.below(material.size())))
    };
    std::iter::repeat_with(draw).flatten().next().unwrap()
}

/// Whether the mover reaches `least` by the rules, counters included.
fn reaches(position: &Draughts, least: i32, seen: &mut HashMap<(u64, usize, i32), bool>) -> bool {
    let key = (position.key(), position.plies_to_draw(), least);
    if position.is_drawn() {
        return least <= 0;
    } else if let Some(&known) = seen.get(&key) {
        return known;
    }
    let holds = position.moves().into_iter().any(|mv| !reaches(&position.after(mv), 1 - least, seen));
    seen.insert(key, holds);
    holds
}

#[test]
fn every_position_has_its_own_number() {
    let mut random = Random::new(1);
    for material in Material::all() {
        for index in [0, material.size() - 1].into_iter().chain((0..200).map(|_| random.below(material.size()))) {
            let sets = material.sets(index);
            assert_eq!((Material::of(sets), material.index(sets)), (material, index));
        }
    }
}

#[test]
fn endings_against_a_lone_king_agree_with_a_search_of_all_their_moves() {
    let materials: Vec<_> = Material::all().filter(|material| material.pieces() <= 3).collect();
    let (mut random, mut seen, mut counts) = (Random::new(2), HashMap::new(), [0; 3]);
    let endings = std::iter::repeat_with(|| sample(&materials, &mut random));
    for position in endings.filter(|position| position.ending_plies_left.is_some()).take(300) {
        let truth = [0, 1].map(|least| i32::from(reaches(&position, least, &mut seen))).iter().sum::<i32>() - 1;
        assert_eq!(BuiltIn.result(&position), Some(truth), "{}", position.text(Style::default()));
        counts[(truth + 1) as usize] += 1;
    }
    assert!(!counts.contains(&0), "{counts:?}");
}

#[test]
fn each_result_is_that_of_the_best_move() {
    let (materials, mut random) = (Material::all().collect::<Vec<_>>(), Random::new(3));
    for position in std::iter::repeat_with(|| sample(&materials, &mut random)).take(50_000) {
        let best = position.moves().into_iter().map(|mv| -BUILT_IN.result(&position.after(mv))).max().unwrap_or(-1);
        let result = BUILT_IN.result(&position);
        let is_out_of_time = result == 0 && position.ending_plies_left.is_some();
        assert!(result == best || is_out_of_time, "{}", position.text(Style::default()));
    }
}

#[test]
fn the_analysis_gives_the_built_in_tables() {
    let precomputation =
        Precomputation { earlier: None, save: &|_| Ok(()), report: &|_| (), stop: &AtomicBool::new(false) };
    let analysis = retrograde::Analysis::up_to(3, &precomputation).unwrap();
    for material in Material::all().filter(|material| material.pieces() <= 3) {
        assert!(BUILT_IN.results(material) == pack(analysis.results(material)), "{material:?}");
    }
}

#[test]
fn three_kings_do_not_catch_one_but_a_win_needs_a_fresh_counter() {
    let result = |fen| BuiltIn.result(&Draughts::parse(fen, Style::default()).unwrap());
    assert_eq!(result("W:WK1,K2,K3:BK50"), Some(0));
    assert_eq!(result("W:WK1,K2,K3:BK50:H8"), Some(0));
    assert_eq!((result("W:WK46,K47,K48:B1"), result("B:WK46,K47,K48:B1")), (Some(1), Some(-1)));
    assert_eq!((result("W:WK46,K47,K48:B1:H8"), result("W:WK46,K47,K48:B1,2")), (None, None));
}
