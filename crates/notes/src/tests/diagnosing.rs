use holo_evidence::{Cited, Request};
use holo_receipts::{Citation, Finding};

use super::Repo;
use crate::{Change, Diagnosis, Remedy, Resolver, StaleNote, Text};

/// Writes each note, as `TEXT` or `TEXT @ CITE`, and diagnoses them after `changes`.
fn diagnose(repo: &Repo, notes: &[&str], changes: &[&str]) -> Vec<Diagnosis> {
    let workspace = repo.workspace();
    let (resolver, commit) = (Resolver::new(&workspace), workspace.commit());
    let written = notes.iter().map(|note| match note.split_once(" @ ") {
        Some((text, cite)) if cite.ends_with(" exists") => {
            (text, resolver.bind(Text { text: cite, ..Text::default() }).citations)
        }
        Some((text, cite)) => (text, vec![workspace.capture(&request(cite)).unwrap()]),
        None => (*note, resolver.bind(Text { text: note, ..Text::default() }).citations),
    });
    let written: Vec<(&str, Vec<Citation>)> = written.collect();
    repo.change(changes);

    let workspace = repo.workspace();
    let examined = written.iter().map(|(text, citations)| {
        let cited = citations.iter().map(|citation| Cited { citation, commit: commit.as_deref() });
        let cited: Vec<_> = cited.collect();
        (*text, workspace.examine(&cited), cited)
    });
    let examined: Vec<_> = examined.collect();
    let stale = examined.iter().map(|(text, findings, cited)| StaleNote {
        text,
        evidence: cited.iter().copied().zip(findings).collect(),
    });
    let diagnoses = Resolver::new(&workspace).diagnose(&stale.collect::<Vec<_>>());
    for diagnosis in &diagnoses {
        assert!(!diagnosis.changes.is_empty(), "one of {notes:?} is not stale");
        if let Some(Remedy::Reword(_, cited) | Remedy::Rebind(cited)) = &diagnosis.remedy {
            let findings = workspace.examine(&cited.iter().map(Cited::from).collect::<Vec<_>>());
            assert!(findings.iter().all(|finding| *finding == Finding::Same), "{cited:?}");
        }
    }
    diagnoses
}

/// A place, or a path and then words in quotes.
fn request(cite: &str) -> Request {
    match cite.split_once(' ') {
        Some((path, text)) => {
            Request::Quote { path: path.into(), text: text.trim_matches('"').into() }
        }
        None => Request::Cite(cite.into()),
    }
}

fn advice(diagnosis: &Diagnosis) -> String {
    match &diagnosis.remedy {
        Some(Remedy::Reword(own, _)) => {
            [own.text.as_str(), if own.is_certain { "" } else { " ?" }].concat()
        }
        Some(Remedy::Rebind(cited)) => format!("rebind {}", cited[0]),
        Some(Remedy::Withdraw) => "withdraw".to_owned(),
        None => "-".to_owned(),
    }
}

fn summary(Change { kind, place, was, now, commit }: &Change) -> String {
    let commit = commit.as_ref().map_or("no commit", |commit| &commit.subject);
    format!("{kind:?} {place}: {was} => {} ({commit})", now.as_deref().unwrap_or("nothing"))
}

/// One event: each note gets its advice, and all of them the same `change`.
#[track_caller]
fn check(changes: &[&str], change: &str, notes: &[(&str, &str)]) {
    let (texts, expected): (Vec<_>, Vec<_>) = notes.iter().copied().unzip();
    let diagnoses = diagnose(&Repo::new(), &texts, changes);
    assert_eq!(diagnoses.iter().map(advice).collect::<Vec<_>>(), expected);
    for (text, diagnosis) in texts.iter().zip(&diagnoses) {
        assert_eq!(summary(&diagnosis.changes[0]), change, "{text}");
    }
}

const COMMIT: &str = "git commit -qam edit";

#[test]
fn one_value_is_one_change_however_it_was_cited() {
    check(
        &[
            "config.toml: 8080 => 9090",
            COMMIT,
            "config.toml: info => info2",
            "config.toml: info2 => info",
            "git commit -q --allow-empty -m later",
        ],
        "Value config.toml#server.port: 8080 => 9090 (edit)",
        &[
            ("The server port is 8080", "The server port is 9090"),
            ("It is on 8080 @ config.toml#server.port", "It is on 9090"),
            ("It is on port 8080 @ config.toml:2", "It is on port 9090"),
            ("It is on port 8080 @ config.toml", "It is on port 9090"),
            ("The port is the usual one @ config.toml#server.port", "-"),
        ],
    );
    check(
        &["src/net.ts: = 3 => = 5"],
        "Value src/net.ts::MAX_RETRIES: 3 => 5 (no commit)",
        &[
            ("`MAX_RETRIES` is 3", "`MAX_RETRIES` is 5"),
            ("We retry three times @ src/net.ts::MAX_RETRIES", "We retry five times"),
        ],
    );
    check(
        &["package.json: ^4.18.0 => ^5.1.0", COMMIT],
        "Value package.json#dependencies.express: ^4.18.0 => ^5.1.0 (edit)",
        &[
            ("We use Express 4", "We use Express 5"),
            ("Express is at v4.18 @ package.json#dependencies.express", "Express is at v5.1"),
        ],
    );
}

#[test]
fn a_renamed_folder_is_one_change() {
    check(
        &["git mv packages/web/src packages/web/lib", COMMIT],
        "Renamed packages/web/src: packages/web/src => packages/web/lib (edit)",
        &[
            ("Pools open in packages/web/src/pool.ts", "Pools open in packages/web/lib/pool.ts"),
            ("The site is in `packages/web/src/`", "The site is in `packages/web/lib/`"),
            ("Pools open in `pool.ts`", "rebind packages/web/lib/pool.ts exists"),
        ],
    );
}

#[test]
fn a_renamed_definition_or_script_is_followed() {
    check(
        &["src/net.ts: retryRequest => resendRequest", COMMIT],
        "Renamed src/net.ts::retryRequest: retryRequest => resendRequest (edit)",
        &[
            ("Call `retryRequest()` on failure", "Call `resendRequest()` on failure"),
            (
                "A failure is given up @ src/net.ts::retryRequest",
                "rebind src/net.ts::resendRequest",
            ),
        ],
    );
    check(
        &["src/net.ts: JobQueue => TaskQueue", COMMIT],
        "Renamed src/net.ts::JobQueue: JobQueue => TaskQueue (edit)",
        &[("`JobQueue.drain` empties it", "`TaskQueue.drain` empties it")],
    );
    check(
        &["package.json: db:migrate => db:up", COMMIT],
        "Renamed package.json#db:migrate: db:migrate => db:up (edit)",
        &[("Run `npm run db:migrate` first", "Run `npm run db:up` first")],
    );
}

#[test]
fn a_name_that_lives_on_elsewhere_gets_no_draft() {
    let renamed = [
        "src/net.ts: retryRequest => resendRequest",
        "src/index.ts < expose(retryRequest);",
        COMMIT,
    ];
    assert_eq!(
        advice(
            &diagnose(
                &Repo::new(),
                &["`retryRequest()` is public @ src/net.ts::retryRequest"],
                &renamed
            )[0]
        ),
        "-"
    );

    let repo = Repo::new();
    repo.change(&["notes.md < Start here", "src/notes.md < Of the code", "git add -A", COMMIT]);
    let renamed = ["git mv notes.md guide.md", COMMIT];
    assert_eq!(advice(&diagnose(&repo, &["Each folder has a `notes.md`"], &renamed)[0]), "-");
}

#[test]
fn a_minified_name_gets_no_draft() {
    let minified = ["src/net.ts: retryRequest => Aa", COMMIT];
    assert_eq!(advice(&diagnose(&Repo::new(), &["Call `retryRequest()`"], &minified)[0]), "-");
}

#[test]
fn lines_that_nothing_checks_are_not_carried_to_a_new_path() {
    let notes = ["See src/net.ts:3 @ src/net.ts exists", "See src/net.ts"];
    let found = diagnose(&Repo::new(), &notes, &["git mv src/net.ts src/http.ts", COMMIT]);
    assert_eq!(found.iter().map(advice).collect::<Vec<_>>(), ["-", "See src/http.ts"]);
}

#[test]
fn a_path_is_not_corrected_to_where_its_definition_did_not_go() {
    let note = "`MAX_RETRIES` is in src/net.ts";
    let renamed = ["git mv src/net.ts src/http.ts", COMMIT];
    assert_eq!(
        advice(&diagnose(&Repo::new(), &[note], &renamed)[0]),
        "`MAX_RETRIES` is in src/http.ts"
    );
    let constant = "export const MAX_RETRIES = 3;";
    let (taken, put) =
        (format!("src/http.ts: {constant} => "), format!("src/limits.ts < {constant}"));
    let split = [renamed[0], &taken, &put, "git add -A", COMMIT];
    assert_eq!(advice(&diagnose(&Repo::new(), &[note], &split)[0]), "-");
}

#[test]
fn a_removed_script_or_function_withdraws_its_note_unless_it_lives_on() {
    let repo = Repo::new();
    repo.change(&[
        "src/old.ts < export function purgeCache() {}\nexport function warmCache() {}\n",
        "git add -A",
        COMMIT,
    ]);
    let notes = [
        "Run `npm run db:migrate` after pulling",
        "`purgeCache()` empties it",
        "`warmCache()` fills it",
    ];
    let changes = [
        r#"package.json: , "db:migrate": "knex migrate" => "#,
        "src/old.ts < warmCache();",
        COMMIT,
    ];
    let found = diagnose(&repo, &notes, &changes);
    assert_eq!(found.iter().map(advice).collect::<Vec<_>>(), ["withdraw", "withdraw", "-"]);
}

#[test]
fn a_quote_or_a_line_follows_its_one_changed_word() {
    let repo = Repo::new();
    repo.write("run.sh", "set -e\nexec serve --workers 12 --quiet\n");
    repo.commit();
    let notes = ["We run 12 workers @ run.sh:2", "We run 12 workers @ run.sh \"--workers 12\""];
    let found = diagnose(&repo, &notes, &["run.sh: 12 => 16"]);
    assert_eq!(found.iter().map(advice).collect::<Vec<_>>(), ["We run 16 workers"; 2]);
}

#[test]
fn an_edit_shows_its_lines_and_gets_no_advice() {
    let edit = "src/net.ts: return []; => log();\n    return [];";
    check(
        &[edit, COMMIT],
        "Edited src/net.ts::JobQueue: export class JobQueue {\n  drain() {\n    return [];\n  } => \
         export class JobQueue {\n  drain() {\n    log();\n    return [];\n  } (edit)",
        &[("Draining is silent @ src/net.ts::JobQueue", "-")],
    );
}

#[test]
fn only_a_note_about_nothing_but_what_a_commit_removed_is_withdrawn() {
    let about_it = "`tools.mk` has the release target";
    check(
        &["git rm -q tools.mk", COMMIT],
        "Removed tools.mk: tools.mk => nothing (edit)",
        &[
            (about_it, "withdraw"),
            ("Releases are signed, as in `tools.mk`", "-"),
            ("`tools.mk` has the release target. Tag first", "-"),
            ("`tools.mk` is included by `Makefile`", "-"),
        ],
    );
    for changes in [
        &["git rm -q tools.mk"][..],
        &["git rm -q tools.mk", "ship.sh < echo ship", "git add -A", COMMIT],
        &["git rm -q tools.mk", "git commit -qm Inline"],
        &["git checkout -q --orphan other", "git rm -qf tools.mk", COMMIT],
    ] {
        assert_eq!(advice(&diagnose(&Repo::new(), &[about_it], changes)[0]), "-", "{changes:?}");
    }
    let beside_a_move = ["git rm -q tools.mk", "git mv src/net.ts src/http.ts", COMMIT];
    assert_eq!(advice(&diagnose(&Repo::new(), &[about_it], &beside_a_move)[0]), "withdraw");
}

#[test]
fn a_version_that_the_project_never_had_gets_no_draft() {
    let found = diagnose(&Repo::new(), &["Corepack comes with Node.js 16.9+"], &[]);
    assert_eq!(advice(&found[0]), "-");
}

#[test]
fn a_value_from_another_branch_or_a_credential_gets_no_draft() {
    let repo = Repo::new();
    repo.change(&["git checkout -qb side", "config.toml: 8080 => 7070", COMMIT]);
    let found = diagnose(&repo, &["The server port is 7070"], &["git checkout -q -"]);
    assert_eq!(advice(&found[0]), "-");

    let token = ["ghp", "_", "R7yq2LmX9vTz4KcW8bNd3FhJ6sPa1GuE5oVi"].concat();
    let note = "The log level is info @ config.toml#log.level";
    let found = diagnose(&repo, &[note], &[&format!("config.toml: info => {token}")]);
    assert!(!format!("{found:?}").contains(&token));
}
