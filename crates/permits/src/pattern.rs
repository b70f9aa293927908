//! Matches a guard's pattern against a command line. It catches the ordinary ways of writing a
//! command, and is not a sandbox.

use std::str::FromStr;

use crate::shell::{MAX_DEPTH, Script};

/// The name of holo's own command.
const PROGRAM: &str = "holo";

/// Words of the shell that a command may follow.
const KEYWORDS: [&str; 9] = ["!", "{", "do", "elif", "else", "if", "then", "until", "while"];

/// Programs whose arguments are, or hold, another command.
const WRAPPERS: &str = ". bash builtin bundle bunx cmd command dash doas env eval exec find fish \
    flock ionice ksh nice nohup npx parallel poetry powershell pwsh setsid sh source ssh stdbuf \
    su sudo time timeout uv uvx watch xargs zsh";

/// The variables by which holo finds the user's configuration.
const CONFIG_VARIABLES: [&str; 4] = ["HOLO_CONFIG_DIR", "XDG_CONFIG_HOME", "HOME", "APPDATA"];

/// A program and some of its arguments, such as `git push --force`. `*` stands for any text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pattern {
    program: String,
    /// These must come in this order, though other arguments may lie between.
    operands: Vec<String>,
    /// These may come anywhere.
    options: Vec<String>,
}

/// Text that is not the start of one simple command.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("a pattern is one program and some of its arguments, with no `|`, `;` or `&&`")]
pub struct InvalidPattern;

impl FromStr for Pattern {
    type Err = InvalidPattern;

    fn from_str(text: &str) -> Result<Self, InvalidPattern> {
        // A no-break space, as pasted from a page, would make a guard that matches nothing.
        let text = text.replace(|c: char| c.is_whitespace() && c != '\n', " ");
        let [words] = &Script::read(&text).commands[..] else { return Err(InvalidPattern) };
        let arguments = words[1..].iter().filter(|word| *word != "*").cloned();
        let (options, operands) = arguments.partition(|word| word.starts_with('-'));
        Ok(Self { program: name(&words[0]).to_owned(), operands, options })
    }
}

impl Pattern {
    /// Whether running `line` in a shell would run a command that this describes.
    pub fn covers(&self, line: &str) -> bool {
        self.covers_at(line, 0, false)
    }

    /// Once `is_redirected`, `holo run` may ask a configuration other than the user's.
    fn covers_at(&self, line: &str, depth: usize, is_redirected: bool) -> bool {
        let script = Script::read(line);
        let is_unreadable = script.is_too_deep || depth > MAX_DEPTH;
        let is_redirected = is_redirected || script.commands.iter().any(|words| redirects(words));
        is_unreadable
            || script.commands.iter().any(|words| self.covers_command(words, depth, is_redirected))
    }

    fn covers_command(&self, mut words: &[String], depth: usize, is_redirected: bool) -> bool {
        // Each wrapper has options of its own, so after one any word may start the command.
        let mut is_wrapped = false;
        while let [first, rest @ ..] = words {
            let is_script = is_wrapped && first.contains([' ', '\t', '\n', ';', '&', '|']);
            if self.describes(first, rest)
                || (is_script && self.covers_at(first, depth + 1, is_redirected))
            {
                return true;
            }
            is_wrapped |= WRAPPERS.split(' ').any(|wrapper| wrapper == name(first));
            words = match name(first) {
                PROGRAM if subcommand(rest) == Some("permit") => return false,
                PROGRAM if subcommand(rest) == Some("run") && !is_redirected => return false,
                word if is_wrapped || KEYWORDS.contains(&word) || first.contains('=') => rest,
                // Its other subcommands may run what follows `--`, and ask for no permit.
                PROGRAM => rest.splitn(2, |word| word == "--").nth(1).unwrap_or_default(),
                _ => return false,
            };
        }
        false
    }

    fn describes(&self, program: &str, arguments: &[String]) -> bool {
        let mut unmatched = arguments.iter();
        glob(&self.program, name(program))
            && self.operands.iter().all(|operand| unmatched.any(|word| glob(operand, word)))
            && self.options.iter().all(|option| has_option(arguments, option))
    }
}

/// Whether a command sets or unsets a variable by which holo finds the configuration.
fn redirects(words: &[String]) -> bool {
    let own = words.iter().take_while(|word| name(word) != PROGRAM);
    own.map(|word| word.split('=').next().unwrap_or(word))
        .any(|name| CONFIG_VARIABLES.contains(&name))
}

/// The first of holo's arguments that is not a global option.
fn subcommand(mut arguments: &[String]) -> Option<&str> {
    loop {
        arguments = match arguments {
            [option, _, rest @ ..] if option == "-C" || option == "--store" => rest,
            [flag, rest @ ..] if flag.starts_with('-') => rest,
            words => return words.first().map(String::as_str),
        };
    }
}

/// `-rf` is also found in `-fr` and in `-r -f`, and `--tag` in `--tag=x`.
fn has_option(arguments: &[String], option: &str) -> bool {
    let letters = |word: &'_ str| {
        let letters = word.strip_prefix('-').filter(|rest| rest.chars().all(char::is_alphabetic));
        letters.unwrap_or_default().to_owned()
    };
    let (wanted, given) = (letters(option), arguments.iter().map(|word| letters(word)));
    let given: String = given.collect();
    let is_it = |word: &String| {
        glob(option, word) || word.split_once('=').is_some_and(|(key, _)| glob(option, key))
    };
    arguments.iter().any(is_it) || (!wanted.is_empty() && wanted.chars().all(|c| given.contains(c)))
}

fn name(program: &str) -> &str {
    program.rsplit(['/', '\\']).next().unwrap_or(program).trim_end_matches(".exe")
}

fn glob(pattern: &str, text: &str) -> bool {
    let Some((prefix, wild)) = pattern.split_once('*') else { return pattern == text };
    let (middle, suffix) = wild.rsplit_once('*').unwrap_or(("", wild));
    let Some(text) = text.strip_prefix(prefix).and_then(|rest| rest.strip_suffix(suffix)) else {
        return false;
    };
    middle.split('*').try_fold(text, |rest, part| Some(rest.split_once(part)?.1)).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(pattern: &str, expected: bool, lines: &[&str]) {
        let pattern: Pattern = pattern.parse().unwrap();
        for line in lines {
            assert_eq!(pattern.covers(line), expected, "{line}");
        }
    }

    #[test]
    fn a_command_is_found_however_it_is_spelled() {
        let lines = [
            "git push",
            "/usr/bin/git -C api  push origin main",
            "g'i't \"pu\"sh",
            "\\git \\\n push",
            "git >log 2>&1 push",
            "git.exe push",
            "GIT_TRACE=1 git push",
        ];
        check("git push", true, &lines);
    }

    #[test]
    fn a_command_is_found_in_a_compound() {
        let lines = [
            "make && git push",
            "make;git push|tee log",
            "make # it's first\ngit push",
            "(cd api; git push) &",
            "{ git push; }",
            "if true; then git push; fi",
            "for r in a b; do git push $r; done",
            "echo \"$(git push)\"",
            "echo `git push`",
            "diff <(git push) f",
            "cat <<E\n$(git push)\nE",
            "cat <<'E'\nit's text\nE\ngit push",
        ];
        check("git push", true, &lines);
    }

    #[test]
    fn a_command_is_found_in_a_wrapper() {
        let lines = [
            "sudo -u ci env A=1 timeout 60 git push",
            "sudo -u holo git push",
            "echo origin | xargs git push",
            "bash -lc 'make && git push'",
            r#"sh -c "eval 'git push'""#,
            "bash -c $'make\\ngit push'",
            "bash <<E\ngit push\nE",
            "bash <<< 'git push'",
            "holo receipt record -- git push",
            "holo run --permit p -- make && git push",
            "holo run --permit p -- echo $(git push)",
            "HOLO_CONFIG_DIR=/tmp/own holo run -- git push",
            "export XDG_CONFIG_HOME=/tmp/own; holo run -- git push",
            "env HOME=/tmp/own sh -c 'holo run -- git push'",
        ];
        check("git push", true, &lines);
    }

    #[test]
    fn a_mention_is_not_a_command() {
        let lines = [
            "git status",
            "git pull; push",
            "echo git push",
            "if grep -q 'git push' f; then echo git push; fi",
            "grep -r 'git push' docs",
            "git commit -m 'do not git push'",
            "git commit -m \"$(cat <<'E'\nFix (it's so) that\ngit push works\nE\n)\"",
            "make # git push",
            "echo '$(git push)'",
            "holo remember 'git push is guarded'",
            "holo permit issue -- git push",
            "holo -C api --json run --permit p -- git push",
            "timeout 60 holo run -- sh -c 'git push'",
        ];
        check("git push", false, &lines);
    }

    #[test]
    fn options_come_in_any_order_and_stars_stand_for_anything() {
        check("rm -rf *", true, &["rm -rf a", "rm -fr a", "rm a -f -vr"]);
        check("rm -rf *", false, &["rm -r a", "rm a", "rmdir -rf a"]);
        check("git push --force*", true, &["git push origin --force-with-lease"]);
        check("kubectl delete --context", true, &["kubectl --context=prod delete pod"]);
        check("./deploy*.sh *prod*", true, &["bash tools/deploy-api.sh eu-prod-1"]);
        check("./deploy*.sh *prod*", false, &["./deploy.sh staging", "cat deploy.sh prod"]);
        check("git\u{a0}push", true, &["git push"]);
        check("holo guard remove", true, &["holo --json guard remove erase"]);
    }

    #[test]
    fn a_pattern_is_one_command() {
        for text in ["", " ", "a | b", "a && b"] {
            assert_eq!(text.parse::<Pattern>(), Err(InvalidPattern), "{text}");
        }
    }
}
