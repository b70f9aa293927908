//! Finds the simple commands in a line of POSIX shell. It expands nothing and refuses nothing:
//! a line that a shell would reject is read as far as it goes.
//!
//! A shell runs the lines before a syntax error, so a guard has to see them. `brush-parser` returns
//! only the error, and needs more packages than `holo-verify` may have.

use std::mem;

/// Nesting recurses, so this bounds stack use.
pub const MAX_DEPTH: usize = 32;

/// A command line, taken apart.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Script {
    /// The words of each command, those in substitutions too. A here-document is a last word.
    pub commands: Vec<Vec<String>>,
    /// The files that are redirected to a command's input.
    pub inputs: Vec<String>,
    /// Whether a shell would do more than run those words: expand, redirect, pipe or detach.
    is_dynamic: bool,
    /// Whether some of it was nested too deeply to be read.
    pub is_too_deep: bool,
}

struct Reader<'a> {
    rest: &'a str,
    script: &'a mut Script,
    depth: usize,
}

/// The command being read, and the here-documents that will follow its line.
#[derive(Default)]
struct Line {
    words: Vec<String>,
    word: Option<String>,
    is_quoted: bool,
    role: Role,
    documents: Vec<Document>,
    inputs: Vec<String>,
}

/// What the word being read is for.
#[derive(Default)]
enum Role {
    #[default]
    Argument,
    Input,
    Output,
    Delimiter,
}

struct Document {
    delimiter: String,
    expands: bool,
    /// Its place in [`Script::commands`], once that command has ended.
    owner: Option<usize>,
}

impl Script {
    /// Takes `text` apart.
    pub fn read(text: &str) -> Self {
        let mut script = Self::default();
        Reader { rest: text, script: &mut script, depth: 0 }.commands(None);
        script
    }

    /// The arguments, if the whole line is one command that any shell would run as written.
    pub fn literal(&self) -> Option<&[String]> {
        match &self.commands[..] {
            [only] if !self.is_dynamic && !only[0].contains('=') => Some(only),
            _ => None,
        }
    }
}

impl Reader<'_> {
    fn commands(&mut self, until: Option<char>) {
        let mut line = Line::default();
        while let Some(c) = self.next().filter(|&c| Some(c) != until) {
            match c {
                ' ' | '\t' | '\r' => line.end_word(),
                '\n' => {
                    self.end_command(&mut line);
                    line.documents.drain(..).for_each(|document| self.document(&document));
                }
                '#' if line.word.is_none() => {
                    self.rest = self.rest.trim_start_matches(|c| c != '\n');
                }
                '&' if self.eat(">") => self.redirect(&mut line, '>'),
                ';' | '&' | '|' | '(' | ')' => {
                    self.script.is_dynamic = true;
                    self.end_command(&mut line);
                    if c == '(' {
                        self.nested(')');
                    }
                }
                '<' | '>' => self.redirect(&mut line, c),
                '\\' if self.eat("\n") => {}
                '\\' => line.quoted().extend(self.next()),
                '\'' => line.quoted().push_str(self.through('\'')),
                '"' => self.double_quoted(line.quoted(), Some('"')),
                '$' if self.eat("'") => self.escaped(line.quoted()),
                '$' | '`' => self.expansion(line.word.get_or_insert_default(), c),
                c => {
                    self.script.is_dynamic |=
                        "*?[{".contains(c) || (c == '~' && line.word.is_none());
                    line.word.get_or_insert_default().push(c);
                }
            }
        }
        self.end_command(&mut line);
    }

    fn redirect(&mut self, line: &mut Line, c: char) {
        line.word.take_if(|word| word.bytes().all(|byte| byte.is_ascii_digit()));
        line.end_word();
        // Joining the two outputs changes nothing that a permit speaks of.
        let is_join = |rest: &&str| rest.is_empty() || rest.starts_with(char::is_whitespace);
        if let Some(rest) = self.rest.strip_prefix("&1").filter(is_join) {
            self.rest = rest;
            return;
        }
        self.script.is_dynamic = true;
        if self.eat("(") {
            self.nested(')');
        } else if c == '<' && self.eat("<<") {
            line.role = Role::Argument;
        } else if c == '<' && (self.eat("<-") || self.eat("<")) {
            line.role = Role::Delimiter;
        } else {
            self.rest = self.rest.trim_start_matches(['>', '&', '|']);
            line.role = if c == '<' { Role::Input } else { Role::Output };
        }
    }

    fn double_quoted(&mut self, word: &mut String, until: Option<char>) {
        while let Some(c) = self.next().filter(|&c| Some(c) != until) {
            match c {
                '\\' if self.eat("\n") => {}
                '\\' if self.rest.starts_with(['$', '`', '"', '\\']) => word.extend(self.next()),
                '$' | '`' => self.expansion(word, c),
                c => word.push(c),
            }
        }
    }

    /// The rest of `$'…'`, of whose escapes only the line break matters here.
    fn escaped(&mut self, word: &mut String) {
        self.script.is_dynamic = true;
        while let Some(c) = self.next().filter(|&c| c != '\'') {
            match c {
                '\\' if self.eat("n") => word.push('\n'),
                '\\' => word.extend(self.next()),
                c => word.push(c),
            }
        }
    }

    fn expansion(&mut self, word: &mut String, c: char) {
        self.script.is_dynamic = true;
        if c == '`' {
            self.nested('`');
        } else if self.eat("(") {
            self.nested(')');
        } else {
            word.push(c);
        }
    }

    fn nested(&mut self, until: char) {
        if self.depth >= MAX_DEPTH {
            (self.script.is_too_deep, self.rest) = (true, "");
            return;
        }
        self.depth += 1;
        self.commands(Some(until));
        self.depth -= 1;
    }

    fn document(&mut self, document: &Document) {
        let mut body = String::new();
        while !self.rest.is_empty() {
            match self.through('\n') {
                line if line.trim() == document.delimiter => break,
                line => body.extend([line, "\n"]),
            }
        }
        if document.expands {
            let mut reader = Reader { rest: &body, script: self.script, depth: self.depth };
            reader.double_quoted(&mut String::new(), None);
        }
        if let Some(owner) = document.owner.and_then(|at| self.script.commands.get_mut(at)) {
            owner.push(body);
        }
    }

    fn end_command(&mut self, line: &mut Line) {
        line.end_word();
        line.role = Role::Argument;
        self.script.inputs.append(&mut line.inputs);
        if !line.words.is_empty() {
            for document in &mut line.documents {
                document.owner.get_or_insert(self.script.commands.len());
            }
            self.script.commands.push(mem::take(&mut line.words));
        }
    }

    fn next(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// All up to `end`, which is passed over.
    fn through(&mut self, end: char) -> &str {
        let (before, after) = self.rest.split_once(end).unwrap_or((self.rest, ""));
        self.rest = after;
        before
    }
}

impl Line {
    fn quoted(&mut self) -> &mut String {
        self.is_quoted = true;
        self.word.get_or_insert_default()
    }

    fn end_word(&mut self) {
        let Some(word) = self.word.take() else { return };
        let expands = !mem::take(&mut self.is_quoted);
        match mem::take(&mut self.role) {
            Role::Argument => self.words.push(word),
            Role::Input => self.inputs.push(word),
            Role::Output => {}
            Role::Delimiter => {
                self.documents.push(Document { delimiter: word, expands, owner: None });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_bare_command_is_literal() {
        let literal = |line| Script::read(line).literal().map(|words| words.join("|"));
        assert_eq!(
            literal("git  push 'a b' \"c\\\"\" d\\ e ''\n").unwrap(),
            "git|push|a b|c\"|d e|"
        );
        assert_eq!(literal("git push HEAD~1:main 2>&1 # now").unwrap(), "git|push|HEAD~1:main");
        for line in
            ["a; b", "a\nb", "a &", "a > f", "a $X", "a \"$X\"", "a `b`", "a *", "a ~", "X=1 a", ""]
        {
            assert_eq!(literal(line), None, "{line}");
        }
    }

    #[test]
    fn endless_nesting_is_reported_and_not_fatal() {
        for opening in ["(", "$(", "\"$(", "cat <<E\n$("] {
            assert!(Script::read(&opening.repeat(2_000)).is_too_deep, "{opening}");
        }
    }
}
