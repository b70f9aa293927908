use super::Repo;

/// The findings in `note`, which was committed before `changes` were.
fn findings_after(note: &str, changes: &[&str]) -> String {
    let repo = Repo::new();
    repo.write("CLAUDE.md", note);
    repo.commit();
    assert_eq!(repo.findings(), "", "before any change: {note}");
    repo.change(changes);
    repo.commit();
    repo.findings()
}

const RENAME: &str = "src/net.ts: retryRequest => withRetry";

#[test]
fn a_path_that_went_is_found() {
    let tree = "```\nshop/\n├── src/\n│   └── index.ts  # start\n└── cli.py\n```";
    for (note, change, found) in [
        ("See src/net.ts", "git rm -q src/net.ts", "1: `src/net.ts` was removed"),
        (
            "See [it](./src/net.ts#L3)",
            "git mv src lib",
            "1: `src/net.ts` was renamed to `lib/net.ts` -> ./lib/net.ts",
        ),
        (
            "`pool.ts` opens it",
            "git mv packages/web/src/pool.ts packages/web/src/db.ts",
            "1: `packages/web/src/pool.ts` was renamed to `packages/web/src/db.ts` -> db.ts",
        ),
        (
            "All is in `packages/*/src/`",
            "git rm -qr packages/web/src",
            "1: `packages/web/src` was removed",
        ),
        (
            "```sh\ncd packages/web\nnode src/pool.ts\n```",
            "git rm -qr packages/web/src",
            "3: `packages/web/src/pool.ts` was removed",
        ),
        // Another `src/index.ts` is left, in `packages/web/`.
        (tree, "git rm -q src/index.ts", "4: `src/index.ts` was removed"),
    ] {
        assert_eq!(findings_after(note, &[change]), found, "{note}");
    }
}

#[test]
fn a_name_that_went_is_found() {
    let renamed = "`retryRequest` in src/net.ts was renamed to `withRetry` -> withRetry";
    let local = "src/index.ts < export function main() {\n  const retryRequest = 1;\n  use(retryRequest);\n}";
    let mock = "tests/net.ts < export function retryRequest() {}";
    let comment = "src/index.ts < // retryRequest() is gone";
    for survivor in [local, mock, comment, "README.md < retryRequest()"] {
        assert_eq!(
            findings_after("Use `retryRequest()`", &[RENAME, survivor]),
            format!("1: {renamed}")
        );
    }
    assert_eq!(
        findings_after("```ts\nawait retryRequest(r);\n```", &[RENAME]),
        format!("2: {renamed}")
    );
    for (note, change, found) in [
        (
            "Call `jobQueue.drain()`",
            "src/net.ts: drain() {\n    return []; => size(of) {\n of.length;",
            "1: `drain` was removed from src/net.ts",
        ),
        (
            "Call `JobQueue.drain()`",
            "src/net.ts: JobQueue => Jobs",
            "1: `JobQueue` in src/net.ts was renamed to `Jobs` -> Jobs",
        ),
        (
            "See `src/net.ts::JobQueue`",
            "src/net.ts: JobQueue => Jobs",
            "1: `JobQueue` in src/net.ts was renamed to `Jobs` -> Jobs",
        ),
        (
            "Set UPSTREAM_URL",
            "src/net.ts: UPSTREAM => ORIGIN",
            "1: the variable `UPSTREAM_URL` in src/net.ts was renamed to `ORIGIN_URL` -> ORIGIN_URL",
        ),
        (
            "Run `make lint`",
            "Makefile: lint: => check:",
            "1: the script `lint` in Makefile was renamed to `check` -> check",
        ),
        (
            "Run `shop cloud mount`",
            "cli.py: def mount => def attach_volume(to):\n    return to\ndef unused",
            "1: the subcommand `mount` was removed from cli.py",
        ),
        (
            "We route with Express",
            "package.json: express => hono",
            "1: the dependency `express` was removed from package.json",
        ),
    ] {
        assert_eq!(findings_after(note, &[change]), found, "{note}");
    }
}

#[test]
fn a_value_that_changed_is_found() {
    for (note, change, found) in [
        (
            "It listens on port 8080",
            "config.toml: 8080 => 9090",
            "1: `server.port` in config.toml was 8080, and is now 9090 -> 9090",
        ),
        (
            "The log level is `info`",
            "config.toml: info => warn",
            "1: `log.level` in config.toml was info, and is now warn -> warn",
        ),
        (
            "`MAX_RETRIES` is 3",
            "src/net.ts: = 3 => = 5",
            "1: `MAX_RETRIES` in src/net.ts was 3, and is now 5 -> 5",
        ),
        (
            "|a|b|\n|-|-|\n| Express | v4.x |",
            "package.json: 4.18.0 => 5.1.0",
            "3: `express` in package.json was 4.x, and is now 5.x -> 5.x",
        ),
        (
            "Needs Node 20+",
            "package.json: >=20 => >=22",
            "1: `node` in package.json was 20+, and is now 22+ -> 22+",
        ),
    ] {
        assert_eq!(findings_after(note, &[change]), found, "{note}");
    }
}

#[test]
fn a_note_that_is_still_true_raises_nothing() {
    let inherited = "src/net.ts: class JobQueue { => class JobQueue extends Base {}\nclass Base {";
    for (note, changes) in [
        ("Use `retryRequest()`", &[RENAME, "src/retry.ts < export function retryRequest() {}"][..]),
        (
            "Use `retryRequest()`",
            &[RENAME, "src/index.ts < import { retryRequest } from 'lib';\nretryRequest();"],
        ),
        ("Call `JobQueue.drain()`", &[inherited]),
        ("`giveUp()` is a library's", &["src/net.ts: giveUp => abandon"]),
        ("Never use `retryRequest()`", &[RENAME]),
        ("`retryRequest()` was removed", &[RENAME]),
        ("## Deprecated\n- `retryRequest()`", &[RENAME]),
        ("```ts\n// Bad\nretryRequest(r);\n```", &[RENAME]),
        ("```ts\nfunction retryRequest() {}\nretryRequest();\n```", &[RENAME]),
        ("Use `retryRequest()` <!-- holo:ignore -->", &[RENAME]),
        ("<!-- holo:ignore -->\nUse `retryRequest()`", &[RENAME]),
        ("<claude-mem-context>\n\nUse `retryRequest()`\n\n</claude-mem-context>", &[RENAME]),
        (
            "Set UPSTREAM_URL",
            &["src/net.ts: .UPSTREAM_URL => ['UPSTREAM_' + key]", "src/index.ts < get('URL')"],
        ),
        (
            "Run `shop serve`",
            &["cli.py: @app.command()\ndef serve => @register(\"serve\")\ndef run"],
        ),
        (
            "Avoid the old `cli.py`, `src/net.ts` or `Makefile`",
            &["git rm -q cli.py src/net.ts Makefile"],
        ),
        ("The port used to be 8080. Jenkins is on port 8080.", &["config.toml: 8080 => 80"]),
        ("`src/net.ts` → `src/index.ts`", &["git rm -q src/net.ts"]),
        ("TODO: add `npm run coverage`. In the other repo, run `npm run deploy`.", &[]),
        ("We use Express 4", &["package.json: 4.18.0 => 4.19.2"]),
        ("Express 4 differs from our Express 5", &[]),
        ("`pool.ts` opens it", &["git mv packages/web/src/pool.ts src"]),
        ("Put keys in `config.toml`", &["git rm -q config.toml", ".gitignore < config.toml"]),
        ("Run `make lint`", &["Makefile: lint: => all:", "tools.mk: release => lint"]),
    ] {
        assert_eq!(findings_after(note, changes), "", "{note}");
    }
}

#[test]
fn what_the_project_never_had_is_at_most_a_doubt() {
    let repo = Repo::new();
    let doubtful = "`src/never.ts`, `neverDefined()` and `yarn no:such`. `MAX_RETRIES` is 4.";
    let innocent = "`path/to/a.ts`, `src/<name>.ts`, `dist/a.js`, `npm run foo`, and/or Node.js.
        The run writes `src/out.json`. Name it well, e.g. `src/cart.test.ts`. Run `yarn eslint`.";
    repo.write("CLAUDE.md", format!("{doubtful}\n\n{innocent}"));
    repo.change(&["packages/web/package.json: } => ,"]);
    let report = repo.check(None);
    assert_eq!(report.findings, []);
    let terms = report.doubts.iter().map(|doubt| doubt.term.as_str());
    assert_eq!(terms.collect::<Vec<_>>(), ["src/never.ts", "neverDefined", "no:such", "4"]);
}

#[test]
fn a_manifest_that_plainly_lacks_a_script_is_proof() {
    let repo = Repo::new();
    repo.write(
        "CLAUDE.md",
        "`npm run deploy`\n`make deploy`\n`npm run dev`\n`cd elsewhere && npm run deploy`",
    );
    assert_eq!(
        repo.findings(),
        "1: package.json has no script `deploy`\n2: Makefile has no script `deploy`"
    );
    repo.change(&["Makefile: tools.mk => $(SDK)/rules.mk"]);
    assert_eq!(repo.findings(), "1: package.json has no script `deploy`");
}

#[test]
fn a_file_that_lies_deeper_than_the_note_says_is_pointed_out() {
    let repo = Repo::new();
    repo.write("docs/ops/release.md", "");
    repo.write("CLAUDE.md", "See docs/release.md\nSee src/release.md");
    let found = "1: there is no `docs/release.md`; that file is `docs/ops/release.md` -> docs/ops/release.md";
    assert_eq!(repo.findings(), found);
    assert!(!repo.check(None).findings[0].is_fixable);
}

#[test]
fn a_term_is_dated_by_its_first_appearance_under_any_name_of_the_file() {
    let lines = "# Notes\n\n- Be brief\n- Be kind\n";
    let (written, late) = (Repo::new(), Repo::new());
    written.write("CLAUDE.md", format!("{lines}- Retry with retryRequest\n"));
    for repo in [&written, &late] {
        repo.commit();
        repo.change(&[RENAME]);
        repo.commit();
        repo.write("AGENTS.md", format!("{lines}- All calls go through retryRequest\n"));
        repo.write("CLAUDE.md", "@AGENTS.md\n");
        repo.commit();
    }
    assert!(written.findings().starts_with("5: `retryRequest`"), "{}", written.findings());
    assert_eq!(late.findings(), "");
}

#[test]
fn since_a_revision_only_what_came_later_counts() {
    let repo = Repo::new();
    repo.write("CLAUDE.md", "`retryRequest()`\n`make lint`\n");
    repo.commit();
    repo.change(&[RENAME]);
    repo.commit();
    let terms = |since| {
        repo.check(Some(since)).findings.into_iter().map(|finding| finding.term).collect::<Vec<_>>()
    };
    assert_eq!(terms("HEAD~"), ["retryRequest"]);
    assert_eq!(repo.check(None).findings[0].commit, repo.workspace().commit());
    assert_eq!(terms("HEAD"), [""; 0]);
    repo.change(&["Makefile: lint: => all:", "CLAUDE.md: lint` => lint`, `npm run deploy`"]);
    assert_eq!(terms("HEAD"), ["lint", "deploy"]);
}

#[test]
fn a_shallow_clone_says_what_it_cannot_prove() {
    let repo = Repo::new();
    repo.change(&["git rm -q cli.py", "CLAUDE.md < `cli.py` starts it"]);
    repo.commit();
    let whole = repo.check(None);
    assert_eq!((whole.findings.len(), whole.doubts.len(), whole.is_partial), (1, 0, false));
    repo.write(".git/shallow", repo.workspace().commit().unwrap());
    let shallow = repo.check(None);
    assert_eq!((shallow.findings.len(), shallow.doubts.len(), shallow.is_partial), (0, 1, true));
    assert!(shallow.warnings[0].contains("shallow clone"));
}

#[test]
fn a_trivial_body_is_no_sign_of_a_rename() {
    let found = |new| {
        findings_after("`MAX_RETRIES` bounds it", &[&format!("src/net.ts: MAX_RETRIES => {new}")])
    };
    assert_eq!(found("MIN_WORDS"), "1: `MAX_RETRIES` was removed from src/net.ts");
    assert!(found("RETRY_LIMIT").ends_with("-> RETRY_LIMIT"));

    let field = |new: &str| {
        let repo = Repo::new();
        let protocol = |field| format!("protocol Menu {{\n  var {field} {{ get set }}\n}}\n");
        repo.write("Menu.swift", protocol("showsCost: Bool"));
        repo.write("CLAUDE.md", "`showsCost` is off by default");
        repo.commit();
        repo.write("Menu.swift", protocol(new));
        repo.commit();
        repo.findings()
    };
    assert!(field("hasCost: Bool").ends_with("-> hasCost"));
    assert_eq!(field("costStyle: Style"), "1: `showsCost` was removed from Menu.swift");
}

#[test]
fn links_of_every_sort_and_included_tasks_are_followed() {
    let note = "<a href=\"cli.py\">it</a>\n\n[it]: cli.py\n\nRun `task db:seed`";
    let found = findings_after(note, &["git rm -q cli.py", "db.yml: seed: => fill:"]);
    let renamed = "5: the script `seed` in db.yml was renamed to `fill` -> db:fill";
    assert_eq!(found, format!("1: `cli.py` was removed\n3: `cli.py` was removed\n{renamed}"));
}

#[test]
fn a_new_file_is_all_later_than_any_revision() {
    let repo = Repo::new();
    repo.write("CLAUDE.md", "Run `npm run deploy`");
    assert_eq!(repo.check(Some("HEAD")).findings.len(), 1);
}

#[test]
fn a_plain_statement_is_outdated_even_if_it_was_written_too_late() {
    let repo = Repo::new();
    repo.change(&["config.toml: 8080 => 80", "package.json: express => hono", RENAME]);
    repo.commit();
    repo.write(
        "CLAUDE.md",
        "- Port 8080\n- Use Express\n- `retryRequest()`\n- Unlike ours, Express is slow",
    );
    repo.commit();
    assert_eq!(
        repo.check(None).findings.iter().map(|finding| finding.line).collect::<Vec<_>>(),
        [1, 2, 3]
    );
}

#[test]
fn a_copy_that_was_set_aside_keeps_nothing_alive() {
    for copy in ["src/net.ts~", "src/net.ts.off", "scratch/net.ts", "src/net copy 2.ts"] {
        let survivor = format!("{copy} < export function retryRequest() {{}}");
        let found = findings_after("Use `retryRequest()`", &[RENAME, &survivor]);
        assert!(found.contains("renamed to `withRetry`"), "{copy}: {found}");
    }
    let removed = "1: `src/net.ts` was removed";
    assert_eq!(findings_after("See src/net.ts", &["git mv src/net.ts src/net.ts.bak"]), removed);
    assert_eq!(findings_after("See `net.ts`", &["old/a < a", "git mv src/net.ts old"]), removed);
    assert_eq!(findings_after("See `net.ts`", &["lib/a < a", "git mv src/net.ts lib"]), "");
}

#[test]
fn a_sparse_checkout_proves_nothing_of_the_files_that_it_leaves_out() {
    let repo = Repo::new();
    repo.change(&[
        "api/limits.py < MAX_SEATS = 4\ndef count_seats():\n    pass\n",
        "web/page.py < def draw_page():\n    pass\ndef draw_menu():\n    pass\n",
        "api/AGENTS.md < See api/limits.py",
        "CLAUDE.md < Call `count_seats()`. `MAX_SEATS` is 4.\n\nCall `draw_page()`.\n\nCall `draw_menu()`.",
    ]);
    repo.commit();
    repo.change(&["web/page.py < PAGE = 1\n", "api/page.py < def draw_page():\n    pass\n"]);
    repo.commit();
    let everywhere = repo.findings();
    assert!(everywhere.starts_with("5: `draw_menu`") && everywhere.lines().count() == 1);
    assert!(repo.check(None).warnings.is_empty());

    repo.git("sparse-checkout set web");
    assert_eq!(repo.findings(), everywhere);
    assert!(repo.check(None).warnings[0].contains("sparse checkout"));
}
