//! Finding claims by their words.

use crate::support::{Repo, each};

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
