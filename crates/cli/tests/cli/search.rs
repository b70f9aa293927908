//! Finding claims by their words.

use std::net::TcpListener;

use serde_json::json;

use crate::support::{Repo, Run, assert_has, each, text};

fn import(repo: &Repo, texts: impl IntoIterator<Item = String>) {
    let lines = texts.into_iter().map(|text| json!({"text": text}).to_string() + "\n");
    repo.pipe(&["import", "--from", "bulk", "--no-cite", "-"], lines.collect::<String>()).exits(0);
}

fn best(repo: &Repo, query: &str) -> String {
    text(&repo.json(&["search", "--", query])["hits"][0]["text"]).to_owned()
}

#[test]
fn the_best_match_comes_first_in_any_form_of_the_word() {
    let repo = Repo::new();
    let best = repo.remember("Deploys: we deploy by deploying the deploy script", &[]);
    let passing = "The wiki has pages on hiring, holidays, expenses, laptops and how we deployed";
    let weak = repo.remember(passing, &[]);
    for other in ["Tests use pytest", "Docs use mdbook", "Builds use make"] {
        repo.remember(other, &[]);
    }
    assert_eq!(repo.found(&["deploying"]), [&*best, &*weak]);
    assert_eq!(repo.found(&["deploy", "--limit", &usize::MAX.to_string()]).len(), 2);
    assert_eq!(repo.found(&["deploy", "--limit", "1"]), [best]);
    assert!(repo.found(&["kubernetes"]).is_empty());
}

#[test]
fn claims_with_only_some_of_the_words_are_marked_as_such() {
    let repo = Repo::new();
    repo.remember("Tests use pytest", &[]);
    assert_eq!(repo.json(&["search", "pytest", "tests"])["partial"], false);
    let loose = repo.json(&["search", "pytest fixtures"]);
    assert_eq!(each(&loose["hits"], "text"), ["Tests use pytest"]);
    assert_eq!(loose["partial"], true);
}

#[test]
fn whatever_is_typed_is_plain_words() {
    let repo = Repo::new();
    let id = repo.remember("Flags AND defaults are parsed in src/main.rs, NOT near the end", &[]);
    repo.remember("Releases ship on Fridays", &[]);
    let typed = ["src/main.rs", "\"flags", "AND", "NOT flags", "NEAR(flags", "end:flags", "-flags"];
    for query in typed.into_iter().chain(["flags*", "^flags", "flags'; DROP TABLE entry; --"]) {
        assert_eq!(repo.found(&[query]), [&*id], "{query}");
    }
    for query in ["*", "\"", "()", "%", ""] {
        assert!(repo.found(&[query]).is_empty(), "{query}");
    }
}

#[test]
fn scripts_without_spaces_are_found_by_substring() {
    let repo = Repo::new();
    let chinese = repo.remember("数据库连接池使用Redis缓存", &[]);
    let japanese = repo.remember("東京のサーバーは毎晩再起動します", &[]);
    let korean = repo.remember("배포는 금요일에 하지 않습니다", &[]);
    for (query, id) in [
        ("连接池", &chinese),
        ("池", &chinese),
        ("redis", &chinese),
        ("Redis缓存", &chinese),
        ("サーバー", &japanese),
        ("再起動", &japanese),
        ("금요일", &korean),
    ] {
        assert_eq!(repo.found(&[query]), [id.as_str()], "{query}");
    }
    assert!(repo.found(&["北海道"]).is_empty());
}

#[test]
fn replaced_text_leads_to_the_current_version_and_retracted_text_nowhere() {
    let repo = Repo::new();
    let current = repo.correct(&repo.remember("Builds use make", &[]), "Builds use ninja", &[]);
    assert_eq!(each(&repo.json(&["search", "make"])["hits"], "text"), ["Builds use ninja"]);
    assert_eq!(repo.found(&["builds"]), [&*current]);
    repo.id(&["retract", &current, "--reason", "nothing is built"]);
    assert!(repo.found(&["builds"]).is_empty());
}

#[test]
fn a_scope_is_a_path_of_whole_labels() {
    let repo = Repo::new();
    let [user, below, other] = ["user", "user/editor", "user2"]
        .map(|scope| repo.remember("Prefers tabs", &["--scope", scope]));
    assert_eq!(repo.listed(&["--scope", "user"]), [&*below, &*user]);
    assert_eq!(repo.found(&["tabs", "--scope", "user"]).len(), 2);
    assert_eq!(repo.found(&["tabs", "--scope", "user2"]), [other]);

    let moved = repo.correct(&below, "Prefers tabs", &["--scope", "team"]);
    assert_eq!(repo.found(&["tabs", "--scope", "user"]), [user]);
    assert_eq!(repo.found(&["tabs", "--scope", "team"]), [moved]);
}

#[test]
fn the_best_match_is_found_however_many_later_claims_share_its_words() {
    let repo = Repo::new();
    repo.remember("Deploy database", &[]);
    import(
        &repo,
        (0..700).map(|n| format!("Meeting {n} was on the deploy rota, lunch and a database")),
    );
    assert_eq!(best(&repo, "deploy database"), "Deploy database");
    assert_eq!(repo.found(&["deploy", "--limit", "1000"]).len(), 701);
}

#[test]
fn replaced_versions_do_not_crowd_out_a_live_claim() {
    let repo = Repo::new();
    let live = "The nightly job that fills the cache was written long ago by the first team";
    repo.remember(live, &[]);
    for n in 0..3 {
        let id = repo.remember(&format!("Cache {n}"), &[]);
        repo.correct(&id, &format!("Queue {n}"), &[]);
    }
    assert_eq!(best(&repo, "cache"), live);
    assert_eq!(repo.found(&["cache"]).len(), 4);
}

#[test]
fn a_question_finds_claims_with_all_of_its_words_and_with_most() {
    let repo = Repo::new();
    let most = repo.remember("Billing retries are capped at five", &[]);
    repo.remember("What a day it was, and how it does rain", &[]);
    let all = repo.remember("Billing retries webhooks for a day", &[]);
    assert_eq!(repo.found(&["How does billing retry its webhooks?"]), [all, most]);
}

#[test]
fn names_are_found_by_their_parts_their_starts_and_their_symbols() {
    let repo = Repo::new();
    let pairs = [
        ("invoice totals", "loadInvoiceTotals caches for a minute"),
        ("maxRetryCount", "MAX_RETRY_COUNT is a last resort"),
        ("github", "GitHub hosts it"),
        ("kube", "We run on Kubernetes"),
        ("configuration", "The config is reloaded"),
        ("C++", "The driver is C++"),
        ("C#", "The launcher is C#"),
        ("C", "The firmware is plain C and small"),
        (".NET", "The reports still need the old .NET"),
        ("net", "Prices are net"),
        ("--force", "Nobody may ever push with --force"),
        ("force", "Use force"),
        ("??", "Prefer ?? for defaults"),
        ("lib/main.rs", "It all starts in the file lib/main.rs"),
        ("main/lib.rs", "See main/lib.rs"),
        ("3f9a127", "Fixed in 3f9a1270bc4d"),
        ("8080", "The port is 8080"),
    ];
    import(&repo, pairs.map(|(_, claim)| claim.to_owned()));
    for (query, claim) in pairs {
        assert_eq!(best(&repo, query), claim, "{query}");
    }
    assert_eq!(repo.json(&["search", "kube"])["partial"], false);
    assert!(repo.found(&["808"]).is_empty());
}

#[test]
fn a_claim_is_found_by_its_scope_and_by_what_it_cites() {
    let repo = Repo::new();
    repo.write("billing/rates.py", "def round_half(x):\n    return x\n");
    repo.write("ledger.txt", "x\n");
    let id = repo.remember(
        "Ties go to even",
        &["--scope", "finance", "--cite", "billing/rates.py::round_half"],
    );
    for query in ["finance", "rates.py", "billing", "round half"] {
        assert_eq!(repo.found(&[query]), [&*id], "{query}");
    }
    assert!(repo.found(&["ledger"]).is_empty());
    repo.ok(&["confirm", &id, "--cite", "ledger.txt"]);
    assert_eq!(repo.found(&["ledger"]), [id]);
}

#[test]
fn without_its_model_a_search_is_by_words_and_says_so_and_fetches_nothing() {
    let repo = Repo::new();
    let hub = TcpListener::bind("127.0.0.1:0").unwrap();
    hub.set_nonblocking(true).unwrap();
    let run = |args: &[&str]| {
        let endpoint = format!("http://{}", hub.local_addr().unwrap());
        Run::of(repo.command(args).env("HF_ENDPOINT", endpoint), b"").exits(0)
    };
    repo.write(repo.store().join("index.semantic"), "");
    run(&["remember", "Tests use pytest"]);
    let reply = run(&["search", "pytest", "--json"]).json();
    assert_eq!(
        (each(&reply["hits"], "text"), &reply["semantic"]),
        (vec!["Tests use pytest"], &json!(false))
    );
    assert_has(&run(&["search", "pytest"]).stdout, "by words only");
    assert!(hub.accept().is_err());

    run(&["index", "--no-semantic"]);
    assert_eq!(repo.json(&["search", "pytest"])["warnings"], json!([]));
}

#[test]
fn a_folder_that_is_not_the_model_is_refused_and_changes_nothing() {
    let repo = Repo::new();
    repo.write("model/vocab.txt", "[PAD]\n");
    repo.write("model/model.safetensors", "weights");
    assert_has(
        &repo.refuses(&["index", "--semantic", "--model", "model"], 2, "unreadable_input"),
        "ends after",
    );
    assert_eq!(repo.json(&["index"])["semantic"], false);
}
