//! Part of the build script: finds magic multipliers by seeded trial, and tabulates the sliders' attacks.
//!
//! Doing it here leaves the engine no table to fill at start-up and no constants to take on trust.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use crate::random::Random;

type Steps = [(i32, i32); 4];

const BISHOP: Steps = [(1, 1), (1, -1), (-1, 1), (-1, -1)];
const ROOK: Steps = [(1, 0), (-1, 0), (0, 1), (0, -1)];

fn ray(square: i32, (east, north): (i32, i32)) -> Vec<u64> {
    (1..8)
        .map(|distance| (square % 8 + distance * east, square / 8 + distance * north))
        .take_while(|(file, rank)| (0..8).contains(file) && (0..8).contains(rank))
        .map(|(file, rank)| 1 << (8 * rank + file))
        .collect()
}

fn attacks(rays: &[Vec<u64>], occupied: u64) -> u64 {
    let reach = |ray: &Vec<u64>| ray.iter().position(|square| square & occupied != 0).map_or(ray.len(), |at| at + 1);
    rays.iter().flat_map(|ray| &ray[..reach(ray)]).sum()
}

/// A multiplier that sends no two occupancies with different attacks to one index, and its table.
fn find(mask: u64, rays: &[Vec<u64>], random: &mut Random) -> (u64, Vec<u64>) {
    let subsets = std::iter::successors(Some(mask), |&subset| (subset != 0).then(|| (subset - 1) & mask));
    let cases: Vec<(u64, u64)> = subsets.map(|occupied| (occupied, attacks(rays, occupied))).collect();
    let mut table = vec![0; cases.len()];
    loop {
        // Good multipliers have few bits, and spread the mask over the top of the word.
        let factor = random.word() & random.word() & random.word();
        if (mask.wrapping_mul(factor) >> 56).count_ones() < 6 {
            continue;
        }
        table.fill(0);
        let fits = cases.iter().all(|&(occupied, attacked)| {
            let slot = &mut table[(occupied.wrapping_mul(factor) >> (64 - mask.count_ones())) as usize];
            [0, attacked].contains(&std::mem::replace(slot, attacked))
        });
        if fits {
            return (factor, table);
        }
    }
}

pub fn write_tables(folder: &Path) -> Result<(), Box<dyn std::error::Error>> {
    let mut random = Random::new(1);
    let mut source = String::new();
    let mut table = Vec::new();
    for (name, steps) in [("BISHOP_MAGICS", BISHOP), ("ROOK_MAGICS", ROOK)] {
        writeln!(source, "static {name}: [Magic; 64] = [")?;
        for square in 0..64 {
            let rays = steps.map(|step| ray(square, step));
            // The last square of a ray blocks nothing.
            let mask: u64 = rays.iter().flat_map(|ray| ray.iter().rev().skip(1)).sum();
            let (factor, attacks) = find(mask, &rays, &mut random);
            let (shift, offset) = (64 - mask.count_ones(), table.len());
            writeln!(source, "Magic {{ mask: {mask}, factor: {factor}, shift: {shift}, offset: {offset} }},")?;
            table.extend(attacks);
        }
        writeln!(source, "];")?;
    }
    writeln!(source, "const SLIDER_ENTRIES: usize = {};", table.len())?;

    let to_bytes = if env::var("CARGO_CFG_TARGET_ENDIAN")? == "big" { u64::to_be_bytes } else { u64::to_le_bytes };
    fs::write(folder.join("magics.rs"), source)?;
    fs::write(folder.join("sliders.bin"), table.into_iter().flat_map(to_bytes).collect::<Vec<u8>>())?;
    Ok(())
}
