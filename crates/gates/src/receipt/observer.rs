//! Binds a reply to the packet that prompted it.

use holo_identity::Digest;
use holo_receipts::receipt::{Observer, Respondent};

use super::{Receipt, ReceiptError, Recompute};

/// Records that `observer` gave `reply` to a packet, and the question after it. Silence is no reply.
pub fn observe(
    observer: Respondent,
    packet_digest: Digest,
    question: Option<String>,
    reply: String,
) -> Result<Receipt<Observer>, ReceiptError> {
    let (Respondent::Command(name) | Respondent::Model { name, .. }) = &observer;
    ReceiptError::unless_filled("observer", name)?;
    ReceiptError::unless_filled("reply", &reply)?;
    let reply_digest = Digest::of(reply.as_bytes());
    Receipt::issue(Observer { observer, packet_digest, question, reply, reply_digest })
}

impl Recompute for Observer {
    fn recompute(&self) -> Result<Receipt<Self>, ReceiptError> {
        let Self { observer, packet_digest, question, reply, .. } = self.clone();
        observe(observer, packet_digest, question, reply)
    }
}
