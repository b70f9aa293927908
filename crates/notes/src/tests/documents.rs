use super::Repo;
use crate::{Error, Resolver, fix};

#[test]
fn instruction_files_are_found_with_what_they_include() {
    let repo = Repo::new();
    let read = [
        ".cursorrules",
        "CLAUDE.local.md",
        "CLAUDE.md",
        ".claude/skills/ship/SKILL.md",
        ".cursor/rules/a.mdc",
        ".github/copilot-instructions.md",
        "docs/style.md",
        "packages/web/AGENTS.md",
    ];
    for path in read.iter().chain(&["README.md", "tests/fixtures/CLAUDE.md", "dist/AGENTS.md"]) {
        repo.write(path, "Follow @docs/style.md, @../CLAUDE.md and @missing.md.");
    }
    repo.change(&[".gitignore: .env => CLAUDE.local.md"]);
    #[cfg(unix)]
    std::os::unix::fs::symlink("CLAUDE.md", repo.0.path().join("AGENTS.md")).unwrap();
    assert_eq!(repo.check(None).files.iter().map(ToString::to_string).collect::<Vec<_>>(), read);
}

#[test]
fn a_fix_keeps_every_other_byte() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let encodings: [fn(&str) -> Vec<u8>; 2] = [|text| text.into(), utf16];
    let note =
        |port, path| format!("\u{feff}# Café\r\n\r\nPort {port},  see `{path}` and cli.py\r\n\t");
    for encode in encodings {
        let repo = Repo::new();
        repo.write("CLAUDE.md", encode(&note(8080, "src/net.ts")));
        repo.commit();
        repo.change(&["config.toml: 8080 => 80", "git mv src lib", "git rm -q cli.py"]);
        let mut report = repo.check(None);
        assert_eq!((report.findings[0].line, report.findings[0].column), (3, 6));
        assert_eq!(fix(&repo.workspace(), &mut report).unwrap().len(), 2);
        assert_eq!(repo.read("CLAUDE.md"), encode(&note(80, "lib/net.ts")));
        assert_eq!((report.findings.len(), repo.check(None).findings.len()), (1, 1));
    }
}

#[test]
fn a_file_that_a_fix_would_damage_is_left_alone() {
    let repo = Repo::new();
    repo.git("mv src lib");
    repo.write("CLAUDE.md", b"Caf\xe9: see src/net.ts");
    let mut report = repo.check(None);
    assert_eq!(fix(&repo.workspace(), &mut report).unwrap(), []);
    assert_eq!((report.findings.len(), report.warnings.len()), (1, 1));

    repo.write("CLAUDE.md", "See src/net.ts");
    let mut report = repo.check(None);
    repo.write("CLAUDE.md", "Now see src/net.ts");
    assert!(matches!(fix(&repo.workspace(), &mut report), Err(Error::Edited(_))));
    assert_eq!(repo.read("CLAUDE.md"), b"Now see src/net.ts");
}

#[test]
fn what_is_no_document_is_refused() {
    let repo = Repo::new();
    repo.write("a.png", b"\x89PNG\0");
    repo.write("huge.md", "a".repeat(crate::error::MAX_DOCUMENT_BYTES + 1));
    let workspace = repo.workspace();
    let resolver = Resolver::new(&workspace);
    for (path, why) in [
        ("a.png", "is not UTF-8 text"),
        ("huge.md", "limit of 4 MiB"),
        ("no.md", "does not exist"),
        ("../a.md", "outside"),
    ] {
        let checked = resolver.documents(&[path]).and_then(|files| resolver.check(&files, None));
        assert!(checked.unwrap_err().to_string().contains(why), "{path}");
    }
}

#[test]
fn half_of_a_line_is_not_fixed() {
    let repo = Repo::new();
    repo.write("CLAUDE.md", "The ttl is 30 seconds (30000 ms).\n\nThe ttl is 30.");
    repo.commit();
    repo.change(&["config.toml: = 30 => = 45"]);
    assert_eq!(
        repo.check(None).findings.iter().map(|finding| finding.is_fixable).collect::<Vec<_>>(),
        [false, true]
    );
}

#[test]
fn one_odd_file_does_not_hide_the_findings_of_another() {
    let repo = Repo::new();
    repo.write("CLAUDE.md", "Run `npm run deploy`");
    repo.write("src/AGENTS.md", "\0");
    let report = repo.check(None);
    assert_eq!((report.findings.len(), report.files.len(), report.warnings.len()), (1, 1, 1));
}
