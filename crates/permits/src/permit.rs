//! A permit as read from a file, before its signature has been checked.

use holo_identity::Digest;

use crate::{Envelope, Genuine, Refusal, Statement, TrustedKeys, dsse};

/// An envelope that may hold a permit. Having one allows nothing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Permit {
    envelope: Envelope,
    id: Digest,
}

impl Permit {
    /// Reads a permit file.
    pub fn parse(json: &[u8]) -> Result<Self, Refusal> {
        dsse::parse(json)?.try_into()
    }

    /// Its identity. It covers the statement alone, so respelling or signing a permit a second
    /// time does not make another.
    pub fn id(&self) -> Digest {
        self.id
    }

    /// The envelope, which serializes to a permit file.
    pub fn envelope(&self) -> &Envelope {
        &self.envelope
    }

    /// What it says, whoever may have said it.
    pub fn unverified(&self) -> Result<Statement, Refusal> {
        statement(&dsse::payload(&self.envelope)?)
    }

    /// Checks that a trusted key signed exactly this statement.
    pub fn verify(&self, trusted: &TrustedKeys) -> Result<Genuine, Refusal> {
        let dsse::Opened { payload, signer } =
            dsse::open(&self.envelope, Statement::TYPE, trusted)?;
        Ok(Genuine { id: self.id, signer, statement: statement(&payload)? })
    }
}

impl TryFrom<Envelope> for Permit {
    type Error = Refusal;

    fn try_from(envelope: Envelope) -> Result<Self, Refusal> {
        // id = SHA-256("holo/permit", 0x00, payload)
        Ok(Self { id: Digest::tagged("holo/permit", &dsse::payload(&envelope)?), envelope })
    }
}

fn statement(payload: &[u8]) -> Result<Statement, Refusal> {
    let statement: Statement = dsse::parse_canonical(payload)?;
    if statement.expires < statement.not_before {
        return Err(Refusal::Malformed("it expires before it starts".into()));
    }
    Ok(statement)
}
