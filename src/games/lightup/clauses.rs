//! The learned clauses. A clause is a list of literals, of which at least one must hold.
//!
//! A clause can force nothing while two of its literals may still hold, so it is visited only when one of its
//! first two becomes false (the watched literals of Moskewicz et al., 2001).

use super::propagation::Literal;

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Clause {
    start: u32,
    length: u32,
    /// For each of the two watched literals, the next clause that watches the same literal.
    next: [u32; 2],
    /// The literal block distance: the number of decision levels in the clause. The fewer, the more useful the
    /// clause is. It is 0 for a clause that must never be deleted.
    lbd: u32,
}

pub struct Clauses {
    clauses: Vec<Clause>,
    literals: Vec<Literal>,
    /// For each literal, the first clause that watches it.
    watchers: Vec<u32>,
}

impl Clauses {
    pub fn new(cells: usize) -> Self {
        Self { clauses: Vec::new(), literals: Vec::new(), watchers: Vec::with_capacity(2 * cells) }
    }

    pub fn add_cell(&mut self) {
        self.watchers.extend([NONE; 2]);
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.clauses[..]) + size_of_val(&self.literals[..])
    }

    pub fn literals(&self, index: u32) -> &[Literal] {
        let Clause { start, length, .. } = self.clauses[index as usize];
        &self.literals[start as usize..][..length as usize]
    }

    /// Adds a clause and returns its index. The first two `literals` must be the last to have become false.
    pub fn add(&mut self, literals: &[Literal], lbd: u32) -> u32 {
        let start = self.literals.len() as u32;
        self.literals.extend(literals);
        self.clauses.push(Clause { start, length: literals.len() as u32, next: [NONE; 2], lbd });
        let index = self.clauses.len() - 1;
        self.watch(index);
        index as u32
    }

    fn watch(&mut self, index: usize) {
        let clause = &mut self.clauses[index];
        if clause.length >= 2 {
            for (next, literal) in clause.next.iter_mut().zip(&self.literals[clause.start as usize..]) {
                *next = std::mem::replace(&mut self.watchers[literal.0 as usize], index as u32);
            }
        }
    }

    /// Appends the literals that `assigned` forces, each with the clause that forces it.
    pub fn consequences(&mut self, assigned: Literal, lamps: &[Option<bool>], forced: &mut Vec<(Literal, u32)>) {
        let failed = assigned.negated();
        let mut index = std::mem::replace(&mut self.watchers[failed.0 as usize], NONE);
        while index != NONE {
            let clause = &mut self.clauses[index as usize];
            let literals = &mut self.literals[clause.start as usize..][..clause.length as usize];
            let side = usize::from(literals[1] == failed);
            let other = literals[1 - side];
            if other.holds(lamps) != Some(true) {
                match literals[2..].iter().position(|literal| literal.holds(lamps) != Some(false)) {
                    Some(offset) => literals.swap(side, offset + 2),
                    None => forced.push((other, index)),
                }
            }
            let watched = &mut self.watchers[literals[side].0 as usize];
            index = std::mem::replace(&mut clause.next[side], std::mem::replace(watched, index));
        }
    }

    /// Deletes the less useful half of the clauses. This renumbers the others, so it may run only at decision level 0.
    pub fn delete_half(&mut self) {
        let mut ranking: Vec<_> = (0..self.clauses.len()).filter(|&index| self.clauses[index].lbd > 0).collect();
        ranking.sort_unstable_by_key(|&index| (self.clauses[index].lbd, usize::MAX - index));
        ranking[ranking.len() / 2..].iter().for_each(|&index| self.clauses[index].length = 0);
        self.clauses.retain(|clause| clause.length >= 2);
        self.watchers.fill(NONE);
        let mut end = 0;
        for index in 0..self.clauses.len() {
            let Clause { start, length, .. } = self.clauses[index];
            self.literals.copy_within(start as usize..(start + length) as usize, end as usize);
            self.clauses[index].start = end;
            end += length;
            self.watch(index);
        }
        self.literals.truncate(end as usize);
    }
}
