use super::*;
use crate::model::{Notation, Style};
use crate::search::perft;

#[test]
fn perft_stops_at_wins() {
    assert_eq!(perft::count(&ConnectFour::start(0), 8), 5_673_234);
}

#[test]
fn wins_agree_with_a_cell_by_cell_check_on_every_size() {
    let mut random = Random::new(1);
    for (width, height) in (1..=9).flat_map(|width| (1..64 / width).map(move |height| (width, height))) {
        for _ in 0..10 {
            let mut position =
                ConnectFour::parse(&vec![width.to_string(); height as usize].join("/"), Style::default()).unwrap();
            let mut discs = [Vec::new(), Vec::new()];
            while let Some(mv) = position.playout_move(&mut random) {
                let own = &mut discs[position.mover.index()];
                own.push((i32::from(mv.0) / (height + 1), i32::from(mv.0) % (height + 1)));
                let starts_four = |&(x, y): &(i32, i32)| {
                    [(0, 1), (1, 0), (1, 1), (1, -1)]
                        .iter()
                        .any(|(dx, dy)| (1..4).all(|n| own.contains(&(x + n * dx, y + n * dy))))
                };
                let has_won = own.iter().any(starts_four);
                assert_eq!(position.geometry.threats(position.own, position.filled) & mv.cell() != 0, has_won);
                position.play(mv);
                assert_eq!(position.outcome() == Some(Outcome::Loss), has_won, "{}", position.text(Style::default()));
            }
        }
    }
}
