//! Proof and disproof numbers, and how a node gets them from its children.

pub const INFINITE: u32 = u32::MAX;

/// The proof and disproof numbers: how many leaves must still be settled for a yes, and for a no.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Numbers {
    pub proof: u32,
    pub disproof: u32,
    /// Once settled, how long the game lasts along the proof.
    pub plies: u16,
}

impl Numbers {
    /// The thresholds that only an answer reaches.
    pub(super) const SETTLED: Self = Self { proof: INFINITE, disproof: INFINITE, plies: 0 };

    pub(super) fn answer(is_yes: bool) -> Self {
        if is_yes { Self { proof: 0, ..Self::SETTLED } } else { Self { disproof: 0, ..Self::SETTLED } }
    }

    /// One child's no is a yes here; a no here needs every child's yes.
    pub(super) fn of_parent<M>(children: &[Child<M>]) -> Self {
        let numbers = || children.iter().map(|child| child.numbers);
        let proof = numbers().map(|child| child.disproof).min().unwrap_or(INFINITE);
        if proof == 0 {
            let quickest = numbers().filter(|child| child.disproof == 0).map(|child| child.plies).min();
            return Self { plies: quickest.unwrap_or(0) + 1, ..Self::answer(true) };
        }
        let disproof = numbers().map(|child| u64::from(child.proof)).sum::<u64>().min((INFINITE - 1).into()) as u32;
        let plies = if disproof == 0 { numbers().map(|child| child.plies + 1).max().unwrap_or(0) } else { 0 };
        Self { proof, disproof, plies }
    }

    pub fn is_settled(self) -> bool {
        self.proof == 0 || self.disproof == 0
    }
}

pub struct Child<M> {
    pub mv: M,
    /// The child's key in the table. It is 0 where the game has ended.
    pub key: u64,
    pub numbers: Numbers,
}
