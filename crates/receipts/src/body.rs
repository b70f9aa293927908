//! An entry's body: a record, who wrote it, and a salt. All free text lives here.

use std::fmt;

use holo_chain::{Draft, Entry, Refs, VERSION};
use holo_identity::{Hex, JsonError, to_canonical};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::authority::{Redemption, Revocation};
use crate::episode::{Completion, Episode, Observation};
use crate::proposal::{Decision, Proposal, Review, Verification};
use crate::record::{
    Answer, Claim, Closing, Confirmation, Correction, Explanation, Handoff, Merge, Origin, Pin,
    Question, Retraction, Verdict,
};
use crate::{Cause, Citation, Scope};

/// The erasable part of an entry.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Body<R = Record> {
    /// Who wrote it, and where.
    pub by: Provenance,
    /// What it says. The header's `kind` names its type.
    pub record: R,
    /// Who is said to have approved it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub review: Option<Box<Review>>,
    /// Random bits, so that the digest left after erasure confirms no guess at the text.
    salt: Hex<16>,
}

/// Attribution, as the writer stated it. None of it is authenticated, and it grants nothing.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Provenance {
    /// The git user's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub author: Option<String>,
    /// The branch that was checked out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    /// The agent's client, if an agent wrote it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub client: Option<String>,
    /// The commit that was checked out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// The git user's address.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub email: Option<String>,
}

/// What this release can make of an entry's body.
#[derive(Debug, Clone, PartialEq, Eq)]
#[expect(clippy::large_enum_variant, reason = "nearly every entry is the large variant")]
pub enum Content {
    /// It was read in full.
    Known(Body),
    /// It was erased or lost.
    Stripped,
    /// A newer release wrote it: the version, the kind or a field is new.
    Unknown,
}

macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident($record:ty) = $name:literal,)*) => {
        /// The kinds of entry that this release understands.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Kind {
            $($(#[$doc])* $kind,)*
        }

        /// What an entry says.
        #[derive(Debug, Clone, PartialEq, Eq, Serialize)]
        #[serde(untagged)]
        pub enum Record {
            $($(#[$doc])* $kind($record),)*
        }

        impl Kind {
            /// Every kind.
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            /// The name that headers use.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$kind => $name,)*
                }
            }

            /// The JSON Schema of this kind's body.
            #[cfg(feature = "schema")]
            pub(crate) fn body_schema(self) -> schemars::Schema {
                match self {
                    $(Self::$kind => schemars::schema_for!(Body<$record>),)*
                }
            }

            fn parse(self, body: &str) -> serde_json::Result<Body> {
                match self {
                    $(Self::$kind => Ok(serde_json::from_str::<Body<_>>(body)?.map(Record::$kind)),)*
                }
            }
        }

        impl Record {
            /// Which kind of record this is.
            pub fn kind(&self) -> Kind {
                match self {
                    $(Self::$kind(_) => Kind::$kind,)*
                }
            }
        }
    };
}

kinds! {
    /// The first version of a claim.
    Claim(Claim) = "claim",
    /// A new version, in place of those in `refs.replaces`.
    Correction(Correction) = "correction",
    /// A version that withdraws those in `refs.replaces`.
    Retraction(Retraction) = "retraction",
    /// New evidence for the version in `refs.about`.
    Confirmation(Confirmation) = "confirmation",
    /// The two versions in `refs.about` disagree.
    Contradiction(Explanation) = "contradiction",
    /// A claim should, or no longer needs to, come first in a packet.
    Pin(Pin) = "pin",
    /// How the version in `refs.about` stood when it was rechecked.
    Verdict(Verdict) = "verdict",
    /// An open question.
    Question(Question) = "question",
    /// The answer to the question in `refs.roots`.
    Answer(Answer) = "answer",
    /// The state of some work, for whoever continues it. It reopens the one in `refs.about`.
    Handoff(Handoff) = "handoff",
    /// The handoffs or episode in `refs.about` are done with. None in `refs.roots` is in a packet again.
    Closing(Closing) = "closing",
    /// Every body under `refs.roots` is to be stripped.
    Erasure(Explanation) = "erasure",
    /// The entries in `refs.lost` are gone, and may have borne on the claims in `refs.roots`.
    Loss(Explanation) = "loss",
    /// Links a head too wide for one entry.
    Merge(Merge) = "merge",
    /// One use of the permit in `refs.permit`.
    Redemption(Redemption) = "redemption",
    /// The permit in `refs.permit` is not to be used.
    Revocation(Revocation) = "revocation",
    /// The start of a watch over some evidence. It succeeds the episode in `refs.about`.
    Episode(Episode) = "episode",
    /// A snapshot for the episode in `refs.roots`.
    Observation(Observation) = "observation",
    /// Whether the episode in `refs.roots` was settled over its window.
    Completion(Completion) = "completion",
    /// A change that waits for a decision.
    Proposal(Box<Proposal>) = "proposal",
    /// The before and after checks of the proposal in `refs.about`.
    Verification(Box<Verification>) = "verification",
    /// What became of the proposal in `refs.about`.
    Decision(Decision) = "decision",
}

impl Body {
    /// Wraps `record`. The salt must be fresh and unpredictable.
    pub fn new(by: Provenance, record: Record, salt: [u8; 16]) -> Self {
        Self { by, record, review: None, salt: Hex(salt) }
    }

    /// The entry that would carry this body.
    pub fn draft(&self, refs: Refs, time: Timestamp) -> Result<Draft, JsonError> {
        Ok(Draft { kind: self.record.kind().name(), time, refs, body: to_canonical(self)? })
    }
}

impl<R> Body<R> {
    fn map<T>(self, convert: impl FnOnce(R) -> T) -> Body<T> {
        Body { by: self.by, record: convert(self.record), review: self.review, salt: self.salt }
    }
}

impl Content {
    /// Reads the body of `entry`.
    pub fn of(entry: &Entry) -> Self {
        match (Kind::of(entry), entry.body()) {
            (None, _) => Self::Unknown,
            (Some(_), None) => Self::Stripped,
            (Some(kind), Some(body)) => kind.parse(body).map_or(Self::Unknown, Self::Known),
        }
    }

    /// The body, if it could be read.
    pub fn body(&self) -> Option<&Body> {
        match self {
            Self::Known(body) => Some(body),
            Self::Stripped | Self::Unknown => None,
        }
    }
}

impl Kind {
    /// Whether it only speaks of its root, and can change nothing about how any claim stands.
    pub fn is_commentary(self) -> bool {
        matches!(
            self,
            Self::Verdict
                | Self::Proposal
                | Self::Verification
                | Self::Decision
                | Self::Observation
                | Self::Completion
                | Self::Closing
        )
    }

    /// The kind of `entry`, unless its kind or version is newer than this release.
    pub fn of(entry: &Entry) -> Option<Self> {
        let header = entry.header();
        Self::ALL.iter().copied().find(|kind| header.v == VERSION && kind.name() == header.kind)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Serialize for Kind {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// The fields that several kinds of record share.
#[derive(Default)]
struct Common<'a> {
    text: Option<&'a str>,
    reason: Option<&'a str>,
    scope: Option<&'a Scope>,
    citations: &'a [Citation],
    expires: Option<Timestamp>,
    origin: Option<&'a Origin>,
    cause: Option<Cause>,
}

impl Record {
    /// What it asserts, asks or aims at.
    pub fn text(&self) -> Option<&str> {
        self.common().text
    }

    /// Why it was written.
    pub fn reason(&self) -> Option<&str> {
        self.common().reason
    }

    /// Where it is filed.
    pub fn scope(&self) -> Option<&Scope> {
        self.common().scope
    }

    /// The evidence it cites.
    pub fn citations(&self) -> &[Citation] {
        self.common().citations
    }

    /// When that evidence stops counting.
    pub fn expires(&self) -> Option<Timestamp> {
        self.common().expires
    }

    /// Where it was imported from.
    pub fn origin(&self) -> Option<&Origin> {
        self.common().origin
    }

    /// Why it replaced a version or its evidence.
    pub fn cause(&self) -> Option<Cause> {
        self.common().cause
    }

    /// Screening, search and erasure all read these, so every kind has to say which it has.
    #[inline]
    fn common(&self) -> Common<'_> {
        let none = Common::default();
        match self {
            Self::Claim(Claim { citations, expires, origin, scope, text }) => {
                let (text, scope, origin) = (Some(&**text), scope.as_ref(), origin.as_deref());
                Common { text, scope, citations, expires: *expires, origin, ..none }
            }
            Self::Correction(correction) => Common {
                text: Some(&correction.text),
                reason: Some(&correction.reason),
                scope: correction.scope.as_ref(),
                citations: &correction.citations,
                expires: correction.expires,
                origin: correction.origin.as_deref(),
                cause: Some(correction.cause),
            },
            Self::Confirmation(Confirmation { cause, citations, expires, origin }) => {
                let (cause, origin) = (Some(*cause), origin.as_deref());
                Common { citations, expires: *expires, origin, cause, ..none }
            }
            Self::Retraction(Retraction { cause, origin, reason }) => {
                Common { reason: Some(reason), origin: origin.as_deref(), cause: *cause, ..none }
            }
            Self::Verdict(Verdict { origin, reason, .. }) => {
                Common { reason: reason.as_deref(), origin: origin.as_deref(), ..none }
            }
            Self::Question(Question { scope, text }) => {
                Common { text: Some(text), scope: scope.as_ref(), ..none }
            }
            Self::Answer(Answer { text }) | Self::Handoff(Handoff { objective: text, .. }) => {
                Common { text: Some(text), ..none }
            }
            Self::Contradiction(Explanation { reason, .. })
            | Self::Erasure(Explanation { reason, .. })
            | Self::Loss(Explanation { reason, .. })
            | Self::Decision(Decision::Rejected { reason }) => {
                Common { reason: Some(reason), ..none }
            }
            Self::Proposal(proposal) => {
                let change = &proposal.change;
                Common {
                    text: change.text(),
                    reason: change.reason(),
                    scope: change.scope(),
                    ..none
                }
            }
            Self::Decision(Decision::Applied { .. } | Decision::Restored)
            | Self::Closing(_)
            | Self::Completion(_)
            | Self::Episode(_)
            | Self::Merge(_)
            | Self::Observation(_)
            | Self::Pin(_)
            | Self::Redemption(_)
            | Self::Revocation(_)
            | Self::Verification(_) => none,
        }
    }
}
