//! The environment variables that source code reads or sets.

use regex::Regex;

use super::Family;
use crate::project::lines::{self, group};
use crate::project::{Collector, environment, pattern};

/// A name in quotes, as one group.
const NAME: &str = r#"\s*["'`](\w+)["'`]"#;
/// A literal, as the group `default`. What follows it shows that it is the whole expression.
const LITERAL: &str = concat!(
    r#"\s*(?<default>"[^"\n]*"|'[^'\n]*'|-?[0-9][0-9_.]*|[Tt]rue|[Ff]alse)"#,
    r"(?m:[ \t]*(?:[,;)}\]]|$)|\.to_|\.into)",
);

/// A cheap test that spares most files any further work.
pub(super) fn may_occur(family: Family, source: &str) -> bool {
    let signs: &[&str] = match family {
        Family::C => &["etenv"],
        Family::DotNet => &["EnvironmentVariable"],
        Family::Elixir => &["_env"],
        Family::Go => &["etenv", "LookupEnv", "env:\"", "envconfig:\"", "EnvVars"],
        Family::JavaScript => &[".env"],
        Family::Jvm => &["getenv", "environmentVariable"],
        Family::Php => &["env(", "_ENV"],
        Family::Python => &["environ", "getenv", "envvar"],
        Family::Ruby => &["ENV"],
        Family::Rust => &["env"],
        Family::Shell => &["export", "${"],
        Family::Swift => &["environment[", "getenv"],
    };
    signs.iter().any(|sign| source.contains(sign))
}

/// `code` has no comments.
pub(in crate::project) fn read(family: Family, code: &str, found: &mut Collector) {
    for captures in access(family).captures_iter(code) {
        let default = captures.name("default").map(|literal| lines::unquoted(literal.as_str()));
        environment::set(lines::first_group(&captures).unwrap_or_default(), default, found);
    }
    if family == Family::JavaScript {
        destructuring(code, found);
    }
}

/// How a language names a variable. The first group to match is the name.
fn access(family: Family) -> &'static Regex {
    match family {
        Family::C => pattern!(r"[gs]etenv\(", NAME),
        Family::DotNet => {
            pattern!(r"[GS]etEnvironmentVariable\(", NAME, r"(?:\)\s*\?\?", LITERAL, ")?")
        }
        Family::Elixir => pattern!(r"System\.(?:get|fetch)_env!?\(", NAME, "(?:,", LITERAL, ")?"),
        Family::Go => pattern!(
            r"(?:(?:[GS]etenv|LookupEnv|EnvVars)\(|EnvVars:\s*\[\]string\{|\benv(?:config)?:)",
            r#"\s*"(\w+)[",](?:(?:[\w,]*")?\s*(?:envDefault:|env-default:|default:|,)\s*"#,
            r#"(?<default>"[^"\n]*")[ `)])?"#,
        ),
        Family::JavaScript => pattern!(
            r"\b(?:process|import\.meta|Bun|Deno)\.env(?:\??\.(?:get|has|set)\(",
            NAME,
            r"\)?|(?:\?\.)?\[",
            NAME,
            r"\]|\??\.([A-Z_]\w*|[a-z]+_\w+))(?:\s*(?:\?\?=?|\|\|=?|=)",
            LITERAL,
            ")?",
        ),
        Family::Jvm => pattern!(
            r"(?:getenv(?:\(\)\.get(?:OrDefault)?)?\(|getenv\(\)\[|environmentVariable\()",
            NAME,
            r"(?:(?:,|[)\]]\s*\?:)",
            LITERAL,
            ")?",
        ),
        Family::Php => {
            pattern!(
                r"(?:\b(?:get)?env\(|\$_ENV\[)",
                NAME,
                r"(?:(?:,|[)\]]\s*\?[?:])",
                LITERAL,
                ")?"
            )
        }
        Family::Python => pattern!(
            r"(?:\b(?:environ(?:\[|\.(?:get|setdefault|pop)\()|getenv\(|envvar\s*=)",
            NAME,
            r#"|["'](\w+)["'] (?:not )?in os\.environ)(?:(?:,(?:\s*default=)?|\) or|\]\s*=)"#,
            LITERAL,
            ")?",
        ),
        Family::Ruby => pattern!(
            r"\bENV(?:\[|\.(?:fetch|key\?|has_key\?|include\?)[( ])",
            NAME,
            r"(?:(?:,|\)\s*\{|\](?:\.presence)?\s*(?:\|\|=?|=))",
            LITERAL,
            ")?",
        ),
        Family::Rust => pattern!(
            r"(?:\benv::(?:var|var_os|set_var)\(|\b(?:option_)?env!\(|[(,]\s*env\s*=|\.env\()",
            NAME,
            r"(?:(?:\)\s*\.unwrap_or(?:_else)?\((?:\|_\|)?|,(?:\s*default_value(?:_t)?\s*=)?)",
            LITERAL,
            ")?",
        ),
        Family::Shell => pattern!(
            r"(?:\bexport[ \t]+([A-Za-z_]\w*)=?|\$\{([A-Z_][A-Z0-9_]*):?[-=?])",
            r#"(?:(?<default>"[^"$\n]*"|'[^'\n]*'|[\w./:@+-]+)(?m:[;}]|[ \t]*$))?"#,
        ),
        Family::Swift => {
            pattern!(r"(?:\benvironment\[|getenv\()", NAME, r"(?:\]\s*\?\?", LITERAL, ")?")
        }
    }
}

/// `const { PORT = 3000, HOST: host } = process.env`.
fn destructuring(code: &str, found: &mut Collector) {
    let statement = pattern!(r"\{([^{}]*)\}\s*=\s*(?:process|import\.meta|Bun)\.env\b");
    let binding = pattern!(r"^\s*(\w+)(?:[^=]*=", LITERAL, ")?");
    for (_, [bindings]) in statement.captures_iter(code).map(|c| c.extract()) {
        for captures in bindings.split(',').filter_map(|text| binding.captures(text)) {
            environment::set(&captures[1], group(&captures, 2).map(lines::unquoted), found);
        }
    }
}
