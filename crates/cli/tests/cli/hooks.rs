//! What the hooks tell an agent, and when.

use std::thread;

use serde_json::{Value, json};

use crate::support::{Repo, Run, assert_has, assert_lacks, text};

/// Runs a hook, which must succeed, and gives what the model would read.
fn hook(repo: &Repo, event: &str, call: &Value) -> String {
    let run = repo.pipe(&["hook", event], call.to_string()).exits(0);
    if run.stdout.is_empty() {
        return String::new();
    }
    text(&run.json()["hookSpecificOutput"]["additionalContext"]).to_owned()
}

fn start(repo: &Repo) -> String {
    hook(repo, "session-start", &json!({"session_id": "one", "cwd": repo.root()}))
}

fn after(repo: &Repo, tool: &str, input: &Value) -> String {
    let call =
        json!({"session_id": "one", "cwd": repo.root(), "tool_name": tool, "tool_input": input});
    hook(repo, "post-edit", &call)
}

fn edited(repo: &Repo, file: &str) -> String {
    after(repo, "Edit", &json!({"file_path": repo.path(file)}))
}

fn prompted(repo: &Repo, prompt: &str) -> String {
    hook(repo, "prompt", &json!({"session_id": "one", "cwd": repo.root(), "prompt": prompt}))
}

fn read(repo: &Repo, file: &str) -> String {
    let input = json!({"file_path": repo.path(file)});
    let call =
        json!({"session_id": "one", "cwd": repo.root(), "tool_name": "Read", "tool_input": input});
    hook(repo, "post-read", &call)
}

fn ran(repo: &Repo, command: &str) -> String {
    after(repo, "Bash", &json!({"command": command}))
}

#[test]
fn a_session_starts_with_the_packet_of_the_directory_it_is_in() {
    let (repo, _) = Repo::with_port_claim();
    assert_eq!(start(&repo), repo.ok(&["resume"]));

    let call =
        json!({"hook_event_name": "sessionStart", "cwd": "", "workspace_roots": [repo.root()]});
    let mut from_home = repo.command(&["hook", "session-start"]);
    let run = Run::of(from_home.current_dir(repo.home()), call.to_string().as_bytes()).exits(0);
    assert_has(text(&run.json()["additional_context"]), "The port is 8080");
}

#[test]
fn the_packet_fits_the_limit_in_any_script() {
    let repo = Repo::new();
    let note = |n| json!({"text": format!("{n} {}", "記憶".repeat(100))}).to_string() + "\n";
    repo.write("notes.jsonl", (0..60).map(note).collect::<String>());
    repo.ok(&["import", "notes.jsonl"]);
    let reply = repo.ok(&["hook", "session-start"]);
    assert!((7_000..=10_000).contains(&reply.len()), "{}", reply.len());
    assert_has(&reply, "Left out:");
}

#[test]
fn a_teammate_without_a_store_gets_a_hint() {
    let repo = Repo::without_store();
    assert_has(&start(&repo), "`holo init`");
    assert_eq!(repo.ok(&["hook", "session-start", "--no-hint"]), "");
    assert_eq!(edited(&repo, "config.toml"), "");
    assert!(!repo.store().exists());
}

#[test]
fn a_damaged_store_gives_a_warning_and_no_claims() {
    let (repo, _) = Repo::with_port_claim();
    repo.write(&repo.segments()[0], repo.log().replace("The port is 8080", "The port is 1"));
    let context = start(&repo);
    assert_has(&context, "Warning: holo's memory is unavailable");
    assert_lacks(&context, "The port is");
    assert_eq!(prompted(&repo, "Which port?") + &read(&repo, "config.toml"), "");
    assert_has(&edited(&repo, "config.toml"), "Warning");
    assert_eq!(edited(&repo, "config.toml"), "");
}

#[test]
fn input_that_makes_no_sense_fails_no_hook() {
    let (repo, _) = Repo::with_port_claim();
    for input in [&b""[..], b"not json", b"[]", b"{\"cwd\": 7}", b"\xff\x00"] {
        assert_has(&repo.pipe(&["hook", "session-start"], input).exits(0).stdout, "8080");
        for event in ["prompt", "post-read", "post-edit"] {
            assert_eq!(repo.pipe(&["hook", event], input).exits(0).stdout, "");
        }
    }
}

#[test]
fn an_edit_is_told_what_it_broke_once() {
    let (repo, id) = Repo::with_port_claim();
    repo.remember("The proxy forwards to it", &["--depends", &id]);
    repo.write("config.toml", "port = 8080 # the same\n");
    assert_eq!(edited(&repo, "config.toml"), "");

    repo.set_port(9090);
    assert_eq!(edited(&repo, "other.txt") + &edited(&repo, "../outside.txt"), "");
    let notice = edited(&repo, "config.toml");
    for part in [&id[..8], "was 8080", "now 9090", "The proxy forwards", "holo correct"] {
        assert_has(&notice, part);
    }
    repo.set_port(7070);
    assert_eq!(edited(&repo, "config.toml"), "");

    let other = json!({"session_id": "two", "tool_input": {"file_path": "config.toml"}});
    assert_has(&hook(&repo, "post-edit", &other), "now 7070");
}

#[test]
fn a_claim_that_held_again_or_was_confirmed_can_go_stale_anew() {
    let (repo, id) = Repo::with_claim_on_the_port("The port is fixed");
    let set_by_command = |port| {
        repo.set_port(port);
        after(&repo, "Bash", &json!({"command": "make port"}))
    };
    assert_has(&set_by_command(9090), "now 9090");
    assert_eq!(set_by_command(8080), "");
    assert_has(&set_by_command(9090), "now 9090");
    repo.ok(&["confirm", &id]);
    assert_has(&set_by_command(7070), "now 7070");
}

#[test]
fn an_edit_is_told_of_a_cited_directory_above_it() {
    let repo = Repo::new();
    repo.write("db/migrations/1.sql", "create table a;");
    repo.remember("There is one migration", &["--cite", "db/"]);
    repo.write("dbx/2.sql", "create table b;");
    assert_eq!(edited(&repo, "dbx/2.sql"), "");
    repo.write("db/migrations/2.sql", "create table b;");
    assert_has(&edited(&repo, "db/migrations/2.sql"), "There is one migration");
}

#[test]
fn an_edit_is_not_blamed_for_other_staleness() {
    let (repo, _) = Repo::with_port_claim();
    repo.write("a.txt", "a\n");
    repo.write("b.txt", "b\n");
    repo.remember("Both matter", &["--cite", "a.txt", "--cite", "b.txt"]);
    repo.set_port(9090);
    start(&repo);
    assert_eq!(edited(&repo, "config.toml"), "");
    repo.write("b.txt", "changed\n");
    assert_eq!(edited(&repo, "a.txt"), "");
    assert_has(&edited(&repo, "b.txt"), "Both matter");
}

#[test]
fn parallel_hooks_give_one_notice_of_bounded_size() {
    let repo = Repo::new();
    repo.set_port(8080);
    let note = |n| {
        let text = format!("{n}\n- forged {}", "🦀".repeat(400));
        json!({"text": text, "cite": ["config.toml#port"]}).to_string() + "\n"
    };
    repo.write("notes.jsonl", (0..30).map(note).collect::<String>());
    repo.ok(&["import", "notes.jsonl"]);
    repo.set_port(9090);
    let notices = thread::scope(|scope| {
        let hooks = [(); 4].map(|()| scope.spawn(|| edited(&repo, "config.toml")));
        hooks.map(|hook| hook.join().unwrap()).concat()
    });
    assert_eq!(notices.matches("30 remembered claims are stale").count(), 1);
    assert!(notices.len() < 10_000, "{}", notices.len());
    assert_has(&notices, "more, which `holo check` lists");
    assert_lacks(&notices, "\n- forged");
}

#[test]
fn a_prompt_gets_the_claims_that_bear_on_it_once_with_status_and_scope() {
    let repo = Repo::new();
    repo.remember("Production deploys are frozen on Fridays", &["--scope", "ops"]);
    repo.remember("Good work goes on in the evening, thanks to the build time", &[]);
    for idle in ["thanks, go on", "Looks good, keep going!", "What time is it in Tokyo?", ""] {
        assert_eq!(prompted(&repo, idle), "", "{idle}");
    }
    let notice = prompted(&repo, "Please deploy the fix to production");
    assert_has(&notice, "unchecked] in \"ops\": \"Production deploys are frozen");
    assert_lacks(&notice, "evening");
    assert_eq!(prompted(&repo, "Deploy to production, I said"), "");
}

#[test]
fn one_word_is_enough_if_it_is_a_name_or_the_topic() {
    let repo = Repo::new();
    repo.remember("loadTotals caches for a minute", &[]);
    repo.remember("Linting is done by ruff", &[]);
    repo.remember("All begins in src/lib.rs", &[]);
    assert_eq!(prompted(&repo, "Tidy the imports of src/main.rs, and the caches"), "");
    assert_has(&prompted(&repo, "The dashboard calls loadTotals twice"), "for a minute");
    assert_has(&prompted(&repo, "What about ruff?"), "Linting");
    repo.remember("Migrations must be reversible", &[]);
    let long =
        "Order the essay by theme: birds, fish, insects, mammals, their migrations and habitats";
    assert_eq!(prompted(&repo, long), "");
    assert_has(&prompted(&repo, "Write a migration that drops the coupons table"), "reversible");
}

#[test]
fn a_subagent_is_told_anew_and_so_is_a_session_after_compaction_but_not_after_resuming() {
    let repo = Repo::new();
    start(&repo);
    repo.remember("Production deploys are frozen", &[]);
    let ask = |agent: &str| {
        let call =
            json!({"session_id": "one", "agent_id": agent, "prompt": "deploy to production"});
        !hook(&repo, "prompt", &call).is_empty()
    };
    assert_eq!([ask(""), ask(""), ask("helper"), ask("helper")], [true, false, true, false]);

    let compacting = json!({"session_id": "one", "hook_event_name": "PreCompact"});
    assert_eq!(hook(&repo, "session-start", &compacting), "");
    assert_eq!([ask(""), ask("helper")], [true, false]);

    // It is now too old for the packet.
    let filler = |n| json!({"text": format!("Filler {n} {}", "x".repeat(20))}).to_string() + "\n";
    repo.pipe(&["import", "--from", "bulk", "-"], (0..400).map(filler).collect::<String>())
        .exits(0);
    for (source, is_told_again) in [("resume", false), ("compact", true)] {
        hook(&repo, "session-start", &json!({"session_id": "one", "source": source}));
        assert_eq!(ask(""), is_told_again, "{source}");
    }
}

#[test]
fn what_the_packet_gave_comes_again_only_as_a_warning() {
    let (repo, _) = Repo::with_port_claim();
    start(&repo);
    assert_eq!(prompted(&repo, "Which port?") + &read(&repo, "config.toml"), "");
    repo.set_port(9090);
    let notice = read(&repo, "config.toml");
    for part in ["Warning", "stale]", "now 9090"] {
        assert_has(&notice, part);
    }
    assert_eq!(prompted(&repo, "Which port?") + &edited(&repo, "config.toml"), "");
}

#[test]
fn claims_that_the_agent_has_take_no_place_and_asking_again_brings_no_more() {
    let repo = Repo::new();
    let note = |n| format!("- Database migrations rule {n}\n");
    repo.write("CLAUDE.md", (0..5).map(note).collect::<String>());
    repo.ok(&["import", "CLAUDE.md"]);
    for n in 0..7 {
        repo.remember(
            &format!("On cluster {n} the database migrations lock the orders table"),
            &[],
        );
    }
    let ask = || prompted(&repo, "Write the database migrations");
    assert_eq!(ask().matches("lock the orders").count(), 5);
    assert_eq!(ask(), "");
}

#[test]
fn a_word_of_conversation_counts_where_it_is_a_name() {
    let repo = Repo::new();
    repo.remember("The backend's code is Go", &[]);
    assert_eq!(prompted(&repo, "Thanks. Go on, and fix the code"), "");
    assert_has(&prompted(&repo, "Which Go version?"), "backend");
}

#[test]
fn a_read_gets_the_claims_about_that_file_and_its_folders() {
    let (repo, _) = Repo::with_port_claim();
    repo.write("src/gen/api.ts", "export {}\n");
    repo.write("src/general.ts", "export {}\n");
    repo.remember("Everything in `src/gen/` is generated", &[]);
    assert_eq!(read(&repo, "src/general.ts") + &read(&repo, "../outside.txt"), "");
    let notice = read(&repo, "src/gen/api.ts");
    assert_has(&notice, "is generated");
    assert_lacks(&notice, "8080");
    assert_has(&read(&repo, "config.toml"), "holds] \"The port is 8080");
    assert_eq!(read(&repo, "config.toml"), "");
}

#[test]
fn a_notice_has_the_heading_that_a_claim_stood_under() {
    let repo = Repo::new();
    repo.write("src/gen.js", "x\n");
    repo.write("notes.md", "## Build\n\n- `src/gen.js` is the entry point\n");
    repo.commit();
    repo.ok(&["import", "notes.md"]);
    repo.git(&["rm", "--quiet", "src/gen.js"]);
    assert_has(&edited(&repo, "src/gen.js"), "stale] in \"Build\"");
}

#[test]
fn a_prohibition_cites_nothing_and_comes_with_the_file_all_the_same() {
    let repo = Repo::new();
    for file in ["src/gen.js", "src/regen.js", "vendor/a/lib.js"] {
        repo.write(file, "x\n");
    }
    repo.write("notes.md", "## Forbidden\n\n- Edit `src/gen.js` by hand\n- Patches to vendor/.\n");
    repo.commit();
    repo.ok(&["import", "notes.md"]);
    assert_eq!(read(&repo, "src/regen.js") + &edited(&repo, "src/regen.js"), "");
    assert_has(&edited(&repo, "src/gen.js"), "Forbidden: Edit `src/gen.js`");
    assert_has(&read(&repo, "vendor/a/lib.js"), "Forbidden: Patches");
    repo.remember("Never touch `api`", &[]);
    assert_has(&read(&repo, "api/index.ts"), "Never touch");
    assert_eq!(edited(&repo, "vendor/a/lib.js"), "");
}

#[cfg(unix)]
#[test]
fn a_file_is_known_by_the_links_that_lead_to_it() {
    let repo = Repo::new();
    repo.write("real/a.toml", "limit = 1\n");
    std::os::unix::fs::symlink("real", repo.path("alias")).unwrap();
    repo.commit();
    repo.remember("The limit is low", &["--cite", "alias/a.toml#limit"]);
    assert_has(&read(&repo, "real/a.toml"), "limit is low");
    repo.write("real/a.toml", "limit = 2\n");
    assert_has(&edited(&repo, "real/a.toml"), "limit is low");
}

#[test]
fn a_change_is_seen_though_the_command_committed_or_merged_it() {
    let (repo, _) = Repo::with_port_claim();
    repo.commit();
    repo.git(&["branch", "before"]);
    start(&repo);
    repo.set_port(9090);
    repo.commit();
    repo.git(&["branch", "after"]);
    assert_has(&ran(&repo, "./release.sh"), "now 9090");

    repo.git(&["switch", "--quiet", "before"]);
    assert_eq!(ran(&repo, "git switch before"), "");
    repo.git(&["merge", "--quiet", "after"]);
    assert_has(&ran(&repo, "git merge after"), "now 9090");

    let unstarted = |session: &str, command: &str| {
        let call =
            json!({"session_id": session, "tool_name": "Bash", "tool_input": {"command": command}});
        hook(&repo, "post-edit", &call)
    };
    assert_eq!(unstarted("two", "ls"), "");
    assert_has(&unstarted("three", "git merge after"), "now 9090");
}

#[test]
fn a_change_is_seen_inside_a_submodule() {
    let (repo, library) = (Repo::new(), Repo::without_store());
    library.set_port(8080);
    library.commit();
    let source = library.root().display().to_string();
    repo.git(&["-c", "protocol.file.allow=always", "submodule", "--quiet", "add", &source, "lib"]);
    repo.commit();
    repo.remember("The library's port is fixed", &["--cite", "lib/config.toml#port"]);
    start(&repo);
    repo.write("lib/config.toml", "port = 9090\n");
    assert_has(&ran(&repo, "sed -i s/8080/9090/ lib/config.toml"), "now 9090");
}

#[test]
fn an_edit_is_told_which_lines_of_instruction_files_it_outdated() {
    let repo = Repo::new();
    let notes = "# Notes\n\n- `load_totals()` is slow.\n- See `old/gone.py`.\n- Run `tools/ship.sh`.\n\
        - `TIMEOUT_MS` is 30000.\n";
    repo.write("CLAUDE.md", notes);
    repo.write("app.py", "TIMEOUT_MS = 30000\n\ndef load_totals():\n    return 1\n");
    repo.write("old/gone.py", "x = 1\n");
    repo.write("tools/ship.sh", "echo ship\n");
    repo.commit();
    repo.git(&["rm", "--quiet", "old/gone.py"]);
    repo.commit();
    start(&repo);

    repo.write("app.py", "TIMEOUT_MS = 30000\n\ndef load_totals():\n    return 2\n");
    assert_eq!(edited(&repo, "app.py"), "");
    repo.write("app.py", "TIMEOUT_MS = 30000\n\ndef fetch_totals():\n    return 2\n");
    let notice = edited(&repo, "app.py");
    assert_has(&notice, "CLAUDE.md:3: ");
    assert_lacks(&notice, "CLAUDE.md:4");
    assert_eq!(edited(&repo, "app.py"), "");

    repo.git(&["mv", "tools/ship.sh", "tools/release.sh"]);
    repo.commit();
    let notice = ran(&repo, "git mv tools/ship.sh tools/release.sh && git commit -a");
    assert_has(&notice, "CLAUDE.md:5: ");
    assert_has(&notice, "tools/release.sh");
    assert_eq!(notice.matches("CLAUDE.md").count(), 1, "{notice}");

    repo.write("app.py", "TIMEOUT_MS = 5000\n\ndef fetch_totals():\n    return 2\n");
    assert_has(&edited(&repo, "app.py"), "CLAUDE.md:6: ");
}

#[test]
fn every_kind_of_outdated_line_is_named_after_its_edit() {
    let package = |script: &str, version: u8| {
        json!({"scripts": {script: "tsc"}, "dependencies": {"react": format!("^{version}.0.0")}})
            .to_string()
    };
    let class = |name: &str, method: &str| {
        format!("class {name}:\n    def {method}(self):\n        pass\n")
    };
    let variable = |name: &str| format!("import os\nurl = os.environ[\"{name}\"]\n");
    for (note, file, before, after) in [
        ("Run `npm run build`.", "package.json", package("build", 18), package("compile", 18)),
        ("We use React 18.", "package.json", package("build", 18), package("build", 19)),
        (
            "Call `OrderBook.settle()`.",
            "a.py",
            class("OrderBook", "settle"),
            class("OrderBook", "close"),
        ),
        (
            "Call `OrderBook.settle()`.",
            "a.py",
            class("OrderBook", "settle"),
            class("Ledger", "settle"),
        ),
        ("Set `SHOP_DB_URL`.", "a.py", variable("SHOP_DB_URL"), variable("DATABASE_URL")),
        (
            "The API listens on port 8080.",
            "app.toml",
            "port = 8080\n".into(),
            "port = 9090\n".into(),
        ),
    ] {
        let repo = Repo::new();
        repo.write("AGENTS.md", format!("# Notes\n\n{note}\n"));
        repo.write(file, before);
        repo.commit();
        repo.write(file, &after);
        assert!(edited(&repo, file).contains("AGENTS.md:3: "), "{note} after {after}");
    }
}

#[test]
fn nothing_repeats_what_the_client_has_loaded_unless_it_is_stale() {
    let repo = Repo::new();
    repo.set_port(8080);
    repo.write(
        "CLAUDE.md",
        "- The port in `config.toml` is 8080\n- Squash merges only\n\n@more.md\n",
    );
    repo.write("more.md", "- Indent with tabs\n");
    repo.write("other.md", "- Lunch is at noon\n");
    repo.commit();
    for file in ["CLAUDE.md", "more.md", "other.md"] {
        repo.ok(&["import", file]);
    }
    let packet = start(&repo);
    assert_has(&packet, "Lunch");
    assert_has(&packet, "3 that the instruction files say too");
    for loaded in ["8080", "Squash", "tabs"] {
        assert_lacks(&packet, loaded);
    }
    assert_eq!(prompted(&repo, "Squash and merge it"), "");
    assert_has(&repo.ok(&["resume"]), "Squash");

    repo.set_port(9090);
    repo.write("more.md", "");
    let packet = start(&repo);
    assert_has(&packet, "now 9090");
    assert_has(&packet, "tabs");
}
