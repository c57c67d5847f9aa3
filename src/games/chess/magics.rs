//! The attacks of bishops and rooks, by magic bitboards.
//!
//! The multipliers were found by trying sparse random words. The compiler fills the table, so that
//! start-up does not, and refuses a multiplier that sends two different attack sets to one place.
//! Operator traits cannot be called in a `const fn`, so the table is built from plain words.

use super::bitboard::{Bitboard, Square};

#[rustfmt::skip]
const BISHOP_FACTORS: [u64; 64] = [
    0x0010021000420841, 0x2090100202425480, 0x0008008418800020, 0x0014441080220102, 0x000202100550a000,
    0x1002014420008120, 0x0008480808890102, 0x0109050101201290, 0x800c400401240100, 0x420c058802004200,
    0x2000444802014090, 0xc082c80691000000, 0x00192404210c0000, 0x8516009004202120, 0x20840a0154200440,
    0x0000090401040210, 0x1008202120048080, 0x0a20081001010920, 0x0b08000100410200, 0x4008200104010000,
    0x0001000820080000, 0xa120800308014000, 0x8601080084012002, 0x002080920e010181, 0x0030840040040480,
    0x0028284021110110, 0xa0004040080a0040, 0x0004080004020408, 0x0400840004802008, 0x1810010002904800,
    0xa001240202020100, 0x0140490000410808, 0x1090501049080200, 0x8248010400110406, 0x0804009040020400,
    0x0880020083080080, 0xb848020400201100, 0x0101220408220100, 0x01010801a0020e00, 0x0004240054a02101,
    0x0442100420100450, 0x0044040404200200, 0x8021030801000200, 0x4060114010400201, 0x108a102010428200,
    0x0021040902000410, 0x0502081800880110, 0x0010089899014880, 0x0131045004040d00, 0x6006008084509020,
    0x0000414208904c08, 0x0000848084041180, 0x0610021020262000, 0x001a400408409002, 0x2010200801004814,
    0x0202100200810800, 0x2020820100824000, 0x3360004a08410800, 0x0008010022311002, 0x2100400044840408,
    0x0000040821042400, 0x00000129c2880600, 0x0008200444080060, 0x0440882204004012,
];

#[rustfmt::skip]
const ROOK_FACTORS: [u64; 64] = [
    0x0080008120544002, 0x0440001004200040, 0x40801000da82a000, 0x2080080005811000, 0x1001000880104020,
    0x4480040002008001, 0x0200168409280200, 0x0100002a00904100, 0x2040800040002080, 0x0011400150002000,
    0x1002802000821004, 0x0102805000080080, 0x0a02800800800401, 0x0002808002000400, 0x0082006200088104,
    0x10a0800041000080, 0x6b80004000402000, 0x302000804000802c, 0x0601010010200040, 0x0b08018008811001,
    0x00a4008008008004, 0x1000080104c01020, 0x0801040002500801, 0x0000020012418409, 0x0000802080004003,
    0x0000200040005000, 0x0009021100422000, 0x0000200900100300, 0x802d840080080180, 0x308c008080020004,
    0x6801000100020004, 0x0000008200004124, 0x000040088a80002a, 0x0460802004804000, 0x6440801000802004,
    0x0000800804801000, 0x8041001005000801, 0x0048042008014010, 0x2040821104000830, 0x1480808042000104,
    0x01108c6040008002, 0x410020100040400c, 0x0008420080220015, 0x008610400a020020, 0x8080040008008080,
    0x4400401084080120, 0x0001901228040001, 0x20000d0488420024, 0x0081002882c60200, 0x28a0802040010300,
    0x0050c502e0001100, 0x1000080010008080, 0x0005000800051100, 0x4005040080020080, 0x4014300158020400,
    0xc040004400810200, 0x1003060040219082, 0x0000221501c20082, 0x3304401009002001, 0x0000050010012089,
    0x0001001008000205, 0x800e00075410680a, 0x0000085210108104, 0x4085050b20844402,
];

/// Each of a slider's two lines is given by one step along it, as files to the east and ranks to the north.
type Lines = [(i32, i32); 2];

const LINES: [Lines; 2] = [[(1, 1), (1, -1)], [(1, 0), (0, 1)]];
const ENTRIES: usize = 107_648;

/// A perfect hash from the pieces in a slider's way to its place in the table of attacks.
#[derive(Clone, Copy)]
struct Magic {
    mask: u64,
    factor: u64,
    shift: u32,
    offset: u32,
}

/// The bishop's magics for the 64 squares come first, and then the rook's.
static MAGICS: [Magic; 128] = magics();
#[allow(long_running_const_eval, reason = "it takes a second or two")]
static SLIDERS: [u64; ENTRIES] = sliders();

impl Magic {
    #[inline(always)]
    fn attacks(&self, Bitboard(occupied): Bitboard) -> Bitboard {
        let index = self.offset as usize + ((occupied & self.mask).wrapping_mul(self.factor) >> self.shift) as usize;
        // SAFETY: `magics` leaves `1 << (64 - shift)` entries at `offset`, and checks that they all fit.
        Bitboard(unsafe { *SLIDERS.get_unchecked(index) })
    }
}

#[inline(always)]
pub fn bishop(square: Square, occupied: Bitboard) -> Bitboard {
    MAGICS[square.index()].attacks(occupied)
}

#[inline(always)]
pub fn rook(square: Square, occupied: Bitboard) -> Bitboard {
    MAGICS[64 + square.index()].attacks(occupied)
}

/// The squares attacked both ways along a line, and those of them that are not its ends.
const fn slide(square: usize, (east, north): (i32, i32), occupied: u64) -> (u64, u64) {
    let (mut attacked, mut inner, mut sign) = (0, 0, 1);
    while sign >= -1 {
        let (mut file, mut rank, mut last) = (square as i32 % 8 + sign * east, square as i32 / 8 + sign * north, 0);
        while (file | rank) & !7 == 0 && last & occupied == 0 {
            inner |= last;
            last = 1 << (8 * rank + file);
            attacked |= last;
            (file, rank) = (file + sign * east, rank + sign * north);
        }
        sign -= 2;
    }
    (attacked, inner)
}

const fn magics() -> [Magic; 128] {
    let (mut magics, mut at, mut offset) = ([Magic { mask: 0, factor: 0, shift: 0, offset: 0 }; 128], 0, 0);
    while at < 128 {
        let [first, second] = LINES[at / 64];
        // The last square of a ray blocks nothing.
        let mask = slide(at % 64, first, 0).1 | slide(at % 64, second, 0).1;
        let factor = if at < 64 { BISHOP_FACTORS[at] } else { ROOK_FACTORS[at - 64] };
        magics[at] = Magic { mask, factor, shift: 64 - mask.count_ones(), offset };
        offset += 1 << mask.count_ones();
        at += 1;
    }
    assert!(offset as usize == ENTRIES);
    magics
}

/// Lists every set of blockers on one line with the attacks that it leaves, and returns the length of that list too.
const fn blockings(square: usize, line: (i32, i32)) -> ([(u64, u64); 64], usize) {
    let (mut cases, mask, mut occupied) = ([(0, 0); 64], slide(square, line, 0).1, 0);
    let (count, mut at) = (1 << mask.count_ones(), 0);
    while at < count {
        cases[at] = (occupied, slide(square, line, occupied).0);
        occupied = occupied.wrapping_sub(mask) & mask;
        at += 1;
    }
    (cases, count)
}

const fn sliders() -> [u64; ENTRIES] {
    let (mut table, mut at) = ([0; ENTRIES], 0);
    while at < 128 {
        let (Magic { factor, shift, offset, .. }, [first, second]) = (MAGICS[at], LINES[at / 64]);
        let ((firsts, columns), (seconds, rows)) = (blockings(at % 64, first), blockings(at % 64, second));
        let mut pair = 0;
        while pair < columns * rows {
            let (first, second) = (firsts[pair % columns], seconds[pair / columns]);
            let index = offset as usize + ((first.0 | second.0).wrapping_mul(factor) >> shift) as usize;
            assert!(table[index] == 0 || table[index] == first.1 | second.1);
            table[index] = first.1 | second.1;
            pair += 1;
        }
        at += 1;
    }
    table
}
