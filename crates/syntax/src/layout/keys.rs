//! Adds frames for the keys of a scanned file: a key can name its item, make its block conditional,
//! or override an earlier setting.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use super::frame::{Frame, Frames, Role, overrides};
use super::regions::Text;
use crate::text::{is_listed, pattern};

/// Keys whose value names the item that they are in, best first.
pub(crate) const NAME_KEYS: &[&str] = &[
    "name",
    "Name",
    "id",
    "Id",
    "key",
    "Key",
    "Sid",
    "job_name",
    "alert",
    "server_name",
    "repo",
    "host",
    "path",
];
/// Keys whose value decides whether the block that they are in takes effect.
pub(crate) const CONDITION_KEYS: &[&str] = &["if", "when", "unless", "condition", "Condition"];
/// Keys that add to a list each time that they are given.
const REPEATABLE_KEYS: &str =
    "After Environment EnvironmentFile ExecStartPost ExecStartPre Requires Wants extension fetch";
const REPEATABLE_DIRECTIVES: &str = "ADD COPY EXPOSE FROM Header HostKey IdentityFile Include \
    LABEL Listen LoadModule RUN Require RewriteCond RewriteRule ServerAlias SetEnv VOLUME WORKDIR \
    add_header allow deny error_page fastcgi_param import include listen proxy_set_header rewrite \
    server set";

/// How a notation gives a key its value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Keys {
    None,
    /// `key = value` or `key: value`.
    Pairs,
    /// The same, or `key value`.
    Directives,
    /// `key = value` or `function key`, outside any block.
    Outermost,
    /// `key = value`, or a target that has a recipe.
    Make,
}

struct Setting<'t> {
    key: &'t str,
    value: &'t str,
    bytes: Range<usize>,
}

impl Keys {
    pub(super) fn apply(self, text: &Text, frames: Vec<Frame>) -> Vec<Frame> {
        let frames = Frames::new(frames);
        let owner = |offset| {
            let mut around = frames.indices_around(offset);
            around.find(|&index| frames.list[index].role != Role::Condition)
        };
        let scopes = scopes(&frames);
        let (mut added, mut bindings) = (Vec::new(), Vec::new());
        let mut names: BTreeMap<usize, (usize, &str)> = BTreeMap::new();
        for Setting { key, value, mut bytes } in self.settings(text) {
            let index = owner(bytes.start);
            let frame = index.map(|index| &frames.list[index]);
            if let Some(frame) = frame.filter(|_| CONDITION_KEYS.contains(&key)) {
                added.push(Frame::condition(frame.bytes.clone(), format!("{key} {value}")));
            }
            if let Some(index) = index.filter(|&index| is_nameable(&frames, index))
                && let Some(rank) = NAME_KEYS.iter().position(|name| *name == key)
            {
                let best = names.entry(index).or_insert((rank, value));
                *best = (rank, value).min(*best);
            }
            // A key's own block goes with it.
            let block =
                frames.around(bytes.end).filter(|block| block.bytes.start > bytes.start).last();
            bytes.end = block.map_or(bytes.end, |block| block.bytes.end);
            if self.can_override(key, index.is_none()) {
                bindings.push(((index.map(|index| scopes[index]), key), bytes));
            }
        }
        let mut list = frames.list;
        for (index, (_, name)) in names {
            list[index].heading.extend([" ", &name.replace(['"', '\''], "")]);
        }
        list.extend(added.into_iter().chain(overrides(bindings)));
        list
    }

    fn can_override(self, key: &str, is_outermost: bool) -> bool {
        match self {
            Self::Outermost => is_outermost,
            Self::Directives => !is_listed(REPEATABLE_DIRECTIVES, key),
            _ => !is_listed(REPEATABLE_KEYS, key),
        }
    }

    fn settings(self, text: &Text) -> Vec<Setting<'_>> {
        let pattern = match self {
            Self::None => return Vec::new(),
            Self::Pairs => pattern!(
                r#"(?m)(?:^|[{,;])[ \t]*(?:- +)*(?:export +)?([\w"./@-]+)[ \t]*[=:]([^\n,;{}]*)"#
            ),
            Self::Directives => {
                pattern!(r"(?m)^[ \t]*(?:ENV +|ARG +)?([\w.-]+)[ \t=]+([^\n;{]*)(?:;|$)")
            }
            Self::Outermost => {
                pattern!(
                    r"(?m)^[ \t]*(?:local +)?(?:(?:def|function) +)?([\w.:]+) *(=[^=\n].*|\(.*\):?$)"
                )
            }
            Self::Make => pattern!(r"(?m)^ *(?:export +)?([\w./-]+) *(:*=.*|:.*\n\t)"),
        };
        let settings = pattern.captures_iter(&text.bare).filter_map(|found| {
            let (key, value) = (found.get(1)?.range(), found.get(2)?);
            let opens_block = text.bare[value.end()..].starts_with('{');
            // A call, an address, a CSS selector and a continued command each look like a setting.
            let is_other = match self {
                Self::Outermost => !pattern!(r"=|\b(?:def|function) ").is_match(&found[0]),
                Self::Pairs => {
                    pattern!(r"\A(?://|:|=)").is_match(value.as_str())
                        || opens_block && pattern!(r"\w:[\w-][^$]*\z").is_match(&found[0])
                }
                Self::Directives => text.bare[..key.start].trim_end().ends_with('\\'),
                _ => false,
            };
            (!is_other).then(|| Setting {
                bytes: key.start..value.end() + usize::from(opens_block),
                key: text.at(key).trim_matches(['"', '\'']),
                value: text.at(value.range()).trim(),
            })
        });
        settings.collect()
    }
}

/// Whether a frame is an item. The braces around a whole file are not, nor are its documents,
/// which are named already.
fn is_nameable(frames: &Frames, index: usize) -> bool {
    let Frame { role, heading, bytes } = &frames.list[index];
    let is_root = heading == "{" && frames.around(bytes.start).count() == 1;
    *role == Role::Item && !is_root && !heading.starts_with("---")
}

/// For each frame, a number that it shares with those of the same name in the same place.
fn scopes(frames: &Frames) -> Vec<usize> {
    let mut known = HashMap::new();
    let mut scopes: Vec<usize> = Vec::with_capacity(frames.list.len());
    for (index, frame) in frames.list.iter().enumerate() {
        let outer = frames.indices_around(frame.bytes.start).find(|&outer| outer < index);
        let place = (outer.map(|outer| scopes[outer]), frame.heading.as_str());
        scopes.push(if frame.role == Role::Name {
            *known.entry(place).or_insert(index)
        } else {
            index
        });
    }
    scopes
}
