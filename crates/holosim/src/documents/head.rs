//! Binds a contract to the head of a chain, and lets work go on only while that head is current.
//!
//! The four documents follow each other: [`Contract`], [`Binding`], [`Check`], [`Gate`].
//!
//! ```
//! use holo_holosim::documents::head::{Binding, Check, Contract, Gate, Head};
//! use holo_holosim::documents::Sealed;
//!
//! let contract = Sealed::new(serde_json::from_str::<Contract>(r#"{
//!     "contract_id": "c1", "subject_id": "agent", "recall_kernel": {"goal": "ship"},
//!     "observed_required_fields": [], "authority_limits": [],
//!     "unresolved_gap_ids": [], "recheck_condition_ids": []}"#)?)?;
//! let origin = Head { hash: "abc".parse()?, idx: 1.try_into()? };
//! let binding = Binding::of("b1".parse()?, &contract, origin)?;
//!
//! assert!(Gate::of(Check::on_chain(&binding, &contract, &["abc"])?)?.allows());
//! assert!(!Gate::of(Check::on_chain(&binding, &contract, &["abc", "def"])?)?.allows());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::cmp::Ordering;
use std::num::NonZeroU64;

use holo_identity::Digest;
use serde::{Deserialize, Serialize};

use super::error::require;
use super::sealed::fields;
use super::{Distinct, Document, DocumentError, NonBlank, Sealed};
use crate::json::{self, Object};

const MISMATCH: &str = "contract_binding_mismatch";

/// One entry of a chain.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Head {
    /// Its `hash`.
    pub hash: NonBlank,
    /// Its `idx`.
    pub idx: NonZeroU64,
}

/// What whoever continues must recall and respect.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Contract {
    /// Its name.
    pub contract_id: NonBlank,
    /// What it is about.
    pub subject_id: NonBlank,
    /// What is to be recalled. It may not be empty.
    pub recall_kernel: Object,
    /// The keys of the kernel that have proved necessary.
    pub observed_required_fields: Distinct,
    /// What may not be done.
    pub authority_limits: Distinct,
    /// What is not known.
    pub unresolved_gap_ids: Distinct,
    /// When to look again.
    pub recheck_condition_ids: Distinct,
}

/// A contract, and the head at which it was made.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[expect(clippy::struct_field_names, reason = "they are the format's")]
pub struct Binding {
    binding_id: NonBlank,
    contract_id: NonBlank,
    contract_hash: Digest,
    subject_id: NonBlank,
    originating_head_hash: NonBlank,
    originating_head_idx: NonZeroU64,
}

/// How a binding stands against a contract and a current head.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Check {
    binding_id: NonBlank,
    binding_hash: Digest,
    contract_id: NonBlank,
    contract_hash: Digest,
    originating_head_hash: NonBlank,
    originating_head_idx: NonZeroU64,
    current_head_hash: Option<NonBlank>,
    current_head_idx: Option<NonZeroU64>,
    /// An input only for the mismatch with a contract, which the heads cannot show.
    reasons: Vec<String>,
}

/// The result of a [`Check`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Status {
    /// The head has not moved.
    Current,
    /// There is a later head.
    Stale,
    /// Another contract, or other history, stands in its place.
    Invalid,
    /// No head was given, or an earlier one.
    Unknown,
}

/// Whether work may go on.
#[derive(Debug, Clone, PartialEq)]
pub struct Gate(Sealed<Check>);

impl Head {
    /// The last entry of a verified chain whose entries have these `hashes`.
    pub fn last_of(hashes: &[impl AsRef<str>]) -> Option<Self> {
        let idx = NonZeroU64::new(hashes.len() as u64)?;
        Some(Self { hash: hashes.last()?.as_ref().parse().ok()?, idx })
    }
}

impl Binding {
    /// Binds `contract` to `origin`.
    pub fn of(
        binding_id: NonBlank,
        contract: &Sealed<Contract>,
        origin: Head,
    ) -> Result<Sealed<Self>, DocumentError> {
        Sealed::new(Self {
            binding_id,
            contract_id: contract.contract_id.clone(),
            contract_hash: contract.digest()?,
            subject_id: contract.subject_id.clone(),
            originating_head_hash: origin.hash,
            originating_head_idx: origin.idx,
        })
    }
}

impl Check {
    /// Checks against a head that the caller vouches for. A longer fork passes for `STALE`.
    pub fn of(
        binding: &Sealed<Binding>,
        contract: &Sealed<Contract>,
        current: Option<Head>,
    ) -> Result<Sealed<Self>, DocumentError> {
        let is_linked = binding.contract_id == contract.contract_id
            && binding.contract_hash == contract.digest()?
            && binding.subject_id == contract.subject_id;
        let (current_head_hash, current_head_idx) =
            current.map(|head| (head.hash, head.idx)).unzip();
        Sealed::new(Self {
            binding_id: binding.binding_id.clone(),
            binding_hash: binding.digest()?,
            contract_id: binding.contract_id.clone(),
            contract_hash: binding.contract_hash,
            originating_head_hash: binding.originating_head_hash.clone(),
            originating_head_idx: binding.originating_head_idx,
            current_head_hash,
            current_head_idx,
            reasons: if is_linked { Vec::new() } else { vec![MISMATCH.to_owned()] },
        })
    }

    /// Checks against a verified chain whose entries have these `hashes`. A fork is `INVALID`.
    pub fn on_chain(
        binding: &Sealed<Binding>,
        contract: &Sealed<Contract>,
        hashes: &[impl AsRef<str>],
    ) -> Result<Sealed<Self>, DocumentError> {
        Self::of(binding, contract, None)?.again_on(hashes)
    }

    /// The same check, made now against such a chain.
    ///
    /// Where another entry stands in the origin's place, that entry is given as the current head,
    /// since it is the evidence.
    pub fn again_on(&self, hashes: &[impl AsRef<str>]) -> Result<Sealed<Self>, DocumentError> {
        let origin = usize::try_from(self.originating_head_idx.get()).ok();
        let in_its_place = origin.and_then(|origin| Head::last_of(hashes.get(..origin)?));
        let fork = in_its_place.filter(|entry| entry.hash != self.originating_head_hash);
        let current = fork.or_else(|| Head::last_of(hashes));
        let (current_head_hash, current_head_idx) =
            current.map(|head| (head.hash, head.idx)).unzip();
        Sealed::new(Self { current_head_hash, current_head_idx, ..self.clone() })
    }

    /// Whether the head is still current.
    pub fn status(&self) -> Status {
        self.status_and_reason().0
    }

    /// Why it is not current, in holosim's words.
    pub fn reason(&self) -> Option<&'static str> {
        self.status_and_reason().1
    }

    fn status_and_reason(&self) -> (Status, Option<&'static str>) {
        if self.reasons == [MISMATCH] {
            return (Status::Invalid, Some(MISMATCH));
        }
        let (Some(hash), Some(idx)) = (&self.current_head_hash, self.current_head_idx) else {
            return (Status::Unknown, Some("current_head_unavailable"));
        };
        match idx.cmp(&self.originating_head_idx) {
            Ordering::Less => (Status::Unknown, Some("current_head_precedes_origin")),
            Ordering::Equal if *hash == self.originating_head_hash => (Status::Current, None),
            Ordering::Equal => (Status::Invalid, Some("same_index_head_hash_mismatch")),
            Ordering::Greater => (Status::Stale, Some("newer_verified_head_exists")),
        }
    }
}

impl Status {
    /// The reason for which a gate blocks on this status, if it does.
    pub(super) fn blocks(self) -> Option<&'static str> {
        match self {
            Self::Current => None,
            Self::Stale => Some("continuity_head_status_stale"),
            Self::Invalid => Some("continuity_head_status_invalid"),
            Self::Unknown => Some("continuity_head_status_unknown"),
        }
    }
}

impl Gate {
    /// Decides on `check`.
    pub fn of(check: Sealed<Check>) -> Result<Sealed<Self>, DocumentError> {
        Sealed::new(Self(check))
    }

    /// Whether the decision is `ALLOW`.
    pub fn allows(&self) -> bool {
        self.0.status() == Status::Current
    }
}

impl Document for Contract {
    const TYPE: &'static str = "continuity_compliance_contract";
    const SEAL: &'static str = "contract_hash";

    fn fields(&self) -> Result<Object, DocumentError> {
        let (kernel, required) = (&self.recall_kernel, &self.observed_required_fields);
        require(!kernel.is_empty(), "recall_kernel", "must not be empty")?;
        let are_keys = required.iter().all(|field| kernel.get(field).is_some());
        require(are_keys, "observed_required_fields", "each must be a key of recall_kernel")?;
        Ok(fields! {
            "contract_id": self.contract_id,
            "subject_id": self.subject_id,
            "recall_kernel": kernel,
            "recall_kernel_hash": json::hash(kernel)?,
            "observed_required_fields": required,
            "authority_limits": self.authority_limits,
            "unresolved_gap_ids": self.unresolved_gap_ids,
            "recheck_condition_ids": self.recheck_condition_ids,
            "universal_requirement_claimed": false,
        }
        .with_disclaimer())
    }
}

impl Document for Binding {
    const TYPE: &'static str = "continuity_head_binding";
    const SEAL: &'static str = "binding_hash";

    fn fields(&self) -> Result<Object, DocumentError> {
        Ok(Object::new().with_fields(self)?.with_disclaimer())
    }
}

impl Document for Check {
    const TYPE: &'static str = "continuity_head_binding_check";
    const SEAL: &'static str = "check_hash";

    fn fields(&self) -> Result<Object, DocumentError> {
        Ok(fields! {
            "binding_id": self.binding_id,
            "binding_hash": self.binding_hash,
            "contract_id": self.contract_id,
            "contract_hash": self.contract_hash,
            "status": self.status(),
            "originating_head_hash": self.originating_head_hash,
            "originating_head_idx": self.originating_head_idx,
            "current_head_hash": self.current_head_hash,
            "current_head_idx": self.current_head_idx,
            "reasons": self.reason().as_slice(),
        }
        .with_disclaimer())
    }
}

impl Document for Gate {
    const TYPE: &'static str = "continuity_current_gate_decision";
    const SEAL: &'static str = "decision_hash";

    fn fields(&self) -> Result<Object, DocumentError> {
        let Self(check) = self;
        Ok(fields! {
            "binding_id": check.binding_id,
            "contract_id": check.contract_id,
            "head_check_hash": check.hash(),
            "head_status": check.status(),
            "decision": if self.allows() { "ALLOW" } else { "BLOCK" },
            "reasons": check.status().blocks().as_slice(),
        }
        .with_disclaimer())
    }
}
