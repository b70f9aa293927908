//! [`Receipt`], a receipt that is known to be consistent because it was issued or verified.

use std::ops::Deref;

use holo_identity::{Digest, canonicalize, members, parse, to_canonical};
use holo_receipts::Observational;
use holo_receipts::receipt::{Body, Kind, Unchecked, VERSION};
use serde::{Serialize, Serializer};

use super::ReceiptError;

/// The largest receipt in canonical form: the size of the largest ledger entry.
pub const MAX_RECEIPT_BYTES: usize = 1 << 20;

/// A receipt whose every derived field follows from its inputs. It dereferences to its body.
///
/// It cannot be deserialized, only issued or verified:
///
/// ```compile_fail,E0277
/// use holo_gates::receipt::Receipt;
///
/// holo_identity::parse::<Receipt<holo_receipts::receipt::Transformation>>(b"{}");
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Receipt<B> {
    document: Unchecked<B>,
    bytes: Vec<u8>,
}

/// A body that can be issued again from the inputs that it records.
pub trait Recompute: Body {
    /// The receipt that those inputs give.
    fn recompute(&self) -> Result<Receipt<Self>, ReceiptError>;
}

impl<B: Recompute> Receipt<B> {
    /// Verifies a receipt that must be of this kind. Its JSON may be spaced and ordered in any way.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ReceiptError> {
        expect_kind::<B>(super::verification::kind_of(bytes)?)?;
        let document: Unchecked<B> = parse(bytes)?;
        // Serde accepts other spellings too: an array for a struct, or `null` for an absent field.
        if to_canonical(&document)? != canonicalize(bytes)? {
            return Err(ReceiptError::Respelled);
        }
        Self::check(&document)
    }

    /// Verifies a receipt that is already parsed, such as one embedded in another.
    pub fn check(document: &Unchecked<B>) -> Result<Self, ReceiptError> {
        expect_kind::<B>(document.kind)?;
        if document.version != VERSION {
            return Err(ReceiptError::Version(document.version));
        }
        if document.id != id(&document.body)? {
            return Err(ReceiptError::Altered(B::KIND));
        }
        let again = document.body.recompute()?;
        if *again != document.body {
            let field = first_difference(&document.body, &again)?;
            return Err(ReceiptError::Inconsistent { kind: B::KIND, field });
        }
        Ok(again)
    }
}

impl<B: Body> Receipt<B> {
    /// Wraps a body that the caller has just derived.
    pub(crate) fn issue(body: B) -> Result<Self, ReceiptError> {
        let (id, marks) = (id(&body)?, Observational::default());
        let document = Unchecked { body, id, marks, kind: B::KIND, version: VERSION };
        let bytes = to_canonical(&document)?;
        if bytes.len() > MAX_RECEIPT_BYTES {
            return Err(ReceiptError::TooLarge);
        }
        Ok(Self { document, bytes })
    }

    /// The receipt's id. The same inputs always give the same one.
    pub fn id(&self) -> Digest {
        self.document.id
    }

    /// The whole receipt in RFC 8785 form.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The form in which another document embeds it.
    pub fn to_unchecked(&self) -> Unchecked<B> {
        self.document.clone()
    }
}

impl<B> Deref for Receipt<B> {
    type Target = B;

    fn deref(&self) -> &B {
        &self.document.body
    }
}

impl<B: Serialize> Serialize for Receipt<B> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.document.serialize(serializer)
    }
}

fn expect_kind<B: Body>(found: Kind) -> Result<(), ReceiptError> {
    if found == B::KIND {
        Ok(())
    } else {
        Err(ReceiptError::WrongKind { found, expected: B::KIND })
    }
}

// id = SHA-256(the document less its id, in RFC 8785 form)
fn id<B: Body>(body: &B) -> Result<Digest, ReceiptError> {
    #[derive(Serialize)]
    struct Covered<'a, B> {
        body: &'a B,
        #[serde(flatten)]
        marks: Observational,
        r#type: Kind,
        version: u32,
    }
    let marks = Observational::default();
    Ok(Digest::of(&to_canonical(&Covered { body, marks, r#type: B::KIND, version: VERSION })?))
}

fn first_difference<B: Body>(stated: &B, derived: &B) -> Result<String, ReceiptError> {
    let (stated, derived) = (to_canonical(stated)?, to_canonical(derived)?);
    let (stated, derived) = (members(&stated)?, members(&derived)?);
    let differing = derived.iter().find(|member| !stated.contains(member));
    Ok(differing.map_or("body", |(field, _)| field).to_owned())
}
