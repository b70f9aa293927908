//! Asks the history whether the project ever had what a note names and the tree lacks.
//!
//! Most such terms were never the project's: they are other tools' words, or made up. Only one
//! that the project is shown to have had is called outdated.

mod departure;
mod path;
mod search;
mod versions;
mod written;

use holo_git::{Age, Commit, History, Objects};
use holo_receipts::Mention;
use rayon::prelude::*;

use self::departure::Parses;
use self::search::Search;
use self::written::{Documents, Written};
use crate::project::{MAX_READ, Project};
use crate::resolve::{Among, Changed, Lead, Resolved, Sought, Unproved};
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

pub(crate) enum Answer {
    /// It was never the project's, as far as anything shows.
    Nothing,
    /// It looks like the project's, and is not there or has another value. It was written then.
    Doubt(Doubt, When),
    Outdated(Box<Proof>),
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
    /// When the note first had the term.
    pub(crate) written: When,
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

/// The answer to each question, and whether the whole history could be asked.
pub(crate) fn answer(project: &Project<'_>, questions: &[Question<'_>]) -> (Vec<Answer>, bool) {
    let t0 = std::time::Instant::now(); // DBG
    let git = project.workspace.git().filter(|_| !questions.is_empty());
    let Some(history) = git.and_then(|git| History::read(git).ok()) else {
        let unproved = |it: &Question<'_>| unproved(project, it.resolved, When::Unknown);
        return (questions.iter().map(unproved).collect(), questions.is_empty());
    };
    eprintln!("T history {:?}", t0.elapsed()); // DBG
    let objects = Objects::new(git, MAX_READ as u64);
    let past = Past { project, history: &history, objects: &objects };
    let mut documents = Documents::new(past);
    let written: Vec<_> = questions.iter().map(|question| documents.written(question)).collect();

    eprintln!("T written {:?}", t0.elapsed()); // DBG
    if let Ok(d) = std::env::var("DBG") {
        for (q, w) in questions.iter().zip(&written) {
            if q.resolved.term.text.contains(&d) {
                eprintln!(
                    "{:?} {} {w:?} {:?}",
                    q.resolved.term,
                    q.resolved.leads.len(),
                    w.first.and_then(|a| history.commit(a))
                );
            }
        }
    } // DBG
    let paths = path::prove(past, questions, &written);
    let open = (0..questions.len()).filter(|&at| paths[at].is_none());
    let searches: Vec<_> = open
        .flat_map(|at| sought(questions[at].resolved).map(move |sought| (at, sought)))
        .map(|(question, sought)| Search { question, sought, written: written[question] })
        .collect();
    let mut answers = paths;
    eprintln!("T paths {:?}", t0.elapsed()); // DBG
    let sightings = search::run(past, &searches);
    eprintln!("T search {:?} {}", t0.elapsed(), searches.len()); // DBG
    let parses = Parses::default();
    let proofs = searches.par_iter().zip(sightings).filter_map(|(search, sighting)| {
        let term = &questions[search.question].resolved.term;
        Some((search.question, departure::prove(past, &parses, search, &sighting?, term)?))
    });
    for (question, proof) in proofs.collect::<Vec<_>>() {
        answers[question].get_or_insert(Answer::Outdated(proof.into()));
    }
    eprintln!("T departure {:?}", t0.elapsed()); // DBG
    let settled =
        answers.into_iter().zip(questions).zip(written).map(|((answer, question), written)| {
            answer.unwrap_or_else(|| unproved(project, question.resolved, past.when(written.first)))
        });
    (settled.collect(), history.is_complete())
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
        Some(holo_evidence::text::decode(&self.objects.blob(blob)?).ok()?.into_owned())
    }

    fn proof(self, mention: Mention, fate: Fate, changed: Option<Age>, written: Written) -> Proof {
        Proof { mention, fate, changed: self.when(changed), written: self.when(written.first) }
    }
}

fn sought(resolved: &Resolved) -> impl Iterator<Item = &Sought> {
    resolved.leads.iter().filter_map(|lead| match lead {
        Lead::Declaration(sought) => Some(sought),
        Lead::Path(_) => None,
    })
}

/// What to make of a term that the history has nothing on.
fn unproved(project: &Project<'_>, resolved: &Resolved, written: When) -> Answer {
    if resolved.found.is_some() || resolved.term.stance != Stance::Asserted {
        return Answer::Nothing;
    }
    let doubt = resolved.leads.iter().find_map(|lead| match lead {
        Lead::Path(missing) => path::is_doubtful(project, &resolved.term, missing)
            .then_some(Answer::Doubt(Doubt::Path, written.clone())),
        Lead::Declaration(Sought { unproved, changed, among, .. }) => match unproved {
            Unproved::Nothing => None,
            Unproved::Doubt => Some(Answer::Doubt(
                match (changed, among) {
                    (Some(changed), _) => Doubt::Value(changed.clone()),
                    (None, Among::Definitions { .. }) => Doubt::Definition,
                    (None, _) => Doubt::Script,
                },
                written.clone(),
            )),
            Unproved::Lacking(mention) => Some(Answer::Outdated(Box::new(Proof {
                mention: mention.clone(),
                fate: Fate::Lacking,
                changed: When::Unknown,
                written: written.clone(),
            }))),
        },
    });
    doubt.unwrap_or(Answer::Nothing)
}
