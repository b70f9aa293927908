//! Gathers the replies to a JSON-RPC batch, which go back together as one array.

use rmcp::model::RequestId;
use serde_json::Value;

/// The batches that are still being answered.
#[derive(Default)]
pub(crate) struct Batches(Vec<Batch>);

struct Batch {
    awaited: Vec<RequestId>,
    replies: Vec<Value>,
}

impl Batches {
    /// Starts a batch that has these `replies` already, and waits for those to `awaited`.
    pub(crate) fn open(&mut self, awaited: Vec<RequestId>, replies: Vec<Value>) {
        self.0.push(Batch { awaited, replies });
    }

    /// Keeps the reply to the request `id` if a batch waits for it, and otherwise gives it back.
    pub(crate) fn hold(&mut self, id: Option<&RequestId>, reply: Value) -> Option<Value> {
        let Some(batch) = id.and_then(|id| self.stop_awaiting(id)) else { return Some(reply) };
        batch.replies.push(reply);
        None
    }

    /// A request that was cancelled gets no reply, so its batch goes without.
    pub(crate) fn cancel(&mut self, id: &RequestId) {
        self.stop_awaiting(id);
    }

    /// The array of each batch that waits for nothing more. One of notifications alone has none.
    pub(crate) fn take_complete(&mut self) -> Vec<Value> {
        let complete = self.0.extract_if(.., |batch| batch.awaited.is_empty());
        complete
            .filter(|batch| !batch.replies.is_empty())
            .map(|batch| batch.replies.into())
            .collect()
    }

    fn stop_awaiting(&mut self, id: &RequestId) -> Option<&mut Batch> {
        let batch = self.0.iter_mut().find(|batch| batch.awaited.contains(id))?;
        batch.awaited.retain(|awaited| awaited != id);
        Some(batch)
    }
}
