//! `holo resume` for a handoff that holosim wrote.

use std::path::Path;

use holo_codes::ErrorCode;
use holo_holosim::documents::handoff::Handoff;
use holo_holosim::documents::{Document, Sealed};
use holo_holosim::json::{self, Escape};

use crate::context::Outcome;
use crate::failure::Failure;
use crate::holosim::{chain_hashes, emit, invalid};
use crate::output::tell;
use crate::render::note;

/// The text of a file that is holosim's handoff, or a damaged copy of one.
pub(crate) fn holosim_handoff(file: &[u8]) -> Option<String> {
    let text = holo_text::decode(file).ok().filter(|text| text.contains(Handoff::TYPE))?;
    let is_other =
        json::parse(&text).is_ok_and(|value| value["type"].as_str() != Some(Handoff::TYPE));
    (!is_other).then(|| text.into_owned())
}

/// Resumes from the `text` of `path`. With a `chain`, only if its head has not moved.
pub(crate) fn resume_holosim(path: &Path, text: &str, chain: Option<&Path>) -> Outcome {
    let handoff = Sealed::<Handoff>::parse(text).map_err(|error| invalid(path, &error))?;
    match chain {
        Some(chain) => {
            if let Some(reason) = handoff.head_check().again_on(&chain_hashes(chain)?)?.reason() {
                let message =
                    format!("the handoff is not current on {}: {reason}", chain.display());
                return Err(Failure::refused(ErrorCode::NotCurrent, message)
                    .with_hint("do not continue from it; write a new one at the chain's head"));
            }
        }
        None => tell(&note(
            "its head was current when it was written; `holo --file CHAIN resume` checks it now",
        )),
    }
    emit(&handoff.resume()?, Escape::Raw, 0)
}
