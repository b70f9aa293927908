//! Recognises text that looks like a credential. A ledger is shared and keeps everything, so a
//! secret is best refused before it is written.
//!
//! Text that only names a secret passes: `password = os.environ["DB_PASSWORD"]` must be citable.

mod assignment;
mod catalog;
mod command;
mod passwords;
mod token;
mod url;
mod value;

pub use passwords::without_passwords;

/// What kind of credential `text` seems to hold, if any.
pub fn find(text: &str) -> Option<&'static str> {
    find_as_written(text).or_else(|| find_as_written(&unescaped(text)?))
}

/// `text` as it reads outside a JSON string, if that differs. There an escaped quote hides a value,
/// and the `n` of a line break joins the token after it.
fn unescaped(text: &str) -> Option<String> {
    const ESCAPES: [(&str, &str); 4] =
        [("\\n", "\n"), ("\\r", "\r"), ("\\t", "\t"), ("\\\"", "\"")];
    let undo = |text: String, (escape, plain): &(&str, &str)| text.replace(escape, plain);
    text.contains('\\').then(|| ESCAPES.iter().fold(text.to_owned(), undo))
}

fn find_as_written(text: &str) -> Option<&'static str> {
    token::find(text)
        .or_else(|| url::find(text))
        .or_else(|| assignment::has_secret(text).then_some("a password or key with its value"))
        .or_else(|| command::has_password(text).then_some("a password in a command"))
        .or_else(|| catalog::find(text))
}

#[cfg(test)]
mod tests {
    use super::token::TOKENS;
    use super::*;

    #[test]
    fn finds_credentials() {
        // Put together here, so that no scanner takes this file for a leak.
        let filler = "Zq7".repeat(20);
        let tokens = TOKENS.iter().map(|(prefix, ..)| format!("use ({prefix}{filler})"));
        let others = [
            format!("-----BEGIN OPENSSH {} KEY-----\n{filler}", "PRIVATE"),
            format!("**Password:** {filler}"),
            format!("DB_PASS={filler}"),
            format!("<password>{filler}</password>"),
            format!("const API_KEY: &str = \"{filler}\";"),
            format!("psql --password {filler}"),
            format!("The password for staging is {filler}"),
            format!("auth=eyJ{filler}.eyJ{filler}.{filler}"),
            format!("postgres://app:{}@db/main", "hunter"),
            format!("DB_PASSWORD='{}'", &filler[..9]),
            format!("\"apiKey\": \"{filler}\","),
            format!("Authorization: Bearer {filler}"),
            format!("The staging password is {}.", &filler[..9]),
            format!("The password is {} hashed", &filler[..9]),
            format!("postgres://app:your_{}@db/main", &filler[..9]),
            format!("sk-xxxxxxxxxxxxxxxxxxxx-{filler}"),
            format!("`-----BEGIN {} KEY-----\n{filler}`", "PRIVATE"),
            format!("-----BEGIN RSA {} KEY-----", "PRIVATE"),
            format!("os.getenv(\"DB_PASSWORD\", \"{}\")", &filler[..9]),
            format!("- name: DB_PASSWORD\n  value: {}", &filler[..9]),
            format!("{{\"name\":\"DB_PASSWORD\",\"value\":\"{}\"}}", &filler[..9]),
            format!("| password | {} |", &filler[..9]),
            format!("staging creds: admin:{}", &filler[..9]),
            format!("password: {}", "plum.pear.quince"),
        ];
        for text in tokens.chain(others) {
            assert!(find(&text).is_some(), "{text}");
            let in_json = format!("{{\"note\": {:?}}}", format!("Use this:\n{text}\nThanks"));
            assert!(find(&in_json).is_some(), "{in_json}");
        }
    }

    #[test]
    fn finds_a_password_whatever_it_is_made_of() {
        let passwords =
            ["Maple.Tree77", "Fir3:c0ne", "xK7(mP2)q!", "p@ss/w#rd9", "quincejelly", "PlumPearFig"];
        let settings = [
            "DB_PASSWORD=§",
            "export MYSQL_PWD='§'",
            "SMTP_PASS_PROD=§ ./send",
            "JWT_SECRET=§",
            "Server=db;Uid=app;Pwd=§;Port=1",
            "password: §\nuser: app",
            "{\"adminPassword\": \"§\"}",
            "config['password'] = '§'",
            "<add key=\"Password\" value=\"§\"/>",
            "The admin password is §.",
            "The password for the staging box is `§`",
            "mysql -u root -p§ shop",
            "sshpass -p '§' ssh box",
            "curl -s \\\n  -u me:§ localhost",
            "CREATE USER app IDENTIFIED BY '§';",
            "redis://:§@cache:6379/0",
        ];
        for text in settings.iter().flat_map(|form| passwords.map(|word| form.replace('§', word)))
        {
            assert!(find(&text).is_some(), "{text}");
        }
    }

    #[test]
    fn finds_the_tokens_of_many_providers() {
        let random = |alphabet: &str, length| -> String {
            let letters = alphabet.chars().cycle().step_by(7);
            letters.take(length).collect()
        };
        let hex = |length| random("0123456789abcdef", length);
        let mixed = |length| random("aB3cD4eF5gH6iJ7kL8mN9oP0qR1sT2", length);
        for (text, kind) in [
            (format!("Mail goes out with SG.{}.{}", mixed(22), mixed(43)), "sendgrid"),
            (format!("use dop_v1_{} there", hex(64)), "digitalocean"),
            (format!("shpat_{}", hex(32)), "shopify"),
            (format!("MAIL_API_KEY=SG.{0}.{0}", mixed(24)), "with its value"),
            (format!("https://hooks.chat.example/services/T01/B02/{}", mixed(24)), "webhook"),
            (format!("https://chat.example/api/webhooks/12/{}", mixed(68)), "webhook"),
            (format!("https://{}@git.example/a.git", hex(40)), "in a URL"),
            (format!("(eyJ{0}.eyJ{0}.{0})", mixed(20)), "web token"),
        ] {
            assert!(find(&text).is_some_and(|found| found.contains(kind)), "{text}");
        }
    }

    #[test]
    fn lets_placeholders_through() {
        let blank = "x".repeat(60);
        let tokens = TOKENS.iter().map(|(prefix, ..)| format!("KEY={prefix}{blank}"));
        let others = [
            format!("ANTHROPIC_API_KEY=sk-ant-api03-{blank}"),
            format!("AKIA{}", "IOSFODNN7EXAMPLE"),
            format!("ghp_{}", "YourPersonalAccessTokenGoesHere"),
            format!("KEY=\"-----BEGIN {} KEY-----\\n...\"", "PRIVATE"),
            format!("The file starts with `-----BEGIN {} KEY-----`", "PRIVATE"),
        ];
        let logins = ["your_password", "[YOUR-PASSWORD]", "yourpassword", "DB_PASS", "change-me"];
        let logins = logins.map(|password| format!("postgres://app:{password}@db/main"));
        for text in tokens.chain(others).chain(logins) {
            assert_eq!(find(&text), None, "{text}");
        }
    }

    #[test]
    fn lets_talk_of_credentials_through() {
        for text in [
            "The password is stored in Vault, and the token is refreshed hourly",
            "The password is base64-encoded",
            "The password is Argon2id hashed, and the secret is AES-256-GCM-encrypted",
            "Password: PBKDF2-HMAC-SHA256",
            "password = os.environ[\"DB_PASSWORD\"]",
            "password: &str, token: Option<Token2>, secret = sha256_digest(input)",
            "password: DB_PASSWORD_V2",
            "postgres://app:${DB_PASSWORD}@db and postgres://postgres:postgres@localhost:5432/x",
            "ssh://git@example.com:22/repo and http://localhost:8080/a@b",
            "sk-learn-compatible-estimator-interface",
            "http://localhost:8080?email=a@b.com",
            "The secret is prod/billing/stripe-key-v2 in the vault",
            "The password is 12-character minimum",
            "password = settings.db.password",
            "password: ${{ secrets.DB_PASSWORD }}",
            "const password = process.env.S3_PASSWORD ?? form.password2;",
            "connect(password=password, token=self.oauth2_token)",
            "DB_PASSWORD=${DB_PASSWORD:-postgres} PWD=/home/app2 make",
            "POSTGRES_PASSWORD=mysecretpassword and db_password = \"changeme\"",
            "The password is required. The password is case-sensitive, and the password is optional.",
            "The password is in secrets.yaml. Password: see 1Password",
            "{\"password\": \"Password is too short\", \"autocomplete\": \"new-password\"}",
            "mysql -u root -p shop; mysql -p\"$DB_PASS\"; curl -u \"$USER:$TOKEN\" localhost",
            "docker run --name mongo -p 27017:27017 mongo",
            "https://hooks.chat.example/services/T000/B000/XXXXXXXXXXXXXXXXXXXXXXXX",
            "form.get('password', 'username') and | password | varchar(255) |",
            "- name: DB_PASSWORD\n  valueFrom: secretKeyRef",
            "All tests pass: 1204/1204",
            "Fixed in commit 4be1c9d07a52e6f8b3a1d4c7e9f0a2b5c8d1e3f6",
        ] {
            assert_eq!(find(text), None, "{text}");
        }
    }
}
