use holo_evidence::Cited;
use holo_receipts::{Citation, Finding, Status};

use super::Repo;
use crate::{Carried, Resolver, Text, carry};

#[test]
fn a_sentence_is_bound_to_what_it_names() {
    let repo = Repo::new();
    for (text, cited) in [
        ("See src/net.ts.", "src/net.ts exists"),
        ("重试逻辑在src/net.ts里", "src/net.ts exists"),
        ("The pool is in `src/pool.ts`", "packages/web/src/pool.ts exists"),
        (
            "## packages/web\n\n`src/index.ts` starts it",
            "packages/web exists, packages/web/src/index.ts exists",
        ),
        ("Import it from `./src/net.js`", "src/net.ts exists"),
        ("See src/net.ts:1 and config.toml#log.level", "src/net.ts:1, config.toml#log.level"),
        ("Retries go through retryRequest()", "src/net.ts::retryRequest exists"),
        ("Call `JobQueue.drain()` first", "src/net.ts::JobQueue.drain exists"),
        ("Set UPSTREAM_URL before starting", "src/net.ts#UPSTREAM_URL exists"),
        ("Lint with `make lint`", "Makefile#lint exists"),
        ("Ship with make release", "tools.mk#release exists"),
        ("`pnpm test`, `just tidy`", "package.json#test exists, justfile#tidy exists"),
        ("`pnpm --filter @shop/web dev`", "packages/web/package.json#dev exists"),
        ("`cargo xtask lint`", ".cargo/config.toml#xtask exists"),
        ("`uv run shop serve`", "pyproject.toml#shop exists, cli.py#serve exists"),
        ("We use Express for the API", "package.json#express exists"),
        ("We use Express 4", "package.json#express"),
        ("Needs Node.js 20+ and PostgreSQL 16", "package.json#node, compose.yml#postgres"),
        ("`MAX_RETRIES` is 3", "src/net.ts::MAX_RETRIES"),
        ("Set `MAX_RETRIES` to 10 in production", "src/net.ts::MAX_RETRIES exists"),
        ("We retry 3 times", "src/net.ts::MAX_RETRIES"),
        ("The API listens on port 8080", "config.toml#server.port"),
        ("The log level is \"info\"", "config.toml#log.level"),
        ("It is served at http://localhost:8080/docs", "config.toml#server.port"),
        (
            "The cache port is 6379 and its ttl is 30",
            "config.toml#cache.port, config.toml#cache.ttl",
        ),
        ("The db service is on port 5433", "compose.yml#services.db.ports[0]"),
        ("The Docker image has Node 20", "Dockerfile#node"),
        ("It runs on postgres:16-alpine", "compose.yml#postgres"),
        ("`task db:seed`, `docker compose up -d db`", "db.yml#seed exists, compose.yml#db exists"),
        (
            "Do not push without `make lint release`",
            "Makefile#lint exists, tools.mk#release exists",
        ),
        ("If it does not work, run `make lint`", "Makefile#lint exists"),
        (
            "Postgres is on port 5433",
            "compose.yml#postgres exists, compose.yml#services.db.ports[0]",
        ),
        ("`shop` needs `express`", "pyproject.toml#shop exists, package.json#express exists"),
        ("We use Node, not Deno", "package.json#node exists"),
        ("`make lint FILES=\"a release\"`", "Makefile#lint exists"),
        ("Never edit `src/net.ts`", "src/net.ts exists"),
        ("Don't call `retryRequest()`, use `JobQueue`", "src/net.ts::JobQueue exists"),
    ] {
        assert_eq!(repo.cited(text), cited, "{text}");
    }
}

#[test]
fn a_sentence_is_not_bound_to_what_it_only_resembles() {
    let repo = Repo::new();
    repo.write(".env", "PIN=4321\n");
    repo.write("dist/app.js", "");
    repo.write("lib/a.py", "def parse_row(): pass\n");
    repo.write("lib/b.py", "def parse_row(): pass\n# drop_row() used to be here\n");
    for text in [
        "Standup is at 9",
        "We have 3 engineers and 8080 customers",
        "Jenkins runs on port 8080",
        "The ttl is more than 30",
        "Express 4 has a bug",
        "The next 14 days are frozen",
        "Please make sure to just tidy up",
        "The pin is 4321, see .env:1 and dist/app.js",
        "`index.ts` and `parse_row()` could each be one of two",
        "`drop_row()` and `giveUp()` are mentioned, and not defined",
        "The port is not 8080",
        "We no longer use Express",
        "See src/net.ts::nosuch, src/net.ts:99 and ../outside",
        "See [src/net.ts](https://example.com/src/net.ts)",
    ] {
        assert_eq!(repo.cited(text), "", "{text}");
    }
}

#[test]
fn a_word_is_not_taken_for_a_misstatement_of_a_setting_that_it_only_touches() {
    let repo = Repo::new();
    repo.write("ci.yml", "jobs:\n  lint:\n    if: always()\n");
    repo.write("schema.json", r#"{"$schema": "http://json-schema.org/draft-07/schema#"}"#);
    let step =
        "Any step of a workflow that you write can depend on an earlier one: `if: \"built\"`";
    assert_eq!(repo.cited(step), "");
    assert_eq!(
        repo.cited("Reasons to use Express: 12. It is small"),
        "package.json#express exists"
    );
    assert_eq!(repo.cited("`schema.json` is JSON Schema draft-07"), "schema.json exists");
    assert_eq!(repo.cited("The log level is `debug`"), "config.toml#log.level");
    let retries =
        "A request that fails is sent again after a short pause by the client. `MAX_RETRIES` is 9";
    assert_eq!(repo.cited(retries), "src/net.ts::MAX_RETRIES");
}

#[test]
fn a_value_in_two_files_is_bound_only_if_one_repeats_the_other() {
    let repo = Repo::new();
    repo.write(".env.example", "PORT=8080\n");
    assert_eq!(repo.cited("The port is 8080"), "config.toml#server.port");
    repo.write("staging.toml", "[server]\nport = 8080\n");
    assert_eq!(repo.cited("The port is 8080"), "");
    assert_eq!(repo.cited("The staging port is 8080"), "staging.toml#server.port");
}

/// The status that `text` has after `changes`.
fn status_after(text: &str, changes: &[&str]) -> Status {
    let repo = Repo::new();
    let workspace = repo.workspace();
    let citations = Resolver::new(&workspace).bind(Text { text, ..Text::default() }).citations;
    repo.change(changes);
    let commit = workspace.commit();
    let cited: Vec<_> =
        citations.iter().map(|citation| Cited { citation, commit: commit.as_deref() }).collect();
    let findings = citations.iter().zip(workspace.examine(&cited));
    findings.map(|(citation, finding)| citation.status(&finding)).min().unwrap()
}

#[test]
fn a_binding_outlives_a_harmless_change_and_no_other() {
    use Status::{Anchored, Holds, Stale, Unknown};
    let moved = "src/retry.ts < export function retryRequest() {}";
    let mocked = "tests/net.ts < export function retryRequest() {}";
    let renamed = "src/net.ts: retryRequest => send";
    for (text, changes, status) in [
        ("The port is 8080", &["config.toml: info => warn"][..], Holds),
        ("The port is 8080", &["config.toml: 8080 => 9090"], Stale),
        ("The port is 8080", &["config.toml: [log] => [log"], Unknown),
        ("config.toml sets the port to 7070", &[], Stale),
        ("The cache port is 8080", &[], Stale),
        ("The port is 8080 and the ttl is 60", &[], Stale),
        (
            "`MAX_RETRIES` is 3",
            &["src/net.ts: export class => export const MAX_RETRIES = 5;\nclass"],
            Unknown,
        ),
        ("Run `make lint`", &["Makefile: lint: => all:", "sub/Makefile < lint:"], Stale),
        ("The port is 8080, and we keep a ttl of 45", &[], Stale),
        ("config.toml is short", &["config.toml: 8080 => 9090"], Anchored),
        ("`MAX_RETRIES` is 3", &["src/net.ts: RIES = 3 => RIES: number = 3"], Holds),
        ("`MAX_RETRIES` is 3", &["src/net.ts: = 3 => = 5"], Stale),
        ("`MAX_RETRIES` is 3", &["src/net.ts: = 3 => = limit()"], Unknown),
        ("`MAX_RETRIES` is 4", &[], Stale),
        ("We use Express 4", &["package.json: 4.18.0 => 4.19.2"], Holds),
        ("We use Express 4.18", &["package.json: 4.18.0 => 4.19.2"], Stale),
        ("Use `retryRequest()`", &["src/net.ts: fetch => axios"], Anchored),
        ("Use `retryRequest()`", &[renamed, moved], Anchored),
        ("Use `retryRequest()`", &[renamed, mocked], Stale),
        ("Run `make lint`", &["Makefile: lint: => all:", "tools.mk: release => lint"], Anchored),
        ("Run `make lint`", &["Makefile: lint: => all:", "justfile: tidy => lint"], Stale),
        ("Run `npm test`", &["package.json: \"test\" => \"unit\""], Stale),
    ] {
        assert_eq!(status_after(text, changes), status, "{text} after {changes:?}");
    }
}

#[test]
fn a_renamed_path_is_stale_and_says_where_it_went() {
    let repo = Repo::new();
    let workspace = repo.workspace();
    let bound = Resolver::new(&workspace).bind(Text { text: "See src/net.ts", ..Text::default() });
    repo.git("mv src lib");
    let gone =
        Finding::Gone { was: "src/net.ts".into(), why: "it was renamed to lib/net.ts".into() };
    assert_eq!(workspace.examine(&[(&bound.citations[0]).into()]), [gone]);
}

#[test]
fn an_older_note_is_bound_to_what_the_project_is_shown_to_have_had() {
    let repo = Repo::new();
    repo.change(&["git rm -q src/net.ts"]);
    repo.commit();
    let texts = ["See `src/net.ts:3`", "See `src/never.ts`", "Call `retryRequest()`"];
    let texts = texts.map(|text| Text { text, ..Text::default() });
    let bound = Resolver::new(&repo.workspace()).bind_older(&texts, None);
    let cited =
        bound.iter().map(|note| note.citations.iter().map(ToString::to_string).collect::<String>());
    assert_eq!(
        cited.collect::<Vec<_>>(),
        ["src/net.ts exists", "", "src/net.ts::retryRequest exists"]
    );
}

#[test]
fn an_older_note_is_stale_without_proof_only_if_it_says_nothing_else() {
    let repo = Repo::new();
    let texts = [
        "`MAX_RETRIES` is 9",
        "The upstream that we were forked from says that `MAX_RETRIES` is 9",
    ];
    let texts = texts.map(|text| Text { text, ..Text::default() });
    let bound = Resolver::new(&repo.workspace()).bind_older(&texts, None);
    let cited: Vec<_> = bound.iter().map(|note| note.citations[0].to_string()).collect();
    assert_eq!(cited, ["src/net.ts::MAX_RETRIES", "src/net.ts::MAX_RETRIES exists"]);
}

#[test]
fn a_new_text_keeps_restates_or_drops_what_the_old_one_named() {
    let repo = Repo::new();
    let workspace = repo.workspace();
    let carried = |old, new| {
        let bound = Resolver::new(&workspace).bind(Text { text: old, ..Text::default() });
        let [Citation::Mention(mention)] = &bound.citations[..] else { panic!("{bound:?}") };
        match carry(mention, [old, new], &[]) {
            Carried::Restated(mention) => mention.value().unwrap().to_owned(),
            other => format!("{other:?}"),
        }
    };
    assert_eq!(carried("The port is 8080", "The API's port is 8080"), "Named");
    assert_eq!(carried("The port is 8080", "The port is 9090"), "9090");
    assert_eq!(carried("The port is 8080", "We run 3 servers"), "Dropped");
    assert_eq!(carried("See src/net.ts", "Read src/net.ts"), "Named");
    assert_eq!(carried("See src/net.ts", "We deleted src/net.ts"), "Dropped");
}
