//! Reads text as people save it: UTF-8 or UTF-16, with a byte order mark or CRLF line endings.
//!
//! What comes out is UTF-8, by default with `\n` line endings. Malformed input is an error,
//! except in [`decode_lossy`].

use std::borrow::Cow;
use std::io::{self, BufRead, Read};

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8, UTF_16LE};

/// What some editors put at the start of a file. Decoding removes it.
pub const BYTE_ORDER_MARK: char = '\u{feff}';
/// How much a [`Reader`] decodes at a time.
const CHUNK: usize = 64 << 10;

/// Bytes that are not text in the encoding they start out in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("invalid {encoding}")]
pub struct Malformed {
    encoding: &'static str,
}

/// Decodes a whole file. UTF-16 is recognised by its byte order mark.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Malformed> {
    let text = decode_verbatim(bytes)?;
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").into() } else { text })
}

/// `bytes` as UTF-8 if they are text. If not, they are left for their parser to refuse.
pub fn as_utf8(bytes: Vec<u8>) -> Vec<u8> {
    decode(&bytes).map(|text| text.into_owned().into_bytes()).unwrap_or(bytes)
}

/// [`decode`], with the line endings left as they are.
pub fn decode_verbatim(bytes: &[u8]) -> Result<Cow<'_, str>, Malformed> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    encoding
        .decode_without_bom_handling_and_without_replacement(&bytes[mark..])
        .ok_or(Malformed { encoding: encoding.name() })
}

/// [`decode_verbatim`], with U+FFFD in place of malformed bytes. Also says whether there were any.
pub fn decode_lossy(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let (text, _, is_malformed) = UTF_8.decode(bytes);
    (text, is_malformed)
}

/// One undecoded line of UTF-8, without a byte order mark. Any line may start with one where files
/// were joined end to end.
pub fn without_mark(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line)
}

/// A file's encoding and byte order mark, for writing it back as it was saved.
#[derive(Debug, Clone, Copy)]
pub struct SavedAs {
    marked: Option<&'static Encoding>,
}

impl SavedAs {
    /// How the file with these bytes was saved.
    pub fn of(bytes: &[u8]) -> Self {
        Self { marked: Encoding::for_bom(bytes).map(|(encoding, _)| encoding) }
    }

    /// The bytes that such a file would have for `text`.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let Some(encoding) = self.marked else { return text.into() };
        let text = format!("{BYTE_ORDER_MARK}{text}");
        if encoding == UTF_8 {
            return text.into();
        }
        let unit = if encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
        text.encode_utf16().flat_map(unit).collect()
    }
}

/// [`decode`] for a stream.
///
/// It yields all the text before a malformed sequence, so that a caller counting lines can name
/// the bad one, and then fails with [`io::ErrorKind::InvalidData`].
pub struct Reader<R> {
    source: R,
    decoder: Decoder,
    decoded: io::Cursor<Vec<u8>>,
    /// A `\r` that ended the last chunk, kept back until the next shows whether `\n` follows.
    ends_in_cr: bool,
    end: Option<Result<(), Malformed>>,
}

impl<R: Read> Reader<R> {
    /// Wraps `source`, which needs no buffer of its own.
    pub fn new(source: R) -> Self {
        let decoder = UTF_8.new_decoder();
        Self { source, decoder, decoded: io::Cursor::default(), ends_in_cr: false, end: None }
    }

    fn refill(&mut self) -> io::Result<()> {
        let mut raw = vec![0; CHUNK];
        let read = self.source.read(&mut raw)?;
        // Two bytes of UTF-16 make at most three of UTF-8, so the output always fits.
        let mut text = String::with_capacity(2 * read + 32);
        if self.ends_in_cr {
            text.push('\r');
        }
        let (result, _) =
            self.decoder.decode_to_string_without_replacement(&raw[..read], &mut text, read == 0);
        self.end = match result {
            DecoderResult::InputEmpty => (read == 0).then_some(Ok(())),
            _ => Some(Err(Malformed { encoding: self.decoder.encoding().name() })),
        };
        self.ends_in_cr = self.end.is_none() && text.ends_with('\r');
        if self.ends_in_cr {
            text.pop();
        }
        if text.contains('\r') {
            text = text.replace("\r\n", "\n");
        }
        self.decoded = io::Cursor::new(text.into_bytes());
        Ok(())
    }
}

impl<R: Read> BufRead for Reader<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.decoded.fill_buf()?.is_empty() {
            match self.end {
                None => self.refill()?,
                Some(Ok(())) => break,
                Some(Err(error)) => return Err(io::Error::new(io::ErrorKind::InvalidData, error)),
            }
        }
        self.decoded.fill_buf()
    }

    fn consume(&mut self, amount: usize) {
        self.decoded.consume(amount);
    }
}

impl<R: Read> Read for Reader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?;
        self.decoded.read(buffer)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Hands out a few bytes at a time, so that every sequence gets split somewhere.
    struct Trickle<'a>(&'a [u8], u64);

    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            (&mut self.0).take(self.1).read(buffer)
        }
    }

    fn streamed(bytes: &[u8], step: u64) -> Option<String> {
        io::read_to_string(Reader::new(Trickle(bytes, step))).ok()
    }

    #[test]
    fn the_lines_before_a_bad_byte_are_delivered() {
        let mut lines = Reader::new(&b"one\r\ntwo\nth\xffree\n"[..]).lines();
        assert_eq!(lines.next().unwrap().unwrap(), "one");
        assert_eq!(lines.next().unwrap().unwrap(), "two");
        assert_eq!(lines.next().unwrap().unwrap_err().to_string(), "invalid UTF-8");
    }

    #[test]
    fn a_cut_sequence_is_malformed() {
        for cut in [&b"caf\xc3"[..], b"\xff\xfea", b"\xff\xfe\x00\xd8", b"\xef\xbb"] {
            assert!(decode(cut).is_err(), "{cut:?}");
            assert_eq!(streamed(cut, 1), None, "{cut:?}");
        }
    }

    #[test]
    fn a_chunk_that_grows_the_most_still_fits() {
        let text = "語".repeat(CHUNK);
        let bytes = [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes);
        assert_eq!(streamed(&bytes.collect::<Vec<_>>(), u64::MAX), Some(text));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..<_>::default() })]

        #[test]
        fn every_way_of_saving_reads_the_same(text in "[a é語🦀\n]{0,12}", step in 1..5_u64) {
            let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
            for saved in [
                text.clone().into_bytes(),
                marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
                marked.into_bytes(),
            ] {
                prop_assert_eq!(decode(&saved).unwrap(), text.as_str());
                prop_assert_eq!(&streamed(&saved, step).unwrap(), &text);
            }
        }

        #[test]
        fn streaming_agrees_on_any_bytes(
            bytes in prop::collection::vec(prop::sample::select(&b"a\r\n\xc3\xa9\xff\xfe"[..]), 0..8),
            step in 1..4_u64,
        ) {
            prop_assert_eq!(streamed(&bytes, step), decode(&bytes).ok().map(Cow::into_owned));
        }
    }
}
