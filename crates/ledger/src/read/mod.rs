//! Reads claims and proposals from a snapshot, and works out how they stand. It writes nothing.

mod assess;
mod clearance;
mod commands;
mod conditions;
mod contradictions;
mod handoffs;
mod ignored;
mod lookup;
mod observers;
mod permit_uses;
mod precedent;
mod preconditions;
mod proposal;
mod proposal_view;
mod versions;

pub(crate) use assess::{citations_of, latest_first, side_views, version_view, version_views};
pub(crate) use clearance::GuardCheck;
pub(crate) use commands::Commands;
pub use conditions::Condition;
pub(crate) use conditions::Sides;
pub(crate) use contradictions::{
    contradicted, open_among, open_contradictions, shared_contradictions,
};
pub(crate) use handoffs::HandoffReader;
pub(crate) use ignored::ignored_file;
pub(crate) use lookup::{
    claim_of, dependents_of, entries_from, fold_claims, history_of, load_claims, question_of,
    questions_tagged, refuse_cycle, resolve, under, with_related,
};
pub(crate) use observers::{comparison, last_two, observations_of, require_agreement};
pub(crate) use permit_uses::{entries_naming, logged_fate};
pub(crate) use precedent::{Precedent, precedent_for};
pub(crate) use preconditions::is_head_current;
pub(crate) use proposal::{StoredProposal, basis_of, retraction_beside, runs_of};
