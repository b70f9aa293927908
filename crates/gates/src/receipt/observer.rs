//! The receipt that records an observer's reply to a packet.

use holo_identity::Digest;
use holo_receipts::receipt::{Observer, Respondent};

use super::{Receipt, ReceiptError, Recompute};

/// Records the `reply` that `observer` gave to a packet and a question. It must not be blank.
pub fn observe(
    observer: Respondent,
    packet_digest: Digest,
    question: Option<String>,
    reply: String,
) -> Result<Receipt<Observer>, ReceiptError> {
    let (Respondent::Command(name) | Respondent::Model { name, .. }) = &observer;
    ReceiptError::require_text("observer", name)?;
    ReceiptError::require_text("reply", &reply)?;
    let reply_digest = Digest::of(reply.as_bytes());
    Receipt::issue(Observer { observer, packet_digest, question, reply, reply_digest })
}

impl Recompute for Observer {
    fn recompute(&self) -> Result<Receipt<Self>, ReceiptError> {
        let Self { observer, packet_digest, question, reply, .. } = self.clone();
        observe(observer, packet_digest, question, reply)
    }
}
