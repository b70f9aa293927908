//! Decodes the escapes in string literals, for languages whose formatters rewrite them.

/// Which language's escapes to decode.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Escapes {
    PythonText,
    PythonBytes,
    Script,
}

/// Marks an escape that is not decoded. It is never valid UTF-8, so it cannot match other text.
const OPAQUE: u8 = 0xff;

impl Escapes {
    /// Appends what `literal`, the text between the quotes, stands for.
    pub(super) fn decode(self, mut literal: &str, content: &mut Vec<u8>) {
        while let Some((before, escape)) = literal.split_once('\\') {
            content.extend(before.bytes());
            literal = escape.get(self.escape(escape, content)..).unwrap_or_default();
        }
        content.extend(literal.bytes());
    }

    /// Appends one escape, given the text after its backslash, and says how much of that it took.
    fn escape(self, rest: &str, content: &mut Vec<u8>) -> usize {
        if let Some((code, length)) = self.code(rest) {
            match char::from_u32(code) {
                Some(c) => content.extend(c.encode_utf8(&mut [0; 4]).bytes()),
                None => content.extend([OPAQUE, b'u'].into_iter().chain(code.to_be_bytes())),
            }
            return length;
        }
        match (named(rest), self) {
            (Some(name), Self::PythonText) => {
                content.push(OPAQUE);
                content.extend(name.to_ascii_uppercase().bytes());
                name.len()
            }
            _ if rest.starts_with('\n') => 1,
            (_, Self::Script) => 0,
            _ => {
                content.push(b'\\');
                0
            }
        }
    }

    fn code(self, rest: &str) -> Option<(u32, usize)> {
        let hex = |start, end| u32::from_str_radix(rest.get(start..end)?, 16).ok();
        Some(match (rest.bytes().next()?, self) {
            (quoted @ (b'\\' | b'\'' | b'"'), _) => (quoted.into(), 1),
            (b'a', Self::PythonText | Self::PythonBytes) => (0x07, 1),
            (b'b', _) => (0x08, 1),
            (b't', _) => (0x09, 1),
            (b'n', _) => (0x0a, 1),
            (b'v', _) => (0x0b, 1),
            (b'f', _) => (0x0c, 1),
            (b'r', _) => (0x0d, 1),
            (b'x', _) => (hex(1, 3)?, 3),
            (b'u', Self::Script) if rest.starts_with("u{") => {
                let end = rest.bytes().take(16).position(|byte| byte == b'}')?;
                (hex(2, end)?, end + 1)
            }
            (b'u', Self::PythonText | Self::Script) => (hex(1, 5)?, 5),
            (b'U', Self::PythonText) => (hex(1, 9)?, 9),
            (first @ b'0'..=b'7', _) => {
                let most = if self == Self::Script && first > b'3' { 2 } else { 3 };
                let end = rest.bytes().take(most).take_while(|b| matches!(b, b'0'..=b'7')).count();
                (u32::from_str_radix(&rest[..end], 8).ok()?, end)
            }
            _ => return None,
        })
    }
}

/// The `N{DEGREE SIGN}` that `rest` starts with. No character's name is 128 bytes long.
fn named(rest: &str) -> Option<&str> {
    let end = rest.strip_prefix("N{")?.bytes().take(128).position(|byte| byte == b'}')?;
    rest.get(..end + 3)
}
