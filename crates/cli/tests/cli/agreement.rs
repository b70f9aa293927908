//! A text never holds on evidence that has another value than it spells.

use crate::support::{Repo, assert_has};

/// A file, how it is cited, and its content with a value in place of `{}`.
const PLACES: [(&str, &[&str], &str); 5] = [
    ("a.toml", &["--cite", "a.toml#jobs"], "workers = 50\njobs = {}\n"),
    ("a.ini", &["--cite", "a.ini:2"], "[pool]\njobs = {}\n"),
    ("a.py", &["--cite", "a.py::MAX_JOBS"], "MAX_JOBS = {}\n"),
    (
        "a.rs",
        &["--cite", "a.rs::run"],
        "fn run() {\n    let pool = Pool::new({});\n    pool.start();\n}\n",
    ),
    ("a.sh", &["--cite", "a.sh:1-2"], "set -e\nmake -j {} all\n"),
];

fn with_claim(
    text: &str,
    (file, cite, content): (&str, &[&str], &str),
) -> (Repo, String, impl Fn(&Repo, &str)) {
    let set = move |repo: &Repo, value: &str| repo.write(file, content.replace("{}", value));
    let repo = Repo::new();
    set(&repo, "50");
    repo.commit();
    let id = repo.remember(text, cite);
    assert_eq!(repo.status(&id), "holds");
    (repo, id, set)
}

#[test]
fn a_text_that_spells_the_old_value_is_not_bound_to_the_new_one() {
    for place @ (file, cite, _) in PLACES {
        let (repo, id, set) = with_claim("At most 50 run at once", place);
        set(&repo, "5");
        assert_has(
            &repo.refuses(&["confirm", &id], 1, "cannot_recite"),
            "it has 5, and the text says 50",
        );
        repo.refuses(&[&["confirm", &id], cite].concat(), 1, "cannot_recite");
        let reworded = repo.correct(&id, "At most 50 run together", &[]);
        assert_eq!(repo.status(&reworded), "stale", "{file}");
        assert_eq!(
            repo.status(&repo.correct(&reworded, "At most 5 run together", &[])),
            "holds",
            "{file}"
        );
    }
}

#[test]
fn a_correction_made_before_the_edit_holds_once_that_is_made() {
    for place @ (file, ..) in PLACES {
        let (repo, old, set) = with_claim("At most 50 run at once", place);
        repo.git(&["switch", "--quiet", "--create", "feature"]);
        let new = repo.correct(&old, "At most 8 run at once", &[]);
        assert_eq!(repo.status(&new), "stale", "{file}");
        set(&repo, "8");
        assert_eq!(repo.status(&new), "holds", "{file}");
        repo.commit();
        repo.git(&["switch", "--quiet", "main"]);
        assert_eq!(repo.ids("resume", &[], "usable"), [old], "{file}");
    }
}

#[test]
fn a_text_that_spells_no_value_follows_its_evidence() {
    for place in PLACES {
        let (repo, id, set) = with_claim("Since 2021 the pool is bounded", place);
        set(&repo, "5");
        assert_eq!(repo.json(&["confirm", &id])["status"], "holds");
    }
}

#[test]
fn a_word_is_a_value_too() {
    let repo = Repo::new();
    repo.write("a.yaml", "level: debug\n");
    let id = repo.remember("Logs are written at debug", &["--cite", "a.yaml#level"]);
    repo.write("a.yaml", "level: warn\n");
    repo.refuses(&["confirm", &id], 1, "cannot_recite");
    repo.write("a.yaml", "level: debug\n");
    let new = repo.correct(&id, "Logs are now written at info", &[]);
    assert_eq!(repo.status(&new), "stale");
    repo.write("a.yaml", "level: info\n");
    assert_eq!(repo.status(&new), "holds");
}

#[test]
fn a_new_claim_is_stale_if_it_misstates_what_it_cites() {
    let repo = Repo::new();
    repo.write("a.toml", "timeout_ms = 30000\nmode = \"safe\"\nserde = \"^1.0.200\"\n");
    for (text, key, status) in [
        ("It gives up after 45 seconds", "timeout_ms", "stale"),
        ("It gives up after 30 seconds", "timeout_ms", "holds"),
        ("It gives up after 30 minutes", "timeout_ms", "stale"),
        ("It gives up after 30000 seconds", "timeout_ms", "stale"),
        ("It gives up after 30 tries", "timeout_ms", "stale"),
        ("The timeout was raised in 2024", "timeout_ms", "holds"),
        ("The timeout is more than 10 seconds", "timeout_ms", "holds"),
        ("The mode is `fast`", "mode", "stale"),
        ("The mode is important", "mode", "holds"),
        ("We are on serde 1", "serde", "holds"),
        ("We are on serde 2", "serde", "stale"),
    ] {
        let claim = repo.json(&["remember", text, "--cite", &format!("a.toml#{key}")]);
        assert_eq!(claim["status"], status, "{text}");
    }
    assert_eq!(repo.json(&["remember", "`timeout_ms` is 30000 ms"])["status"], "holds");
    assert_ne!(repo.json(&["remember", "`timeout_ms` is 30000 seconds"])["status"], "holds");
    let exact =
        ["remember", "It gives up after 3 tries", "--cite", "a.toml#timeout_ms", "--no-cite"];
    assert_eq!(repo.json(&exact)["status"], "holds");
}

#[test]
fn only_a_confirmation_or_a_new_expiry_revives_an_expired_claim() {
    let (repo, _) = Repo::with_port_claim();
    let id = repo.remember("The prot is open", &["--cite", "config.toml", "--expires", "1s"]);
    while repo.status(&id) != "stale" {
        std::thread::sleep(std::time::Duration::from_millis(200));
    }
    let mended = repo.correct(&id, "The port is open", &[]);
    assert_eq!(repo.status(&mended), "stale");
    let renewed = repo.correct(&mended, "The port is open this week", &["--expires", "7d"]);
    assert_eq!(repo.status(&renewed), "holds");
}
