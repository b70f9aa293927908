//! The steps that a scenario sends to a memory system, and what the system recalls afterwards.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::continuity::Edge;

/// A claim or a question. Its text identifies it, so a system need not store any id for it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Statement {
    /// What it is about, such as `billing/queue`. All versions of a claim have the same.
    pub topic: String,
    /// What it says.
    pub text: String,
}

/// One write. As JSON it is a request of the protocol.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "op", rename_all = "snake_case")]
pub enum Step {
    /// Keep a claim.
    Remember {
        /// The claim.
        claim: Statement,
        /// The value that it rests on, as `FILE#NAME` in the workspace.
        cite: Option<String>,
        /// The claim that it rests on.
        depends: Option<Statement>,
    },
    /// Replace a claim, or all sides of a conflict.
    Correct {
        /// The texts to replace, on the same topic.
        old: Vec<String>,
        /// What replaces them.
        claim: Statement,
    },
    /// Two writers correct one claim, neither knowing of the other.
    Race {
        /// The text that both replace.
        old: String,
        /// What each writes.
        claims: [Statement; 2],
    },
    /// Withdraw a claim.
    Retract {
        /// The claim.
        claim: Statement,
    },
    /// Note that two claims cannot both be true.
    Contradict {
        /// The two.
        claims: [Statement; 2],
    },
    /// Keep an open question.
    Ask {
        /// The question.
        question: Statement,
    },
    /// Answer an open question.
    Answer {
        /// The question.
        question: Statement,
        /// The answer.
        answer: String,
    },
    /// Mark a point from which work may be resumed, relying on all that is believed now.
    Handoff {
        /// The name by which it is checked later.
        name: String,
    },
}

/// What a system gives the next agent, as texts.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recall {
    /// What may be relied on.
    pub current: BTreeSet<String>,
    /// The claims in doubt, and the open questions.
    pub uncertain: BTreeSet<String>,
    /// Each replaced text, with the one that replaced it.
    pub replaced: BTreeSet<Edge>,
}

impl Step {
    /// Keep a claim that rests on nothing.
    pub fn remember(claim: Statement) -> Self {
        Self::Remember { claim, cite: None, depends: None }
    }
}
