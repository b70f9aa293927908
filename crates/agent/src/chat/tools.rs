//! The tools that a model may call: search, read and draft. None of them writes.

use holo_cycle::{Call, Catalog, Code, Effect, Fields, Halt, Refusal, Type, World};
use holo_identity::{Digest, to_canonical};
use holo_ledger::{ClaimView, Filter, Ledger, Lineage, Status};
use holo_text::plain::{clip, quote};
use serde::Deserialize;

use super::draft::{Change, Draft, Target};
use super::error::Error;
use super::mentions::{Mention, mentions};
use super::prompt;
use super::turn::{ClaimCache, NamedDraft, SavedSource, lineage};

pub(super) const NAMES: [&str; 3] = ["search", "read", "draft"];
const MAX_HITS: usize = 12;

/// How many claims come with the question.
const FIRST_HITS: usize = 6;

/// How many ids of one answer are looked up.
const MAX_MENTIONS: usize = 64;

/// The ledger as one turn sees it, and what it has seen and drafted so far.
pub(super) struct Tools<'l> {
    ledger: &'l Ledger,
    pub(super) seen: Vec<SavedSource>,
    pub(super) drafts: Vec<NamedDraft>,
    /// What the latest call was about.
    pub(super) about: String,
}

#[derive(Deserialize)]
struct Search {
    query: Option<String>,
    status: Option<Status>,
}

#[derive(Deserialize)]
struct Read {
    id: String,
}

#[derive(Deserialize)]
struct Suggestion {
    #[serde(default)]
    cite: Vec<String>,
    corrects: Option<String>,
    reason: Option<String>,
    text: String,
}

pub(super) fn catalog() -> Catalog {
    let [search, read, draft] = NAMES;
    let words = Fields::new()
        .optional("query", Type::Text, "Words to look for; leave out for the latest claims")
        .optional("status", Type::Text, "Only claims with this status, such as stale");
    let id = Fields::new().required("id", Type::Text, "The claim's id");
    let change = Fields::new()
        .required("text", Type::Text, "What is true")
        .optional("corrects", Type::Text, "The id of the claim that this replaces")
        .optional("reason", Type::Text, "Why it replaces that claim")
        .optional("cite", Type::Texts, "Paths of files that show it");
    Catalog::new()
        .with(search, "Find claims in the memory", words)
        .with(read, "Read one claim in full, with its evidence and history", id)
        .with(draft, "Draft a new claim or a correction, for a person to apply", change)
}

impl<'l> Tools<'l> {
    /// The model may be given whatever `ledger` yields.
    pub(super) fn new(ledger: &'l Ledger) -> Self {
        Self { ledger, seen: Vec::new(), drafts: Vec::new(), about: String::new() }
    }

    /// The claims to send with `question`, since a small model would not think to look. A question
    /// may lean on the one before, so it also gets the claims behind that answer, as they are now.
    pub(super) fn prime(
        &mut self,
        question: &str,
        last: &[SavedSource],
    ) -> Result<Vec<ClaimView>, Error> {
        let mut found = self.ledger.search(question, None, MAX_HITS)?.hits;
        found.retain(is_readable);
        found.truncate(FIRST_HITS);
        let (found_nothing, mut standings) = (found.is_empty(), ClaimCache::new(self.ledger));
        for seen in last.iter().filter(|seen| seen.cited || found_nothing).take(FIRST_HITS / 2) {
            let now = standings.source(seen)?.map(|source| source.claim);
            let is_new = |now: &ClaimView| found.iter().all(|claim| claim.id != now.id);
            found.extend(now.filter(is_new));
        }
        self.note(&found);
        Ok(found)
    }

    /// Marks the claims that `answer` names, and returns what it cites that is no claim.
    pub(super) fn resolve(&mut self, answer: &str) -> Result<Vec<String>, Error> {
        let mut unknown = Vec::new();
        for Mention { id, is_bracketed } in mentions(answer).take(MAX_MENTIONS) {
            let Some(lineage) = self.find(id)? else {
                if is_bracketed && !unknown.iter().any(|known| known == id) {
                    unknown.push(id.to_owned());
                }
                continue;
            };
            let root = lineage.claim.claim;
            if self.seen.iter().all(|seen| seen.claim != root) {
                // It comes from an earlier turn, and may since have been replaced.
                let mut versions = lineage.history.iter().map(|entry| entry.id);
                let named = versions.find(|&version| is_named(version, id));
                let version = named.unwrap_or(lineage.claim.id);
                self.seen.push(SavedSource { version, ..SavedSource::of(&lineage.claim) });
            }
            self.seen.iter_mut().for_each(|seen| seen.cited |= seen.claim == root);
        }
        self.seen.sort_by_key(|seen| !seen.cited);
        Ok(unknown)
    }

    fn search(&mut self, Search { query, status }: Search) -> Result<String, Error> {
        let query = query.filter(|query| !query.trim().is_empty());
        self.about = query.clone().or(status.map(|status| status.to_string())).unwrap_or_default();
        // More than are wanted, since some may be left out below.
        let limit = 8 * MAX_HITS;
        let mut found = if let Some(query) = query {
            self.ledger.search(&query, None, limit)?.hits
        } else {
            let mut filter = Filter::default();
            (filter.status, filter.limit) = (status, Some(limit));
            self.ledger.list(&filter)?
        };
        found.retain(|claim| {
            is_readable(claim) && status.is_none_or(|status| status == claim.status)
        });
        let more = if found.len() > MAX_HITS { "\nThere are more." } else { "" };
        found.truncate(MAX_HITS);
        self.note(&found);
        Ok(prompt::listing(&found) + more)
    }

    fn read(&mut self, id: &str) -> Result<Box<Lineage>, Halt> {
        self.about = id.trim_matches(['[', ']', ' ']).into();
        let missing = || format!("no claim has the id {}", quote(&clip(id, 64)));
        let lineage = self.find(&self.about)?.ok_or_else(|| Code::NotFound.because(missing()))?;
        self.note([&lineage.claim].into_iter().chain(&lineage.rivals));
        Ok(lineage)
    }

    fn draft(&mut self, suggestion: Suggestion) -> Result<String, Halt> {
        let Suggestion { cite, corrects, reason, text } = suggestion;
        let text = given("text", Some(text))?;
        let change = match corrects.filter(|id| !id.trim().is_empty()) {
            None => Change::Note { text, scope: None, cite, private: false },
            Some(id) => {
                let lineage = self.read(&id)?;
                let mut sides = [&lineage.claim].into_iter().chain(&lineage.rivals);
                if !sides.any(|side| side.status.is_live() && is_named(side.id, &self.about)) {
                    let why = "that version is no longer current; read the claim again";
                    return Err(Code::NotApplicable.because(why).into());
                }
                let (target, reason) = (Target::of(&lineage), given("reason", reason)?);
                Change::Correction { target, text, reason, wrong: false, cite }
            }
        };
        let draft = Draft::new(change, self.ledger.store().read()?.head());
        let id = format!("{:.8}", Digest::tagged("holo/draft/id", &to_canonical(&draft)?));
        if self.drafts.iter().all(|known| known.id != id) {
            self.drafts.push(NamedDraft { draft, id });
        }
        Ok("The draft is ready for the user. Nothing is written unless they apply it.".into())
    }

    fn find(&self, id: &str) -> Result<Option<Box<Lineage>>, Error> {
        Ok(lineage(self.ledger, id)?.filter(|lineage| is_readable(&lineage.claim)))
    }

    fn note<'c>(&mut self, claims: impl IntoIterator<Item = &'c ClaimView>) {
        for claim in claims {
            if self.seen.iter().all(|seen| seen.version != claim.id) {
                self.seen.push(SavedSource::of(claim));
            }
        }
    }
}

impl World for Tools<'_> {
    fn act(&mut self, call: &Call, _: Digest) -> Result<Effect, Halt> {
        let reply = match call {
            Call::Tool(tool) if tool.name == "search" => self.search(tool.arguments()?)?,
            Call::Tool(tool) if tool.name == "read" => {
                prompt::record(&*self.read(&tool.arguments::<Read>()?.id)?)
            }
            Call::Tool(tool) if tool.name == "draft" => self.draft(tool.arguments()?)?,
            _ => return Err(Code::UnknownDoor.because("a chat has no such tool").into()),
        };
        Ok(Effect { entry: None, reply: reply.into() })
    }
}

fn is_readable(claim: &ClaimView) -> bool {
    claim.status != Status::Erased
}

fn given(field: &str, text: Option<String>) -> Result<String, Refusal> {
    let text = text.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
    text.ok_or_else(|| Code::MissingField.because(format!("this draft needs a {field}")))
}

fn is_named(id: holo_ledger::EntryId, prefix: &str) -> bool {
    id.to_string().starts_with(&prefix.to_ascii_lowercase())
}
