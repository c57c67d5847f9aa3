//! These use made-up tables. `tests/peers/syzygy.py` compares the prober with python-chess's on real ones.

use std::collections::BTreeSet;

use memmap2::MmapMut;

use super::index::Index;
use super::material::Piece;
use super::*;
use crate::games::chess::Chess;
use crate::games::chess::bitboard::{Bitboard, Square};
use crate::games::chess::piece::Role;
use crate::model::{Notation, Player, Random, Score, Style, Tablebase};

const QUEEN: &[u8] = b"\x71\xe8\x23\x5d\x31\x00\x66\x55\xee\x00";
const QUEEN_POSITIONS: usize = 31_332;

fn position(fen: &str) -> Chess {
    Chess::parse(fen, Style::PLAIN).unwrap()
}

fn material(name: &str) -> Material {
    Material::named(&name.to_ascii_lowercase()).unwrap().normalised()
}

fn padded(mut bytes: Vec<u8>, multiple: usize) -> Vec<u8> {
    bytes.resize(bytes.len().next_multiple_of(multiple), 0);
    bytes
}

fn table(name: &str, bytes: &[u8]) -> Option<Table> {
    let mut file = MmapMut::map_anon(bytes.len().next_multiple_of(64) + 16).unwrap();
    file[..bytes.len()].copy_from_slice(bytes);
    Table::read(file.make_read_only().unwrap(), material(name), Kind::Results)
}

/// A table that has one value for White to move, and another for Black.
fn constant_table(name: &str, header: &[u8], [white, black]: [u8; 2]) -> Table {
    let parts = if name.contains('P') { 4 } else { 1 } * (1 + usize::from(header[4] % 2));
    let values = [0x80, white, 0x80, black].into_iter().cycle().take(2 * parts);
    table(name, &Vec::from_iter(padded(header.into(), 2).into_iter().chain(values))).unwrap()
}

/// A table of KQvK with random values for White to move, and those values.
fn compressed_table(random: &mut Random) -> (Vec<u8>, Vec<u8>) {
    const SPAN: usize = 1024;
    const SYMBOLS: [(&str, &[u8]); 4] = [("000", &[1]), ("001", &[4]), ("01", &[1, 4]), ("1", &[1, 4, 4])];
    let (mut values, mut starts, mut blocks) = (Vec::new(), vec![0], Vec::new());
    while values.len() < QUEEN_POSITIONS + SPAN {
        let mut bits = String::new();
        while bits.len() < 126 {
            let (code, meaning) = random.pick(&SYMBOLS).unwrap();
            bits += code;
            values.extend(meaning);
        }
        blocks.extend(u128::from_str_radix(&format!("{bits:0<128}"), 2).unwrap().to_be_bytes());
        starts.push(values.len());
    }
    let mut bytes = [QUEEN, &[0, 4, 10, 0], &(starts.len() as u32 - 1).to_le_bytes()].concat();
    bytes.extend([3, 1, 3, 0, 2, 0, 0, 0, 4, 0]);
    bytes.extend([0x01, 0xf0, 0xff, 0x04, 0xf0, 0xff, 0x00, 0x10, 0x00, 0x02, 0x10, 0x00, 0x80, 0]);
    for middle in (0..QUEEN_POSITIONS).step_by(SPAN).map(|start| start + SPAN / 2) {
        let block = starts.partition_point(|&start| start <= middle) - 1;
        bytes.extend((block as u32).to_le_bytes().into_iter().chain(((middle - starts[block]) as u16).to_le_bytes()));
    }
    bytes.extend(starts.windows(2).flat_map(|pair| ((pair[1] - pair[0] - 1) as u16).to_le_bytes()));
    ([padded(bytes, 64), blocks].concat(), values)
}

fn random_queen_ending(random: &mut Random) -> Chess {
    let (mut position, mut squares) = (Chess::empty(Player::First), Vec::from_iter(Bitboard::FULL.squares()));
    random.shuffle(&mut squares);
    position.put(Player::First, Role::King, squares[0]);
    position.put(Player::First, Role::Queen, squares[1]);
    position.put(Player::Second, Role::King, squares[2]);
    position
}

#[test]
fn indexes_equal_those_of_python_chess() {
    let cases = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/syzygy.indexes")).unwrap();
    assert!(cases.lines().count() >= 50);
    for case in cases.lines() {
        let [name, hex, index, fen] = case.splitn(4, ' ').collect::<Vec<_>>()[..] else { panic!("{case}") };
        let header =
            Vec::from_iter((0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..][..2], 16).unwrap()));
        let (table, position) = (constant_table(name, &header, [2, 2]), position(fen));
        assert_eq!(material(name).to_string(), name);
        assert_eq!(table.entry(&position, Material::of(&position)).index.to_string(), index, "{case}");
    }
}

#[test]
fn every_index_of_three_pieces_stands_for_one_placing_and_its_mirror_images() {
    let pieces = [6, 5, 14].map(|number| Piece::numbered(number).unwrap());
    let index = Index::new(pieces.into_iter().collect(), &[0], 0).unwrap();
    let image = |square: usize, way: usize| {
        let square = Square(square ^ [0, 7, 56, 63][way % 4]);
        if way < 4 { square.0 } else { Square::new(square.rank(), square.file()).0 }
    };
    let mut pairs = BTreeSet::new();
    for squares in (0..1 << 18).map(|all| [all % 64, all / 64 % 64, all / 4096]) {
        if squares[0] != squares[1] && !squares[..2].contains(&squares[2]) {
            let square_of = |piece| Bitboard(1 << squares[pieces.iter().position(|&other| other == piece).unwrap()]);
            pairs.insert((index.of(square_of), (0..8).map(|way| squares.map(|square| image(square, way))).min()));
        }
    }
    assert!(pairs.into_iter().map(|(index, _)| index).eq(0..index.positions));
}

#[test]
fn compressed_values_are_read_back() {
    let mut random = Random::new(1);
    let (bytes, values) = compressed_table(&mut random);
    let table = table("KQvK", &bytes).unwrap();
    for _ in 0..3000 {
        let position = random_queen_ending(&mut random);
        let entry = table.entry(&position, Material::of(&position));
        assert_eq!(entry.result(), Some(i32::from(values[entry.index as usize]) - 2));
    }
}

#[test]
fn a_damaged_table_is_refused_or_gives_some_result() {
    let mut random = Random::new(2);
    let (sound, _) = compressed_table(&mut random);
    let positions = Vec::from_iter((0..100).map(|_| random_queen_ending(&mut random)));
    let mut refused = 0;
    for _ in 0..2000 {
        let mut bytes = sound.clone();
        bytes[random.below(64)] ^= 1 << random.below(8);
        let Some(table) = table("KQvK", &bytes) else {
            refused += 1;
            continue;
        };
        let result = |position| table.entry(position, Material::of(position)).result();
        assert!(positions.iter().filter_map(result).all(|result| result.abs() <= 2));
    }
    assert!(refused > 1400, "{refused}");
}

#[test]
fn captures_and_en_passant_overrule_the_table() {
    let header = |flags: u8, part: &[u8]| [&QUEEN[..4], &[flags], &part.repeat(4)].concat();
    // By these tables a pawn wins against a bare king, and pawn against pawn is drawn.
    let tables = [
        ("KPvK", constant_table("KPvK", &header(0x33, b"\x00\x11\x66\xee"), [4, 0])),
        ("KPvKP", constant_table("KPvKP", &header(0x42, b"\x00\x11\x11\x99\x66\xee"), [2, 2])),
    ];
    let syzygy = Syzygy::new(tables.map(|(name, table)| ((material(name), Kind::Results), table)).into());
    for (fen, result) in [
        ("7k/8/8/3pP3/8/8/8/K7 w - -", Some(0)),
        ("7k/8/8/3pP3/8/8/8/K7 w - d6", Some(1)),
        ("k7/8/8/8/3Pp3/8/8/7K b - d3", Some(1)),
        // The king takes back.
        ("8/2k5/8/3pP3/8/8/8/K7 w - d6", Some(0)),
        // There is no table for the queen that the capture makes.
        ("3n3k/4P3/8/8/8/8/8/K7 w - -", None),
    ] {
        assert_eq!(syzygy.result(&position(fen)), result, "{fen}");
    }
    let before = position("8/1k6/8/8/6p1/8/4K2P/8 w - -");
    let double_step = before.parse_move("h2h4", Style::PLAIN).unwrap();
    assert!(syzygy.rank_moves(&before).unwrap().contains(&(double_step, Score::of_tablebase(-1, 1))));
}
