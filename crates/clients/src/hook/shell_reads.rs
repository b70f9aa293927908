//! Finds the files that a shell command prints, as `cat` and `sed -n` do. It runs and expands nothing.

use std::path::{Path, PathBuf};

use holo_permits::shell::Script;

/// A search such as `grep` is not among them: a line or two of a file is not reading it.
const PRINTERS: [&str; 15] = [
    "awk",
    "bat",
    "batcat",
    "cat",
    "gc",
    "get-content",
    "head",
    "jq",
    "less",
    "more",
    "nl",
    "sed",
    "tac",
    "tail",
    "type",
];
/// Words that may stand before a program.
const PREFIXES: [&str; 9] = ["command", "do", "else", "env", "if", "sudo", "then", "time", "{"];
const SHELLS: [&str; 5] = ["sh", "bash", "zsh", "pwsh", "powershell"];
/// Each shell inside another recurses, so this bounds stack use.
const MAX_NESTED_SHELLS: usize = 4;

/// The existing files that `line` prints when it starts in `dir`.
pub(super) fn files(line: &str, dir: &Path) -> Vec<PathBuf> {
    // There a backslash separates folders, and escapes nothing.
    let line = if cfg!(windows) { line.replace('\\', "/") } else { line.to_owned() };
    let mut files = Vec::new();
    collect(&line, dir.to_owned(), 0, &mut files);
    files
}

fn collect(line: &str, mut dir: PathBuf, depth: usize, files: &mut Vec<PathBuf>) {
    let script = Script::read(line);
    for words in &script.commands {
        let is_prefix = |word: &&String| PREFIXES.contains(&word.as_str()) || word.contains('=');
        let [program, args @ ..] = &words[words.iter().take_while(is_prefix).count()..] else {
            continue;
        };
        let program = program.rsplit('/').next().unwrap_or_default().to_lowercase();
        let mut operands = args.iter().filter(|arg| !arg.starts_with('-'));
        match program.trim_end_matches(".exe") {
            // Claude Code reports the directory that the command ended in, so it may be there already.
            "cd" | "pushd" => {
                let target = operands.next().map(|target| dir.join(target));
                dir = target.filter(|target| target.is_dir()).unwrap_or(dir);
            }
            "sed" if args.iter().any(|arg| edits_in_place(arg)) => {}
            shell if SHELLS.contains(&shell) && depth < MAX_NESTED_SHELLS => {
                if let Some(inner) = operands.next() {
                    collect(inner, dir.clone(), depth + 1, files);
                }
            }
            printer if PRINTERS.contains(&printer) => {
                // Scripts and counts are operands too, and name no file.
                for file in operands.chain(&script.inputs).map(|name| dir.join(name)) {
                    if file.is_file() && !files.contains(&file) {
                        files.push(file);
                    }
                }
            }
            _ => {}
        }
    }
}

fn edits_in_place(arg: &str) -> bool {
    match arg.strip_prefix("--") {
        Some(long) => long.starts_with("in-place"),
        None => arg.starts_with('-') && arg.contains('i'),
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn what_is_printed_is_found_and_nothing_else() {
        let dir = tempfile::tempdir().unwrap();
        fs::create_dir(dir.path().join("src")).unwrap();
        for name in ["a", "b c", "src/d"] {
            fs::write(dir.path().join(name), "").unwrap();
        }
        for (line, expected) in [
            ("cat a 'b c' missing src", &["a", "b c"][..]),
            ("sed -n '1,20p' a", &["a"]),
            ("nl -ba src/d | sed -n 5,9p", &["src/d"]),
            ("LC_ALL=C /usr/bin/head -n 5 a 2>&1; tail -3 a", &["a"]),
            ("cd src && cat d", &["src/d"]),
            ("cd gone; cat < a", &["a"]),
            ("bash -lc 'cat a'", &["a"]),
            ("Get-Content -Path a", &["a"]),
            ("sed -Ei s/x/y/ a", &[]),
            ("cat > a <<EOF\ntext\nEOF", &[]),
            ("echo cat a; rm a; grep x a; git commit -m 'cat a'", &[]),
        ] {
            let expected: Vec<_> = expected.iter().map(|name| dir.path().join(name)).collect();
            assert_eq!(files(line, dir.path()), expected, "{line}");
        }
    }
}
