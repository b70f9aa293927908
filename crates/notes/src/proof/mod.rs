//! Asks the history whether the project ever had what a note names and the tree lacks.
//!
//! Most such terms were never the project's: they are other tools' words, or made up. Only one
//! that the project is shown to have had is called outdated.

mod departure;
mod former;
mod path;
mod search;
mod sparse;
mod versions;
mod written;

use holo_git::{Age, Commit, History, Objects};
use holo_receipts::Mention;
use rayon::prelude::*;

use self::departure::Parses;
use self::search::Search;
use self::written::{Documents, Written};
use crate::Resolver;
use crate::project::{MAX_READ, Project};
use crate::resolve::{Among, Changed, Lead, Resolved, Unproved};
use crate::terms::Stance;

/// A term with leads, and where it stands.
#[derive(Clone, Copy)]
pub(crate) struct Question<'a> {
    resolved: &'a Resolved,
    /// The path of its document, if that is in the workspace.
    document: Option<&'a str>,
    line: &'a str,
}

impl<'a> Question<'a> {
    /// `text` is what the term was found in.
    pub(crate) fn new(resolved: &'a Resolved, text: &'a str, document: Option<&'a str>) -> Self {
        let start = text[..resolved.term.span.start].rfind('\n').map_or(0, |end| end + 1);
        Self { resolved, document, line: text[start..].lines().next().unwrap_or_default() }
    }
}

#[derive(Default)]
pub(crate) struct Answers {
    /// One for each question.
    pub(crate) each: Vec<Answer>,
    /// Whether there was history that could not be asked.
    pub(crate) is_partial: bool,
}

pub(crate) struct Answer {
    pub(crate) outcome: Outcome,
    /// When the note first had the term.
    pub(crate) written: When,
}

pub(crate) enum Outcome {
    /// It was never the project's, as far as anything shows.
    Nothing,
    /// It looks like the project's, and is not there or has another value.
    Doubt(Doubt),
    Outdated(Proof),
}

pub(crate) enum Doubt {
    Path,
    Definition,
    Script,
    Value(Changed),
}

pub(crate) struct Proof {
    /// What the note took to be so.
    pub(crate) mention: Mention,
    pub(crate) fate: Fate,
    /// When it stopped being so.
    pub(crate) changed: When,
}

/// What became of a thing.
pub(crate) enum Fate {
    Removed,
    Renamed {
        to: String,
        /// What to write in the term's place, if the note's way of spelling it still works.
        spelled: Option<String>,
    },
    /// Its value is now this.
    Changed(String),
    /// Several things had that value, and have gone different ways. This is one of them.
    Diverged(String),
    /// It was never at that path. The one file of that name is, or was, at this one.
    Misplaced {
        at: String,
        spelled: Option<String>,
    },
    /// The manifest has no such script.
    Lacking,
}

#[derive(Clone)]
pub(crate) enum When {
    Unknown,
    Uncommitted,
    In(Commit),
}

/// Answers each question. Outside git, only a manifest can prove anything.
pub(crate) fn answer(
    resolver: &Resolver<'_>,
    questions: &[Question<'_>],
) -> Result<Answers, holo_git::Error> {
    if questions.is_empty() {
        return Ok(Answers::default());
    }
    let project = resolver.project();
    let Some(git) = project.workspace.git() else {
        let unproved = |it: &Question<'_>| Answer {
            outcome: unproved(project, it.resolved, true),
            written: When::Unknown,
        };
        return Ok(Answers { each: questions.iter().map(unproved).collect(), is_partial: true });
    };
    let (history, objects) = (History::read(git)?, Objects::new(Some(git), MAX_READ as u64));
    let past = Past { project, history: &history, objects: &objects };
    let mut documents = Documents::new(past);
    let written: Vec<_> = questions.iter().map(|question| documents.written(question)).collect();

    let mut outcomes = path::prove(past, questions, &written);
    let mut searches = Vec::new();
    for at in (0..questions.len()).filter(|&at| outcomes[at].is_none()) {
        let sought = questions[at].resolved.leads.iter().filter_map(Lead::sought);
        searches.extend(sought.map(|sought| Search { question: at, sought, written: written[at] }));
    }
    let parses = Parses::default();
    let sightings = searches.par_iter().zip(search::run(past, &searches));
    let proofs = sightings.filter_map(|(search, sighting)| {
        let term = &questions[search.question].resolved.term;
        Some((search.question, departure::prove(past, &parses, search.sought, &sighting?, term)?))
    });
    for (question, proof) in proofs.collect::<Vec<_>>() {
        match (&mut outcomes[question], &proof.fate) {
            (Some(Outcome::Outdated(Proof { fate: first, .. })), Fate::Changed(other)) => {
                if let Fate::Changed(now) = first
                    && now != other
                {
                    *first = Fate::Diverged(now.clone());
                }
            }
            (Some(_), _) => {}
            (open @ None, _) => *open = Some(Outcome::Outdated(proof)),
        }
    }

    let is_partial = !history.is_complete();
    let each =
        outcomes.into_iter().zip(questions).zip(written).map(|((outcome, question), written)| {
            let outcome =
                outcome.unwrap_or_else(|| unproved(project, question.resolved, is_partial));
            let outcome = match outcome {
                Outcome::Outdated(proof) if sparse::undermines(project, &proof) => Outcome::Nothing,
                outcome => outcome,
            };
            // A file that is neither tracked nor ignored is about to be committed.
            let is_new = question.document.is_some_and(|path| project.has(path));
            let first = written.first.or(is_new.then_some(Age::UNCOMMITTED));
            Answer { outcome, written: past.when(first) }
        });
    Ok(Answers { each: each.collect(), is_partial })
}

/// The project, with the way to its earlier states.
#[derive(Clone, Copy)]
struct Past<'a> {
    project: &'a Project<'a>,
    history: &'a History<'a>,
    objects: &'a Objects<'a>,
}

impl Past<'_> {
    fn when(self, age: Option<Age>) -> When {
        let known = |age| self.history.commit(age).cloned().map_or(When::Uncommitted, When::In);
        age.map_or(When::Unknown, known)
    }

    fn text(self, blob: holo_git::BlobId) -> Option<String> {
        Some(holo_text::decode(&self.objects.blob(blob)?).ok()?.into_owned())
    }

    fn proof(self, mention: Mention, fate: Fate, changed: Option<Age>) -> Proof {
        Proof { mention, fate, changed: self.when(changed) }
    }
}

/// What to make of a term that the history has nothing on.
fn unproved(project: &Project<'_>, resolved: &Resolved, is_partial: bool) -> Outcome {
    let Resolved { term, found, leads } = resolved;
    if found.is_some() || term.stance != Stance::Asserted {
        return Outcome::Nothing;
    }
    if leads
        .iter()
        .filter_map(Lead::path)
        .any(|it| path::is_doubtful(project, term, it, is_partial))
    {
        return Outcome::Doubt(Doubt::Path);
    }
    let Some(sought) =
        leads.iter().filter_map(Lead::sought).find(|it| it.unproved != Unproved::Nothing)
    else {
        return Outcome::Nothing;
    };
    match (&sought.unproved, &sought.changed, &sought.among) {
        (Unproved::Lacking(script), ..) => Outcome::Outdated(Proof {
            mention: script.clone(),
            fate: Fate::Lacking,
            changed: When::Unknown,
        }),
        (_, Some(changed), _) => Outcome::Doubt(Doubt::Value(changed.clone())),
        (_, _, Among::Definitions { .. }) => Outcome::Doubt(Doubt::Definition),
        _ => Outcome::Doubt(Doubt::Script),
    }
}
