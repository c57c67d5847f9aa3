use std::collections::HashMap;
use std::sync::atomic::AtomicBool;

use parking_lot::Mutex;

use super::builder::{Builder, Plan};
use super::*;
use crate::model::precomputed::Precomputation;
use crate::model::{Game, Random, Style};

/// A file in version 1 of the format, which holds what [`build`] finds from [`ROOT`].
const VERSION_1: &[u8] = include_bytes!("../../../../tests/data/version-1.book");
const ROOT: &str = "3455354543534334457722";

fn after(columns: &str) -> ConnectFour {
    let play = |position: ConnectFour, column| position.after(position.parse_move(column, Style::default()).unwrap());
    ConnectFour::split_moves(columns).into_iter().fold(ConnectFour::start(0), play)
}

fn build(earlier: Option<&[u8]>, is_stopped: bool) -> Vec<u8> {
    let file = Mutex::new(Vec::new());
    let save = |bytes: &[u8]| {
        *file.lock() = bytes.to_vec();
        Ok(())
    };
    let precomputation = Precomputation { earlier, save: &save, report: &|_| (), stop: &AtomicBool::new(is_stopped) };
    Builder::run(&after(ROOT), Plan { slow: 3, all_discs: 24 }, &precomputation).unwrap();
    file.into_inner()
}

/// Plain minimax, which also holds the book to each result. Counts its entries in `found`.
fn check(position: &ConnectFour, book: &Book, seen: &mut HashMap<u64, i32>, found: &mut usize) -> i32 {
    if let Some(sign) = position.outcome().map(Outcome::sign).or(seen.get(&position.key()).copied()) {
        return sign;
    }
    let signs: Vec<_> =
        position.moves().iter().map(|&mv| (mv, -check(&position.after(mv), book, seen, found))).collect();
    let best = signs.iter().map(|&(_, sign)| sign).max().unwrap();
    if let Some((outcome, mv)) = book.look_up(position) {
        assert!(outcome.sign() == best && signs.contains(&(mv, best)), "{}", position.text(Style::default()));
        *found += 1;
    }
    seen.insert(position.key(), best);
    best
}

#[test]
fn a_book_agrees_with_minimax_from_either_side_and_version_1_opens_whole() {
    let mirrored: String = ROOT.bytes().map(|column| char::from(b'1' + b'7' - column)).collect();
    for (bytes, root) in [(&build(None, false)[..], ROOT), (VERSION_1, &mirrored)] {
        let (book, mut found) = (Book::from_bytes(bytes).unwrap(), 0);
        check(&after(root), &book, &mut HashMap::new(), &mut found);
        assert!(found == book.entries.len() && found > 20, "{found} of {}", book.entries.len());
    }
}

#[test]
fn an_unfinished_book_is_kept_and_continued() {
    let whole = build(None, false);
    let mut part = Book::from_bytes(&whole).unwrap();
    part.entries.drain(..part.entries.len() / 2);
    assert_eq!(build(Some(&part.to_bytes()), true), part.to_bytes());
    assert_eq!(build(Some(&part.to_bytes()), false), whole);
    assert!((0..whole.len()).all(|length| Book::from_bytes(&whole[..length]).is_err()));
}

#[test]
fn only_a_mirror_image_shares_a_key() {
    let (mut random, mut named) = (Random::new(1), HashMap::new());
    for _ in 0..3000 {
        let mut position = ConnectFour::start(0);
        while let (Some(key), Some(mv)) = (BookKey::of(&position), position.playout_move(&mut random)) {
            assert_eq!(*named.entry(key.number).or_insert(position.symmetric_key()), position.symmetric_key());
            position.play(mv);
        }
    }
    assert_eq!(BookKey::of(&after("1225")).unwrap().number, BookKey::of(&after("7663")).unwrap().number);
}

#[test]
fn the_built_in_book_fits_a_megabyte() {
    assert!((1000..1_000_000).contains(&BUILT_IN.to_bytes().len()));
}
