//! Asks the history whether the project ever had what a note names and the tree lacks.
//!
//! Most such terms were never the project's: they are other tools' words, or made up. Only one
//! that the project is shown to have had is called outdated.

mod declaration;
mod deleted_paths;
mod note_age;
mod past;
mod path;
mod question;
mod search;
mod sparse_checkout;
mod versions;

pub(crate) use declaration::{Parses, follow};
use holo_git::{Age, ChangeSet, History, Objects};
use note_age::Documents;
pub(crate) use past::Past;
pub(crate) use question::{Answer, Answers, Doubt, Fate, Outcome, Proof, Question, When};
use rayon::prelude::*;
use versions::Search;

use crate::Resolver;
use crate::project::{MAX_READ, Project};
use crate::resolve::{IfUnproved, Resolved, SearchArea};
use crate::terms::Stance;

/// Answers each question from the history that leads to where `changes` end. Outside git, only a
/// manifest can prove anything.
pub(crate) fn answer(
    resolver: &Resolver<'_>,
    questions: &[Question<'_>],
    changes: &ChangeSet,
) -> Result<Answers, holo_git::Error> {
    if questions.is_empty() {
        return Ok(Answers::default());
    }
    let project = resolver.project();
    let Some(git) = project.workspace.git() else {
        let unproved = |question: &Question<'_>| Answer {
            outcome: unproved(project, question.resolved, true),
            written: When::Unknown,
        };
        let each = questions.iter().map(unproved).collect();
        return Ok(Answers { each, lacks_commits: true, lacks_content: false });
    };
    let history = History::leading_to(git, changes)?;
    let objects = Objects::new(Some(git), MAX_READ as u64);
    let past = Past { project, history: &history, objects: &objects };
    let mut documents = Documents::new(past);
    let start = history.before(changes);
    let written = questions.iter().map(|question| {
        let written = documents.written(question);
        // Such a line came before the changes, even those that were made earlier on their branch.
        if question.held_in_base { written.no_later_than(start) } else { written }
    });
    let written: Vec<_> = written.collect();

    let mut outcomes = path::prove(past, questions, &written);
    let mut searches = Vec::new();
    for at in (0..questions.len()).filter(|&at| outcomes[at].is_none()) {
        let sought = questions[at].resolved.sought();
        searches.extend(sought.map(|sought| Search { question: at, sought, written: written[at] }));
    }
    let parses = Parses::default();
    let matches = searches.par_iter().zip(search::run(past, &searches));
    let proofs = matches.filter_map(|(search, past_declaration)| {
        let term = &questions[search.question].resolved.term.text;
        let proof = declaration::prove(past, &parses, search.sought, &past_declaration?, term)?;
        Some((search.question, proof))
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

    let (lacks_commits, lacks_content) = (!history.is_complete(), history.lacks_content());
    let is_partial = lacks_commits || lacks_content;
    let each =
        outcomes.into_iter().zip(questions).zip(written).map(|((outcome, question), written)| {
            let outcome =
                outcome.unwrap_or_else(|| unproved(project, question.resolved, is_partial));
            let outcome = match outcome {
                Outcome::Outdated(proof) if sparse_checkout::may_be_left_out(project, &proof) => {
                    Outcome::Nothing
                }
                outcome => outcome,
            };
            // A file that is neither tracked nor ignored is about to be committed.
            let is_new = question.document.is_some_and(|path| project.has(path));
            let first = written.first.or(is_new.then_some(Age::UNCOMMITTED));
            Answer { outcome, written: past.when(first) }
        });
    Ok(Answers { each: each.collect(), lacks_commits, lacks_content })
}

/// The outcome for a term that is not in the history either.
fn unproved(project: &Project<'_>, resolved: &Resolved, is_partial: bool) -> Outcome {
    let Resolved { term, found, .. } = resolved;
    if found.is_some() || term.stance != Stance::Asserted {
        return Outcome::Nothing;
    }
    if resolved.missing_paths().any(|path| path::is_doubtful(project, term, path, is_partial)) {
        return Outcome::Doubt(Doubt::Path);
    }
    let sought = resolved.sought().find(|sought| sought.unproved != IfUnproved::Nothing);
    let Some(sought) = sought else { return Outcome::Nothing };
    match (&sought.unproved, &sought.changed, &sought.area) {
        (IfUnproved::Lacking(script), ..) => Outcome::Outdated(Proof {
            mention: script.clone(),
            fate: Fate::Lacking,
            changed: When::Unknown,
        }),
        (_, Some(changed), _) => Outcome::Doubt(Doubt::Value(changed.clone())),
        (_, _, SearchArea::Definitions { .. }) => Outcome::Doubt(Doubt::Definition),
        _ => Outcome::Doubt(Doubt::Script),
    }
}
