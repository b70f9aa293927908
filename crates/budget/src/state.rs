//! The kernel's state: counters, excluded sources, and the items that have been asked about.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::{Once, Scope};

/// The kernel's state. It holds ids, sources and paths, and never a payload.
///
/// Equal states serialize to equal bytes: every collection is sorted, and no counter is zero.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct State {
    asked: BTreeMap<String, Once>,
    permanent: BTreeSet<String>,
    spent: BTreeMap<String, u32>,
    transient: BTreeSet<String>,
    window: u64,
}

impl State {
    /// The window that the counters belong to; 0 at first.
    pub fn window(&self) -> u64 {
        self.window
    }

    /// Resets the counters if `window` (a day's number, say) is later than the current one, and
    /// returns whether it did. It is safe to call on every run, even if the clock was set back.
    ///
    /// Exclusions stay, and so do items admitted under [`Once::Ever`].
    pub fn roll_over(&mut self, window: u64) -> bool {
        let later = window > self.window;
        if later {
            self.window = window;
            self.spent.clear();
            self.asked.retain(|_, once| *once == Once::Ever);
        }
        later
    }

    /// The admissions in this window at `path` or below it.
    pub fn spent(&self, path: &str) -> u32 {
        self.spent.get(path).copied().unwrap_or(0)
    }

    /// Every counter above zero, by path.
    pub fn counters(&self) -> impl Iterator<Item = (&str, u32)> {
        self.spent.iter().map(|(path, &count)| (path.as_str(), count))
    }

    /// Whether `source` may not interrupt.
    pub fn is_excluded(&self, source: &str) -> bool {
        self.permanent.contains(source) || self.transient.contains(source)
    }

    /// Excludes `source` in every scope, for good.
    pub fn exclude_permanent(&mut self, source: impl Into<String>) {
        self.permanent.insert(source.into());
    }

    /// Excludes `source` in every scope, until that is retracted.
    pub fn exclude_transient(&mut self, source: impl Into<String>) {
        self.transient.insert(source.into());
    }

    /// Lifts a transient exclusion, if there is one.
    pub fn retract_transient(&mut self, source: &str) {
        self.transient.remove(source);
    }

    /// Whether the item `id` would be a repeat. Only a policy with `once` records this.
    pub(crate) fn was_asked(&self, id: &str) -> bool {
        self.asked.contains_key(id)
    }

    /// Lets the item `id` interrupt again.
    pub fn forget(&mut self, id: &str) {
        self.asked.remove(id);
    }

    /// Forgets each id for which `keep` is false. Under [`Once::Ever`], this keeps the state small.
    pub fn retain_asked(&mut self, mut keep: impl FnMut(&str) -> bool) {
        self.asked.retain(|id, _| keep(id));
    }

    pub(crate) fn charge(&mut self, scope: &Scope, id: &str, once: Option<Once>) {
        for path in scope.chain() {
            // Not `entry`, which would allocate a key on every admission.
            if let Some(count) = self.spent.get_mut(path) {
                *count = count.saturating_add(1);
            } else {
                self.spent.insert(path.into(), 1);
            }
        }
        if let Some(once) = once {
            self.asked.insert(id.into(), once);
        }
    }

    /// Undoes a charge made in `window`.
    pub(crate) fn refund(&mut self, scope: &Scope, id: &str, once: Option<Once>, window: u64) {
        // Another user of the store may have rolled it over since, which wiped the charge.
        let wiped = window != self.window;
        if once == Some(Once::Ever) || (once.is_some() && !wiped) {
            self.forget(id);
        }
        if wiped {
            return;
        }
        for path in scope.chain() {
            match self.spent.get_mut(path) {
                Some(count) if *count > 1 => *count -= 1,
                _ => drop(self.spent.remove(path)),
            }
        }
    }
}
