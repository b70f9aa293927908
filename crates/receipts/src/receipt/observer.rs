//! The receipt for what a model or a command said about a packet.

use std::fmt;

use holo_identity::Digest;
use serde::{Deserialize, Serialize};

/// One reply, bound to the bytes that prompted it. Nobody has judged it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Observer {
    /// Who was asked.
    pub observer: Respondent,
    /// The SHA-256 of the packet's bytes. The text itself is not kept.
    pub packet_digest: Digest,
    /// What followed the packet, after two line feeds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<String>,
    /// The whole reply.
    pub reply: String,
    /// The SHA-256 of the reply.
    pub reply_digest: Digest,
}

/// What gave a reply.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Respondent {
    /// This command line.
    Command(String),
    /// A model on a server.
    Model {
        /// The server's base URL.
        endpoint: String,
        /// The model's name there.
        name: String,
    },
}

impl fmt::Display for Respondent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Command(line) => write!(f, "`{line}`"),
            Self::Model { endpoint, name } => write!(f, "{name} at {endpoint}"),
        }
    }
}
