//! Rows of weights as a file holds them: a bit for each row, and then only the rows that are not zero. Many patterns never
//! come up in a game.

use nom::IResult;
use nom::bytes::complete::take;

pub fn read<const BYTES: usize>(bytes: &[u8], count: usize) -> IResult<&[u8], Vec<[u8; BYTES]>, ()> {
    let (rest, present) = take(count.div_ceil(8))(bytes)?;
    let is_present = |row: &usize| present[row / 8] >> (row % 8) & 1 == 1;
    let (rest, stored) = take(BYTES * (0..count).filter(is_present).count())(rest)?;
    let mut rows = vec![[0; BYTES]; count];
    (0..count).filter(is_present).zip(stored.as_chunks().0).for_each(|(row, stored)| rows[row] = *stored);
    Ok((rest, rows))
}

pub fn write<const BYTES: usize>(rows: &[[u8; BYTES]], bytes: &mut Vec<u8>) {
    let is_present = |row: &&[u8; BYTES]| **row != [0; BYTES];
    bytes.extend(rows.chunks(8).map(|eight| eight.iter().rfold(0, |bits, row| bits << 1 | u8::from(is_present(&row)))));
    bytes.extend(rows.iter().filter(is_present).flatten());
}
