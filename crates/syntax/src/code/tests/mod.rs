//! Each language has pairs that must share a digest, pairs that must not, and one frozen digest.

mod c;
mod csharp;
mod damage;
mod declarations;
mod go;
mod java;
mod kotlin;
mod outline;
mod php;
mod properties;
mod python;
mod ruby;
mod rust;
mod script;
mod shell;
mod swift;

use holo_identity::Digest;

use super::{Language, Outline, Part};

/// A language, and a definition with a `@@` where each case goes.
#[derive(Debug, Clone, Copy)]
struct Within(Language, &'static str);

impl Within {
    #[track_caller]
    fn digest(self, case: &str) -> Digest {
        outline(self.0, &self.1.replace("@@", case)).parts()[0].digest
    }

    #[track_caller]
    fn same(self, pairs: &[(&str, &str)]) {
        for (a, b) in pairs {
            assert_eq!(self.digest(a), self.digest(b), "{a:?} and {b:?} mean the same");
        }
    }

    #[track_caller]
    fn differ(self, pairs: &[(&str, &str)]) {
        for (a, b) in pairs {
            assert_ne!(self.digest(a), self.digest(b), "{a:?} and {b:?} differ");
        }
    }
}

#[track_caller]
fn outline(language: Language, source: &str) -> Outline {
    let outline = Outline::parse(language, source).unwrap();
    assert_eq!(outline.error(), None, "{source:?}");
    outline
}

#[track_caller]
fn part(language: Language, source: &str, name: &str) -> Part {
    outline(language, source).find(name)[0].clone()
}

#[track_caller]
fn names(language: Language, source: &str) -> String {
    let names: Vec<_> = outline(language, source).parts().iter().map(|p| p.name.clone()).collect();
    names.join(" ")
}

/// If this fails, citations in users' ledgers would turn stale. Fix the code, not the digest.
#[track_caller]
fn frozen(language: Language, source: &str, expected: &str) {
    let first = outline(language, source).parts()[0].clone();
    assert_eq!(format!("{:.16} {:.16}", first.digest, first.signature), expected);
}
