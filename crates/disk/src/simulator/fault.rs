//! The ways in which an operation can fail.

use std::{fs, io};

use super::Dice;
use super::file::SECTOR;
use crate::Op;

/// An operation that is to report failure.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Fault {
    /// How many operations succeed first.
    pub after: usize,
    /// How much of it happens all the same.
    pub effect: Effect,
    /// Whether every later operation fails too, as if the process had died there.
    pub lasting: bool,
}

/// How much of a failed operation happens.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// None of it.
    Nothing,
    /// Some of its bytes, or some of a directory's removal.
    Partial,
    /// All of it.
    Whole,
}

impl Fault {
    /// Every way to fail once `after` operations have succeeded.
    pub fn each(after: usize) -> [Self; 6] {
        let effects = [Effect::Nothing, Effect::Partial, Effect::Whole];
        std::array::from_fn(|n| Self { after, effect: effects[n % 3], lasting: n < 3 })
    }

    /// What becomes of operation number `n`, if it fails.
    pub(super) fn effect_on(self, n: usize) -> Option<Effect> {
        if n == self.after {
            Some(self.effect)
        } else {
            (self.lasting && n > self.after).then_some(Effect::Nothing)
        }
    }
}

/// Hands `apply` a part of `op`, unless it is indivisible.
pub(super) fn partly(
    op: Op<'_>,
    dice: &mut Dice,
    mut apply: impl FnMut(Op<'_>) -> io::Result<()>,
) -> io::Result<()> {
    match op {
        Op::Append(path, bytes) => apply(Op::Append(path, &bytes[..dice.below(bytes.len())])),
        Op::Overwrite(path, bytes) => {
            apply(Op::Overwrite(path, &bytes[..dice.below(bytes.len()) / SECTOR * SECTOR]))
        }
        Op::Copy(from, to) => {
            apply(op)?;
            apply(Op::Truncate(to, dice.below(fs::read(from)?.len()) as u64))
        }
        Op::Remove(dir) if dir.is_dir() => {
            let mut paths: Vec<_> =
                fs::read_dir(dir)?.flatten().map(|entry| entry.path()).collect();
            paths.sort();
            paths.iter().filter(|_| dice.flip()).try_for_each(|path| apply(Op::Remove(path)))
        }
        _ => Ok(()),
    }
}
