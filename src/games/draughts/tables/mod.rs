//! Endgame tables: win, draw or loss for every position of up to four pieces, with its move counters
//! at their start. `docs/formats.md` gives the file's layout.

mod index;
mod retrograde;
#[cfg(test)]
mod tests;

use std::sync::{LazyLock, OnceLock};

use miniz_oxide::inflate::decompress_to_vec_with_limit;
use nom::Parser;
use nom::multi::{count, length_data};
use nom::number::complete::le_u32;

use super::Draughts;
use super::moves::DraughtsMove;
use crate::model::precomputed::{Failure, Precomputation};
use crate::model::{Game, Notation, Precomputed, Score, Tablebase};
use crate::network::{Envelope, NetworkError};
use index::{MOST_PIECES, Material, sets_of};

const ENVELOPE: Envelope = Envelope { magic: b"SECATEND", version: 1, kind: "file of endgame tables" };
const RESULTS_PER_BYTE: usize = 4;

static BUILT_IN: LazyLock<Tables> =
    LazyLock::new(|| Tables::from_bytes(include_bytes!("../draughts.tables")).expect("the embedded tables are valid"));

#[derive(Default)]
struct Table<'a> {
    deflated: &'a [u8],
    /// A table is unpacked when it is first needed, which keeps start-up instant.
    results: OnceLock<Vec<u8>>,
}

/// The tables, indexed by [`Material::slot`].
struct Tables<'a>(Vec<Table<'a>>);

/// The result for the mover. Captures are played out, and `quiet` gives the result of a position that has none.
fn resolve(position: &Draughts, quiet: &impl Fn(&Draughts) -> i32) -> i32 {
    if position.side(position.mover) == 0 {
        return -1;
    } else if !position.must_capture {
        return quiet(position);
    }
    let mut best = -1;
    position.each_capture(|mv| best = best.max(-resolve(&position.after(mv), quiet)));
    best
}

/// Packs two bits for each position, low bits first. A result that is never probed repeats the previous one, which
/// compresses well.
fn pack(results: impl Iterator<Item = Option<i32>>) -> Vec<u8> {
    let (mut bytes, mut last) = (Vec::new(), 0);
    for (index, result) in results.enumerate() {
        last = result.unwrap_or(last);
        bytes.resize(index / RESULTS_PER_BYTE + 1, 0);
        bytes[index / RESULTS_PER_BYTE] |= ((last + 1) as u8) << (index % RESULTS_PER_BYTE * 2);
    }
    bytes
}

impl<'a> Tables<'a> {
    fn from_bytes(bytes: &'a [u8]) -> Result<Self, NetworkError> {
        let (rest, parts) =
            count(length_data(le_u32), Material::all().count()).parse(ENVELOPE.open(bytes, Draughts::NAME)?)?;
        Envelope::close(bytes, rest)?;
        let mut tables: Vec<_> = std::iter::repeat_with(Table::default).take(Material::SLOTS).collect();
        Material::all().zip(parts).for_each(|(material, deflated)| tables[material.slot()].deflated = deflated);
        Ok(Self(tables))
    }

    fn results(&self, material: Material) -> &[u8] {
        let Table { deflated, results } = &self.0[material.slot()];
        results.get_or_init(|| decompress_to_vec_with_limit(deflated, material.size()).expect("the checksum matched"))
    }

    fn result(&self, position: &Draughts) -> i32 {
        resolve(position, &|position| {
            let sets = sets_of(position);
            let (material, index) = (Material::of(sets), Material::of(sets).index(sets));
            i32::from(self.results(material)[index / RESULTS_PER_BYTE] >> (index % RESULTS_PER_BYTE * 2) & 3) - 1
        })
    }
}

/// The tables that are compiled in.
pub struct BuiltIn;

#[inline(always)]
fn is_tabled(position: &Draughts) -> bool {
    let [white, black] = position.sides;
    (white | black).count_ones() as usize <= MOST_PIECES && white != 0 && black != 0
}

impl Tablebase<Draughts> for BuiltIn {
    /// A running counter cannot spoil a draw, but a win is sure only where it has just been reset. So
    /// the search must find its way to the next such point, which is what makes progress.
    fn result(&self, position: &Draughts) -> Option<i32> {
        let is_fresh = || position.king_plies == 0 && position.ending_plies_left == position.ending_plies();
        is_tabled(position).then(|| BUILT_IN.result(position)).filter(|&result| result == 0 || is_fresh())
    }

    /// These tables hold no distances.
    fn rank_moves(&self, _: &Draughts) -> Option<Vec<(DraughtsMove, Score)>> {
        None
    }

    fn rank_moves_by_result(&self, position: &Draughts) -> Option<Vec<(DraughtsMove, Score)>> {
        let best = is_tabled(position).then(|| BUILT_IN.result(position))?;
        // A child's entry allows a ply more than the child has, so it may promise too much.
        let rank = |mv| (mv, Score::of_tablebase((-BUILT_IN.result(&position.after(mv))).min(best), 1));
        Some(position.moves().into_iter().map(rank).collect())
    }

    fn warm_up(&self) {
        for material in Material::all() {
            BUILT_IN.results(material);
        }
    }
}

impl Precomputed for Draughts {
    const FILE: &'static str = "draughts.tables";

    fn precompute(precomputation: &Precomputation) -> Result<String, Failure> {
        // An existing file is overwritten only if it holds endgame tables.
        precomputation.earlier.map(Tables::from_bytes).transpose()?;
        let analysis =
            retrograde::Analysis::up_to(MOST_PIECES, precomputation).ok_or("stopped, and nothing was written")?;
        let mut bytes = Vec::new();
        for material in Material::all() {
            let deflated = miniz_oxide::deflate::compress_to_vec(&pack(analysis.results(material)), 10);
            bytes.extend((deflated.len() as u32).to_le_bytes());
            bytes.extend(deflated);
        }
        (precomputation.save)(&ENVELOPE.seal(Self::NAME, bytes))?;
        Ok(format!("{} tables of up to {MOST_PIECES} pieces", Material::all().count()))
    }
}
