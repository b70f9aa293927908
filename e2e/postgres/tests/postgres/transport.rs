//! TLS, against a server that has it and one that has not.

use crate::fleet::{Fleet, remember};

#[test]
#[ignore = "needs PostgreSQL"]
fn each_sslmode_demands_what_it_names() {
    let fleet = Fleet::on_postgres();
    let server = fleet.server();
    let refusal = |host: &str, options: &str| {
        let url = format!("{}?{options}", server.url().replace("127.0.0.1", host));
        fleet.host_at(&url).err().map(|error| error.to_string())
    };
    assert!(refusal("127.0.0.1", "sslmode=require").is_some_and(|it| it.contains("TLS")));

    let (ours, other) =
        (server.enable_tls().expect("TLS"), server.authority("other").expect("a CA"));
    let [ours, other] = [ours, other].map(|it| format!("sslrootcert={}", it.display()));
    for (host, options, cause) in [
        ("127.0.0.1", "sslmode=require".to_owned(), None),
        ("127.0.0.1", format!("sslmode=verify-full&{ours}"), None),
        ("localhost", format!("sslmode=verify-ca&{ours}"), None),
        ("localhost", format!("sslmode=verify-full&{ours}"), Some("not valid for name")),
        ("127.0.0.1", format!("sslmode=require&{other}"), Some("UnknownIssuer")),
        ("127.0.0.1", "sslmode=verify-full".to_owned(), Some("UnknownIssuer")),
        ("127.0.0.1", "sslrootcert=absent.crt".to_owned(), Some("cannot read absent.crt")),
    ] {
        match (refusal(host, &options), cause) {
            (None, None) => {}
            (Some(refusal), Some(cause)) if refusal.contains(cause) => {}
            (refusal, _) => panic!("{host} {options}: {refusal:?}"),
        }
    }

    let host = fleet.host();
    remember(&host, "It travelled encrypted");
    let encrypted = "SELECT DISTINCT ssl FROM pg_stat_ssl JOIN pg_stat_activity USING (pid)
                     WHERE application_name = 'holo'";
    assert_eq!(server.sql(encrypted).expect("an answer"), "t");
}

/// The two kinds of certificate that PostgreSQL's manual has people make.
#[test]
#[ignore = "needs PostgreSQL"]
fn a_self_signed_or_a_bare_certificate_will_do() {
    let fleet = Fleet::on_postgres();
    let server = fleet.server();
    let refusal = |options: &str| {
        let opened = fleet.host_at(&format!("{}?{options}", server.url()));
        opened.err().map(|error| error.to_string()).unwrap_or_default()
    };
    let [own, other] = ["own", "other"]
        .map(|name| format!("sslrootcert={}", server.authority(name).expect("a CA").display()));
    server.present("own").expect("TLS");
    assert_eq!(refusal(&own), "");
    assert!(refusal(&other).contains("invalid peer certificate"));
    assert!(refusal(&format!("{own}&sslmode=verify-full")).contains("not valid for name"));

    let openssl = |arguments| server.openssl(arguments).expect("openssl");
    openssl("req -new -nodes -keyout bare.key -out bare.csr -subj /CN=bare");
    openssl("x509 -req -in bare.csr -CA own.crt -CAkey own.key -set_serial 1 -out bare.crt");
    server.present("bare").expect("TLS");
    assert_eq!(refusal("sslmode=require"), "");
    // From 3.2 on, OpenSSL makes version 3 unasked.
    let is_version_one = openssl("x509 -in bare.crt -noout -text").contains("Version: 1");
    assert_eq!(refusal(&own).contains("X.509 version 1"), is_version_one);
}
