use super::*;

/// `text` after each change, written `KEY: OLD => NEW`, `path: ..` or `name: ..`. A `?` follows a
/// text that is not certain, and `-` stands for none.
fn reworded(text: &str, changes: &[&str]) -> String {
    let replacement = |change: &&str| {
        let (key, sides) = change.split_once(": ").unwrap();
        let sides = <[&str; 2]>::from(sides.split_once(" => ").unwrap());
        match key {
            "path" => Replacement::Path(sides.map(str::to_owned)),
            "name" => Replacement::Name(sides.map(str::to_owned)),
            _ => Replacement::Values(vec![NewValue::of(key, sides)]),
        }
    };
    let replacements: Vec<_> = changes.iter().map(replacement).collect();
    let unchanged = Unchanged { paths: vec!["src/kept.rs"], ..Unchanged::default() };
    shown(reword(text, &replacements.iter().collect::<Vec<_>>(), &unchanged))
}

fn shown(rewording: Option<Rewording>) -> String {
    rewording.map_or("-".to_owned(), |own| own.text + if own.is_certain { "" } else { " ?" })
}

/// Each case is a line: `CHANGE & CHANGE | TEXT | EXPECTED`.
#[track_caller]
fn check(cases: &str) {
    let wrong = cases.trim().lines().filter_map(|case| {
        let [changes, text, expected] = case.trim().split(" | ").collect::<Vec<_>>()[..] else {
            panic!("{case}")
        };
        let found = reworded(text, &changes.split(" & ").collect::<Vec<_>>());
        (found != expected).then(|| format!("{case}\n    but it is: {found}\n"))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "\n{wrong}");
}

#[test]
fn a_number_keeps_its_spelling() {
    check(
        "port: 8080 => 9090 | The port is 8080. | The port is 9090.
        port: 8080 => 9090 | Né à :8080. | Né à :9090.
        max_rows: 1000 => 25000 | At most 1,000 rows | At most 25,000 rows
        max_rows: 1_000usize => 2_000usize | At most 1000 rows | At most 2000 rows
        timeout_ms: 30000 => 45000 | The timeout is 30s | The timeout is 45s
        timeout_ms: 30000 => 1000 | The timeout is 30 seconds | The timeout is 1 second
        timeout_ms: 30000 => 45000 | The timeout is 30 seconds (30000 ms) | The timeout is 45 seconds (45000 ms)
        timeout: 30s => 45s | A 30-second timeout | A 45-second timeout
        timeout_seconds: 30 => 45 | An upload may take 30 seconds | An upload may take 45 seconds
        timeout: 30 => 45 | The timeout is 30 seconds, and the cache lasts 30 seconds | -
        ttl: 3600 => 7200 | The TTL is 1 hour | The TTL is 2 hours
        ttl: 3600 => 4000 | The TTL is 1 hour | -
        timeout_seconds: 30 => 45 | The timeout is 30 minutes | -
        retries: 3 => 5 | Three retries are made | Five retries are made
        retries: 3 => 1 | We make 3 retries | We make 1 retries ?
        rate: 0.05 => 0.1 | The sampling rate is 5% | The sampling rate is 10%",
    );
}

#[test]
fn every_place_that_means_the_value_is_rewritten() {
    check(
        "port: 8080 => 9090 | The port is 8080; try `curl localhost:8080/up` | The port is 9090; try `curl localhost:9090/up`
        port: 8080 => 9090 | The port is 8080, so open port 8080 | The port is 9090, so open port 9090
        port: 8080 => 9090 | It exposes 8080, so publish it with -p 8080:8080 | It exposes 9090, so publish it with -p 9090:9090
        line-length: 88 => 120 | 2. Style: 1. Line length: 88 | 2. Style: 1. Line length: 120
        port: 8080 => 9090 & workers: 4 => 8 | Port 8080, with 4 workers | Port 9090, with 8 workers
        min: 2 => 3 & first: 3 => 4 | The first is 3 and the other is 2 | The first is 4 and the other is 3 ?
        port: 80 => 81 & http.port: 80 => 81 | Port 80 | Port 81
        port: 80 => 81 & port: 80 => 82 | Port 80 | -
        port: 8080 => 9090 & workers: 4 => 8 | Port 8080 | -",
    );
}

#[test]
fn a_look_alike_is_never_rewritten() {
    check(
        "port: 80 => 81 | Port 80, not 8080. | Port 81, not 8080. ?
        port: 8080 => 9090 | The port is 18080 | -
        ratio: 1.2 => 1.3 | Version 1.2.3 | -
        limit: 1 => 2 | At most 1,000 | -
        port: 80 => 81 | From 80 to 80 | -
        port: 80 => 81 | The usual port | -
        port: 8080 => 9090 | The port was 8080 until March | -
        port: 8080 => 9090 | The port is not 8080 | -
        port: 8080 => 9090 | The port is 8080. Jenkins runs on port 8080 | -
        port: 8080 => 9090 | The port is 8080 and the admin port is 8080 | -
        port: 8080 => 9090 | Jenkins uses 8080 and the API has 8080 | -
        port: 8080 => 9090 | The port is 8080 here and 9090 in CI | -
        port: 8080 => 9090 | The port range is 8080-8089 | -
        retries: 3 => 5 | Retries are 3 and we run 3 replicas | Retries are 5 and we run 3 replicas ?
        retries: 3 => 5 | Retries are capped, and we run 3 replicas | -
        timeout: 30 => 45 | The timeout is 30, and the cap is twice that, 60 | -
        temperature: 0.2 => checked | The temperature is 0.2 | -
        budget: 8192 => 0.33 | The budget is 8,192 tokens | -
        cache_version: 2 => 4 | Added cache version 2 | -
        log.level: info => warn | See docs/info | -
        level: INFO => DEBUG | Set the level: `INFO`: the usual messages | -
        port: 8080 => 9090 | Where the port is 8080, the proxy clashes | -
        pool: 16 => 64 | Reports wait when all 16 are busy | Reports wait when all 64 are busy ?
        port: 8080 => 9090 | The old service also uses 8080 | The old service also uses 9090 ?
        TIMEOUT: 30 => 5000 | TIMEOUT is 30 seconds | -
        sdk: ^2.2.0 => ^2.3.0 | As of sdk v2.2.0, output is structured | -
        score: 0 => 0.4 | Model: r1-v1:0; Cost: low | -
        provider: codex => You are an architect | The provider is `codex` | -
        bits: 8 => 16 | The bits are in utf-8 | -",
    );
}

#[test]
fn a_version_keeps_its_precision() {
    check(
        "requires-python: >=3.11 => >=3.12 | We need Python 3.11 | We need Python 3.12
        requires-python: >=3.11 => >=3.12 | Python 3.11+; run `python3.11` | Python 3.12+; run `python3.12`
        version: 3.11.2 => 3.12.0 | This is v3.11 | This is v3.12
        express: ^4.18.0 => ^5.1.0 | We use Express 4 with 4 workers | We use Express 5 with 4 workers ?
        express: ^4.18.0 => ^4.19.0 | We use Express 4 | -
        image: postgres:16-alpine => postgres:17-alpine | Postgres 16 | Postgres 17
        requires-python: >=3.9 => >=3.10 | Python 3.9, 3.11 and 3.12 | -
        node-version: 18.x => 24.x | Node 18 or later | -
        node-version: 18.x => 24.x | Node 18.x or later | -
        axios: 1.6.0 => 1.7.4 | axios 1.6.0 leaks memory | -
        react: ^17.0.2 => ^18.2.0 | React 17 has no useId hook | -
        node: >=18 => >=20 | Node 18 is slow to start | -
        node: >=18 => >=20 | Node 18 is required | Node 20 is required
        react: ^17.0.2 => ^18.2.0 | We use React 17 hooks | We use React 18 hooks
        requires-python: >=3.11 => >=3.12 | Python 3.11 added tomllib | -",
    );
}

#[test]
fn a_string_or_a_switch_is_rewritten_in_words() {
    check(
        "region: eu-west-1 => us-east-2 | We deploy to \"eu-west-1\" | We deploy to \"us-east-2\"
        log.level: info => warn | The log level is info | The log level is warn
        log.level: info => warn | The level is `info`, of `debug`, `info` and `warn` | -
        debug: false => true | Debug is off | Debug is on
        debug: False => True | `DEBUG` is False | `DEBUG` is True
        cache.enabled: true => false | Caching is enabled by default | Caching is disabled by default
        no_cache: false => true | The cache is on | The cache is off
        debug: false => true | Debug is off and the cache is on | Debug is on and the cache is on ?
        debug: false => true | Debug is off, so the logs are quiet | -
        debug: false => true | Debug is off for security | -
        region: us-east-1 => eu-west-1 | We deploy to us-east-1 (Virginia) | -
        debug: false => true | Debug is not enabled | -
        debug: false => true | When debug is off the logs are quiet | -
        debug: true => false | Debug output is on stderr | -
        debug: false => true | Debug is on | -",
    );
}

#[test]
fn a_path_is_written_as_the_old_one_was() {
    check(
        "path: src/a.rs => lib/b.rs | See src/a.rs, or [it](./src/a.rs). | See lib/b.rs, or [it](./lib/b.rs).
        path: src/a.rs => src/b.rs | `a.rs` parses; data.rs does not | `b.rs` parses; data.rs does not
        path: src/old => src/new | Models are in `src/old/` | Models are in `src/new/`
        path: src/a.rs => lib/a.rs | `a.rs` parses | `a.rs` parses
        path: src/a.rs => lib/a.rs | `a.rs` is in `src/` | -
        path: src/a.rs => lib/a.rs | `src/a.rs` calls `src/kept.rs` | `lib/a.rs` calls `src/kept.rs`
        path: src/a.rs => lib/a.rs | `src/a.rs` is one of `src/*.rs` | -
        path: tests/data/a/b => tests/other/b | A type such as `a/b` | -
        path: docs/setup.md => docs/dev/setup.md | See [the guide](setup) | See [the guide](setup) ?
        path: docs/setup.md => site/docs/setup.md | See [the guide](setup) | See [the guide](setup)
        path: deploy.sh => ship.sh | Deploy with `./deploy.sh prod` | Deploy with `./ship.sh prod`
        path: db.py => sql.py | Fix a bug in `db.py`. PR #12 | Fix a bug in `db.py`. PR #12 ?
        path: Dockerfile => api/Dockerfile | Create a `Dockerfile` | -
        path: Dockerfile => api/Dockerfile | See [it](Dockerfile) | See [it](api/Dockerfile)
        path: CLAUDE.md => docs/CLAUDE.md | Tell your agent so in your `CLAUDE.md` | -
        path: src/cli.rs => src/cli/mod.rs | Flags are in `cli.rs` | Flags are in `cli/mod.rs`
        path: .plugin/skills => skills | Point it at `./.plugin` for `.plugin/skills` | -
        path: p/a.json => p/.meta/a.json | It reads `p/a.json`, not one in `.meta/` | -
        path: a.toml => conf/a.toml | `a.toml` is in the root | `conf/a.toml` is in the root ?
        path: src/a.js => src/a.ts | `src/a.js` is plain JavaScript | `src/a.ts` is plain JavaScript ?",
    );
}

#[test]
fn a_name_is_replaced_where_it_is_a_name() {
    check(
        "name: get_user => load_user | get_user caches; call `db.get_user(id)`, not `get_users` | load_user caches; call `db.load_user(id)`, not `get_users`
        name: Queue.drain => Queue.flush | `Queue.drain()` empties it | `Queue.flush()` empties it
        name: Queue.drain => Queue.flush | `Queue.drain` calls `Pool.drain` | `Queue.flush` calls `Pool.drain` ?
        name: JobQueue.drain => TaskQueue.drain | `JobQueue.drain` empties a JobQueue | `TaskQueue.drain` empties a TaskQueue
        name: shop => store | Set SHOP_HOME, then run `shop up` | -
        name: shop => store | `shop up`, or `system('shop up')` | -
        name: prod.port => dev.port | Production listens on 80 | Production listens on 80 ?
        name: USE_LOCAL => USE_SYSTEM | `USE_LOCAL` picks the local one | -
        name: lint => check | Run `make lint` to lint | Run `make check` to lint
        name: test => unit | Run `npm test`, then `npm run test:e2e` | Run `npm run unit`, then `npm run test:e2e`
        name: get_user => load_user | `get_user` is in `get_user.py` | `load_user` is in `get_user.py` ?",
    );
}

#[test]
fn a_dependent_follows_only_what_it_spells() {
    let port = ["The port is 8080", "The port is 9090"];
    for (text, versions, expected) in [
        ("Health checks call localhost:8080", port, "Health checks call localhost:9090"),
        ("The proxy forwards to port 8080", port, "The proxy forwards to port 9090"),
        ("The proxy forwards to the API", port, "-"),
        ("Metrics are on 18080", port, "-"),
        ("Edit src/a.rs first", ["It is in src/a.rs", "It is in lib/a.rs"], "Edit lib/a.rs first"),
        ("Mock get_user", ["get_user caches", "load_user caches"], "Mock load_user"),
        (
            "CI has Python 3.11",
            ["We need Python 3.11", "We need Python 3.12"],
            "CI has Python 3.12",
        ),
        ("Debug is off, so logs are quiet", ["Debug is off", "Debug is on"], "-"),
        ("Use port 8080", ["The port is 8080", "The port is 9090 in CI only"], "-"),
    ] {
        assert_eq!(shown(reword_dependent(text, versions)), expected, "{text}");
    }
}
