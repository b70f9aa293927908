//! The commands on claims: remember, correct, confirm, retract, erase, list, search and recheck.

mod agreement;
mod arbitrate;
mod contradiction;
mod erase;
mod grounds;
mod inherit;
mod items;
mod json_text;
mod list;
mod mentions;
mod recheck;
mod relevance;
mod remember;
mod revise;
mod scopes;
mod search;
mod versions;

pub(crate) use grounds::Binding;
pub use grounds::{Expiry, Grounds};
pub use items::StoredItem;
pub use list::Filter;
pub use recheck::{Examined, Rechecked};
pub use remember::{Remember, Remembered};
pub use revise::Correct;
pub use scopes::ScopeTree;
pub use search::Hits;
