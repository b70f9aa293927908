//! Opens the installed model, and shares texts among the cores.

use std::path::Path;
use std::{fmt, fs};

use rayon::prelude::*;

use crate::encoder::Encoder;
use crate::pins::{VOCABULARY, WEIGHTS, sha256};
use crate::tensors::Tensors;
use crate::tokenizer::{Token, Tokenizer};
use crate::{Error, Vector};

/// Enough rows to multiply at full speed, and few enough for the processor's cache.
const BATCH_TOKENS: usize = 256;
/// How many texts are in hand at once for each thread, which bounds the memory used.
const TEXTS_PER_THREAD: usize = 128;

/// The embedding model, ready to use from any thread. It holds about 45 MB.
pub struct Model {
    tokenizer: Tokenizer,
    encoder: Encoder,
}

impl Model {
    /// Opens the model that [`install`](crate::install) put in `folder`.
    ///
    /// To be quick, this checks the size and layout of the weights, and not their digest.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let (tokenizer, encoder) = rayon::join(
            || open_tokenizer(&folder.join(VOCABULARY.name)),
            || Encoder::load(Tensors::open(&folder.join(WEIGHTS.name))?),
        );
        Ok(Self { encoder: encoder?, tokenizer: tokenizer? })
    }

    /// A vector for each text, in order. It does not depend on the other texts, and only the first
    /// 256 tokens count, which is about 200 words.
    pub fn embed(&self, texts: &[&str]) -> Result<Vec<Vector>, Error> {
        let mut vectors = Vec::with_capacity(texts.len());
        for texts in texts.chunks(TEXTS_PER_THREAD * rayon::current_num_threads()) {
            // Even one text moves to the pool, or each multiplication would go there and back.
            vectors.extend(rayon::scope(|_| self.embed_together(texts))?);
        }
        Ok(vectors)
    }

    fn embed_together(&self, texts: &[&str]) -> Result<Vec<Vector>, Error> {
        let texts: Vec<_> = texts.par_iter().map(|text| self.tokenizer.tokenize(text)).collect();
        let encoded = batches(&texts).into_par_iter().map(|batch| self.encoder.encode(batch));
        let encoded = encoded.collect::<Result<Vec<_>, _>>()?;
        Ok(encoded.iter().flatten().map(Vector::quantize).collect())
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Model").finish_non_exhaustive()
    }
}

fn open_tokenizer(path: &Path) -> Result<Tokenizer, Error> {
    let content = fs::read(path).map_err(Error::reading(path))?;
    match str::from_utf8(&content) {
        Ok(vocabulary) if sha256(&content) == VOCABULARY.sha256 => Ok(Tokenizer::new(vocabulary)),
        _ => Err(Error::damaged(path, "its SHA-256 is not the pinned one")),
    }
}

/// Splits the texts into runs that each end as soon as they have [`BATCH_TOKENS`].
fn batches(texts: &[Vec<Token>]) -> Vec<&[Vec<Token>]> {
    let mut batches = Vec::new();
    let (mut start, mut tokens) = (0, 0);
    for (index, text) in texts.iter().enumerate() {
        tokens += text.len();
        if tokens >= BATCH_TOKENS || index + 1 == texts.len() {
            batches.push(&texts[start..=index]);
            (start, tokens) = (index + 1, 0);
        }
    }
    batches
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_or_damaged_file_is_named() {
        let folder = tempfile::tempdir().unwrap();
        let error = || Model::open(folder.path()).unwrap_err().to_string();
        assert!(error().ends_with("model.safetensors is missing"), "{}", error());

        fs::write(folder.path().join(WEIGHTS.name), "version https://git-lfs").unwrap();
        assert!(error().ends_with("model.safetensors is damaged: it is not a safetensors file"));

        let vocabulary = folder.path().join(VOCABULARY.name);
        assert!(matches!(open_tokenizer(&vocabulary), Err(Error::Missing(_))));
        fs::write(&vocabulary, "[PAD]\n").unwrap();
        assert!(matches!(open_tokenizer(&vocabulary), Err(Error::Damaged { .. })));
    }

    #[test]
    fn batches_are_bounded_and_keep_every_text_in_order() {
        let texts = [200, 55, 2, 256, 2, 3].map(|length| vec![0; length]);
        assert_eq!(batches(&texts), [&texts[..3], &texts[3..4], &texts[4..]]);
    }
}
