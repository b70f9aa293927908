//! Tells a secret from what else stands after its name: a placeholder, code that fetches it, the
//! place where it is kept, or a word about it.

/// Words that stand where a reader is to put their own value.
const STAND_INS: &str = "\
    changeme dummy example here insert placeholder redacted replace sample your";
/// What placeholders and defaults are made of, besides those: `db_password`, `mysecret`.
const STOCK_WORDS: &str = "\
    a admin and any api app bad bar change confirm current database db default dev fake foo \
    guest hashed in invalid it key local me mock my mysql new none not null old or other \
    pass passphrase passwd password please postgres pw pwd random root same secret secure \
    set short some string strong test testing the this to token user valid value with wrong";
/// How secrets are hashed, encoded or kept: `The password is Argon2id hashed`.
const METHODS: &str = "\
    1password aes aes128 aes256 argon2 argon2d argon2i argon2id base32 base64 base64url \
    bcrypt blake2b blake3 cbc chacha20 ed25519 gcm hmac hs256 md5 oauth2 pbkdf2 poly1305 \
    rs256 scram scrypt sha sha1 sha256 sha512 bitwarden keepass keychain lastpass utf utf8 \
    uuid uuid4";
/// Words about a password that their endings do not give away.
const QUALITIES: &str = "\
    anything bit bits boolean byte bytes case char character characters chars cleartext \
    complete digit digits elsewhere everywhere forgotten hardcoded important insecure length \
    long lowercase mandatory maximum minimum only overwritten plaintext private readonly \
    rotate separate somewhere sufficient unknown uppercase varchar whatever";
/// The endings of participles and adjectives: `required`, `optional`.
const SUFFIXES: &str = "\
    al ance ary ble ct ed ence ent ful ic ing ion ity ive less ory ous";
/// What code reads its settings from.
const ROOTS: &str = "\
    args argv body c cfg conf config context ctx data env form input local module opts options os \
    params process props req request s self settings this user var vars";
/// The files that secrets are kept in.
const FILE_ENDINGS: &str = "\
    cfg conf env gpg html ini js json kdbx key md pem properties py toml ts txt yaml yml";
const SECRET_WORDS: [&str; 7] = ["auth", "cred", "key", "pass", "pw", "secret", "token"];

/// How surely a name says that its value is secret.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Strength {
    /// Any value is one, even a plain word.
    Password,
    /// A plain word is one only in a setting.
    Secret,
    /// It has to be more than words.
    Token,
    /// It has to look random.
    Key,
}

/// Where a value stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// In a setting or a command, where a word means itself.
    Literal,
    /// In a string.
    Quoted,
    /// In source or YAML, where a word may be a variable or a type.
    Code,
    /// After "is".
    Prose,
    /// Merely next to the name.
    Mention,
}

#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    pub(super) text: &'a str,
    pub(super) form: Form,
    /// All that follows it.
    pub(super) after: &'a str,
}

/// No secret is longer, and this bounds the work for each name in a text.
const MAX_BYTES: usize = 512;

impl<'a> Value<'a> {
    /// The value that `rest` starts with.
    pub(super) fn at(rest: &'a str, form: Form) -> Self {
        let rest = &rest[..rest.floor_char_boundary(MAX_BYTES)];
        let quoted = |quote| rest.strip_prefix(quote)?.split_once(quote);
        if let Some((text, after)) = quoted('"').or_else(|| quoted('\'')) {
            let form = if matches!(form, Form::Code | Form::Prose) { Form::Quoted } else { form };
            return Self { text, form, after };
        }
        let rest = rest.trim_start_matches(['"', '\'', '`']);
        let is_end = |c: char| {
            c.is_whitespace() || "\"'`".contains(c) || (form != Form::Literal && ",;".contains(c))
        };
        let word = rest.split(is_end).next().unwrap_or(rest);
        let word =
            ["</", "\\n"].iter().filter_map(|end| word.split(end).next()).min().unwrap_or(word);
        let mut separators = word.match_indices([';', '&']).map(|(at, _)| word.split_at(at));
        let word = separators.find(|(_, next)| next.contains('=')).map_or(word, |(own, _)| own);
        let text = if word.ends_with("...") {
            word
        } else {
            word.trim_end_matches(['.', ',', ';', ':', '*', '\\'])
        };
        let text = if text.contains(['(', '[', '{']) {
            text
        } else {
            text.trim_end_matches([')', ']', '}'])
        };
        Self { text, form, after: &rest[text.len()..] }
    }

    pub(super) fn is_secret(self, strength: Strength) -> bool {
        let Self { text, form, .. } = self;
        let least = match strength {
            Strength::Password if form != Form::Mention => 6,
            Strength::Password | Strength::Secret => 8,
            Strength::Token => 12,
            Strength::Key => 24,
        };
        if text.len() < least || is_placeholder(text) || self.is_code() || is_location(text) {
            return false;
        }
        if text.contains(char::is_whitespace) {
            return strength == Strength::Password && is_passphrase(text);
        }
        let takes_any = match strength {
            Strength::Password => form != Form::Mention,
            Strength::Secret => form == Form::Literal,
            Strength::Token | Strength::Key => false,
        };
        if has_random_run(text, least.max(16)) {
            true
        } else if takes_any {
            self.is_password()
        } else {
            strength != Strength::Key && is_mixed(text) && !is_phrase(text) && !is_description(text)
        }
    }

    fn is_password(self) -> bool {
        let Self { text, form, .. } = self;
        let has_symbol = text.trim_end_matches(['!', '?']).contains(|c| "!#$%&*+=?@^~".contains(c));
        if !text.contains(char::is_alphanumeric) || is_description(text) && form != Form::Literal {
            false
        } else if form == Form::Literal || text.contains(|c: char| c.is_ascii_digit()) || has_symbol
        {
            true
        } else if form == Form::Quoted {
            let is_name = text.starts_with(char::is_lowercase) && parts(text).count() > 1;
            text.is_ascii() && !(is_name && mentions_secret(text))
        } else {
            self.is_lone_word()
        }
    }

    /// Whether letters that stand bare are more likely a password than a variable or a remark.
    fn is_lone_word(self) -> bool {
        let Self { text, form, after } = self;
        let next = after.trim_start_matches([' ', '\t', '`', '*']).chars().next();
        let ends = if form == Form::Prose { "\r\n.,;)" } else { "\r\n#" };
        let is_last = next.is_none_or(|c| ends.contains(c));
        let is_long = form == Form::Prose && text.len() >= 16;
        let parts = parts(text).count();
        let is_one_or_many = if text.contains(char::is_uppercase) {
            parts >= 3 && text.starts_with(char::is_uppercase) || parts == 1 && form == Form::Prose
        } else {
            parts == 1 || parts >= 4 || text.matches('.').count() >= 2
        };
        text.len() >= 8
            && text.bytes().all(|byte| byte.is_ascii_alphabetic() || b"-.".contains(&byte))
            && (is_last || is_long)
            && is_one_or_many
            && (form == Form::Prose || !mentions_secret(text))
    }

    /// Whether it is an expression: `os.environ["X"]`, `settings.db.password`, `DB_PASSWORD`.
    fn is_code(self) -> bool {
        let text = self.text.trim_start_matches(['&', '@', '!', '*', '(', '[', ']']);
        let is_name_part = |c: char| c.is_ascii_alphanumeric() || "_.:?!".contains(c);
        let (path, rest) = text.split_at(text.find(|c| !is_name_part(c)).unwrap_or(text.len()));
        if !path.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
            return false;
        }
        if rest.starts_with(['(', '[', '<', '{']) || rest.starts_with("->") {
            // In `Xk9(mP2)qL` the brackets are only characters.
            let closed = rest.rsplit_once([')', ']', '>', '}']).map(|(_, tail)| tail);
            let is_open = rest.len() == 1 || self.after.contains([')', ']', '}']);
            return self.form != Form::Quoted
                && (rest.starts_with("->")
                    || closed.map_or(is_open, |tail| !tail.starts_with(char::is_alphanumeric)));
        }
        let (first, is_path) = match path.split_once(['.', ':']) {
            Some((first, _)) => {
                (first.trim_end_matches('?'), path.contains('.') || path.contains("::"))
            }
            None => (path, false),
        };
        let is_known_path = is_among(first, ROOTS)
            || (mentions_secret(path)
                && (first.starts_with(char::is_lowercase) || !is_mixed(path)));
        let is_constant = path.contains('_') && !path.contains(char::is_lowercase);
        let is_variable = self.form == Form::Code && is_numbered_variable(path);
        rest.is_empty()
            && !path.split('.').any(|part| part.starts_with(char::is_numeric))
            && !has_random_run(path, 16)
            && (is_constant || is_variable || (is_path && is_known_path))
    }
}

/// Whether `value` only shows where a secret would go.
pub(super) fn is_placeholder(value: &str) -> bool {
    let is_enclosed =
        |(open, close)| value.starts_with(open) && (value.ends_with(close) || !is_mixed(value));
    let is_variable = value.strip_prefix('$').is_some_and(|name| {
        !name.starts_with(char::is_lowercase) || !is_mixed(name) || mentions_secret(name)
    });
    let is_template = ["${", "$(", "{{", "#{", "%s", "%(", "...", "…", "***", "xxxx", "XXXX"];
    let words = || value.split(['-', '_', ' ', '.']);
    // Digits make it somebody's choice: `your_password` is a blank, `your_Pa55word` is not.
    let is_prose = words().all(|word| word.bytes().all(|byte| byte.is_ascii_alphabetic()));
    is_variable
        || [('<', '>'), ('{', '}'), ('[', ']'), ('%', '%')].into_iter().any(is_enclosed)
        || (is_template.iter().any(|mark| value.contains(mark)) && !has_random_run(value, 20))
        || is_filler(value)
        || words().next_back().is_some_and(|last| last.len() >= 8 && is_filler(last))
        || (is_prose && parts(value).any(|word| is_among(word, STAND_INS)))
        || (is_prose && words().all(is_stock))
}

/// Whether `run` only fills the place of a secret: `xxxx`, `0000`, `YOURTOKENHERE`, `…EXAMPLE`.
pub(super) fn is_filler(run: &str) -> bool {
    let is_request = run.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("your"))
        && run.bytes().all(|byte| byte.is_ascii_alphabetic());
    run.chars().all(|c| matches!(c, '*' | 'x' | 'X' | '.' | '0' | '…' | '•'))
        || is_request
        || run.ends_with("EXAMPLE")
        || run.ends_with("EXAMPLEKEY")
}

/// Whether `text` has `least` letters and digits in a row that no person would choose.
pub(super) fn has_random_run(text: &str, least: usize) -> bool {
    let is_random = |run: &str| {
        let class = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_lowercase());
        let changes = run.as_bytes().windows(2).filter(|pair| class(&pair[0]) != class(&pair[1]));
        let (changes, is_hex) = (changes.count(), run.bytes().all(|byte| byte.is_ascii_hexdigit()));
        let syllables = run.split(|c: char| !c.is_ascii_lowercase()).filter(|part| part.len() > 2);
        let is_camel_case = run.contains(char::is_uppercase)
            && syllables.map(str::len).sum::<usize>() * 2 > run.len();
        let is_restless = changes * 5 >= run.len() * 2;
        !is_camel_case && (is_restless || (is_mixed(run) && (is_hex || changes * 4 >= run.len())))
    };
    let mut runs = text.split(|c: char| !c.is_ascii_alphanumeric());
    runs.any(|run| run.len() >= least && is_random(run) && !is_filler(run) && !is_worded(run))
}

/// Whether `run` spells a secret's name, as a long variable does and chance does not.
fn is_worded(run: &str) -> bool {
    let lower = run.to_ascii_lowercase();
    ["password", "secret", "token"].iter().any(|word| lower.contains(word))
}

/// Whether `word` is stock words run together.
fn is_stock(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    let mut is_start = vec![false; word.len() + 1];
    is_start[0] = true;
    for at in 0..word.len() {
        for stock in STOCK_WORDS.split(' ').chain(STAND_INS.split(' ')) {
            if is_start[at] && word[at..].starts_with(stock) {
                is_start[at + stock.len()] = true;
            }
        }
    }
    is_start[word.len()]
}

/// `/run/secrets/db`, `vault:prod/db`, `secrets.yaml`, `https://…`.
fn is_location(value: &str) -> bool {
    let is_path = value.starts_with(['/', '.', '~']) && value.contains(['/', '.'])
        || value.contains(":\\")
        || (value.contains('/') && is_phrase(value));
    let is_file = value.rsplit_once('.').is_some_and(|(_, ending)| is_among(ending, FILE_ENDINGS));
    value.contains("://")
        || value.starts_with("arn:")
        || ((is_path || is_file) && !has_random_run(value, 12))
}

/// `base64-encoded`, `12-character`, `required`.
fn is_description(value: &str) -> bool {
    let is_quality = |word: &str| {
        let has_suffix = SUFFIXES.split(' ').any(|suffix| word.ends_with(suffix));
        let is_word = word.len() <= 15 && word.bytes().all(|byte| byte.is_ascii_alphabetic());
        (is_word && has_suffix) || is_among(word, QUALITIES) || is_among(word, METHODS)
    };
    let is_small_number =
        |word: &str| word.len() <= 3 && word.bytes().all(|byte| byte.is_ascii_digit());
    let words = || value.split(['-', '_', '/', '+', '–']);
    words().all(|word| is_quality(word) || is_small_number(word))
        || (!is_mixed(value) && words().count() <= 3 && words().next_back().is_some_and(is_quality))
}

/// A name made of words, such as `stripe-key-v2` or `Desktop/Title/H1`.
fn is_phrase(value: &str) -> bool {
    let is_word =
        |piece: &str| piece.len() > 3 && piece.bytes().all(|byte| byte.is_ascii_lowercase());
    let pieces = || value.split(['-', '_', '/', ':', '.']);
    let titles = pieces().filter(|piece| piece.get(1..).is_some_and(is_word));
    if !pieces().all(|piece| piece.chars().all(char::is_alphanumeric)) {
        false
    } else if value.contains(char::is_uppercase) {
        titles.count() > 1 && value.contains('/')
    } else {
        pieces().any(is_word)
    }
}

/// A few plain words that do not read as a label or a message.
fn is_passphrase(value: &str) -> bool {
    let is_plain = |word: &str| {
        word.len() > 3
            && word.bytes().all(|byte| byte.is_ascii_lowercase())
            && !mentions_secret(word)
    };
    value.split(' ').count() >= 4 && value.split(' ').all(is_plain)
}

/// `password2`, `sha256_token`, `OAuth2Token`.
fn is_numbered_variable(name: &str) -> bool {
    let stem = name.strip_suffix(char::is_numeric).filter(|_| name.starts_with(char::is_lowercase));
    let mut after_numbers = stem.unwrap_or(name).split(char::is_numeric).skip(1);
    let starts_word =
        |rest: &str| rest.is_empty() || rest.starts_with(|c: char| c == '_' || c.is_uppercase());
    mentions_secret(name)
        && !stem.unwrap_or(name).ends_with(char::is_numeric)
        && after_numbers.all(starts_word)
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// The words of `camelCase`, `snake_case` and the like.
fn parts(name: &str) -> impl Iterator<Item = &str> {
    let humps = |word| {
        str::as_bytes(word).chunk_by(|a, b| !(a.is_ascii_lowercase() && b.is_ascii_uppercase()))
    };
    name.split(['-', '_', ' ', '.']).flat_map(humps).filter_map(|part| str::from_utf8(part).ok())
}

fn mentions_secret(text: &str) -> bool {
    let lower = text.to_ascii_lowercase();
    SECRET_WORDS.iter().any(|word| lower.contains(word))
}

fn is_mixed(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit()) && text.contains(char::is_alphabetic)
}

fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|other| word.eq_ignore_ascii_case(other))
}
