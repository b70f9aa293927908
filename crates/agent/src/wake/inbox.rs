//! The questions that wait for a person. They are worded afresh from the ledger whenever shown.

use std::fmt::{self, Write};

use holo_chain::EntryId;
use holo_cycle::View;
use holo_identity::Digest;
use holo_ledger::proposal::Stage;
use holo_ledger::{CitationKind, CitationView, ClaimView, Concern, Ledger, Side, Status, Survey};
use holo_text::plain::{clip, line, quote};
use jiff::Timestamp;
use serde::Serialize;

use super::draft;
use super::error::Error;
use super::questions::{QUESTIONS, Questions};
use super::stakes::{Weight, ranked};

/// With `dismiss`, that makes four options. Any further side can still be kept by its id.
const SIDES_OFFERED: usize = 3;

/// How much of a claim's text a question shows.
const SHOWN_CHARS: usize = 200;

/// What waits for an answer.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Inbox {
    /// The most consequential first.
    pub questions: Vec<Question>,
    /// How many more stale claims and conflicts there are, which only a review lists.
    pub unasked: usize,
}

/// A stale claim or a conflict, with what can be done about it.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Question {
    /// The version that it is about. The id of any side names it too.
    pub id: EntryId,
    /// What is asked.
    pub question: String,
    /// The stale claim, or the sides of the conflict.
    pub claims: Vec<ClaimView>,
    /// Why it matters more than others.
    pub why: Vec<Weight>,
    /// Two to four answers.
    pub options: Vec<AnswerOption>,
    /// The name of the one that is recommended.
    pub recommended: String,
    /// Why it is recommended.
    pub because: Rationale,
    /// When it was raised, if it has been.
    pub asked: Option<Timestamp>,
    #[serde(skip)]
    pub(super) key: Digest,
}

/// One answer on offer.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct AnswerOption {
    /// What to answer.
    pub name: String,
    /// What that does.
    pub label: String,
    /// The same, for programs.
    #[serde(flatten)]
    pub choice: Choice,
}

/// What an answer does.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case", tag = "choice")]
#[non_exhaustive]
pub enum Choice {
    /// Takes the drafted correction.
    Adopt {
        /// Its proposal, if that has been filed.
        proposal: Option<EntryId>,
        /// What it says.
        text: String,
    },
    /// Marks the claim as still true.
    Confirm,
    /// Replaces the text with the answer's own.
    Correct,
    /// Withdraws the claim.
    Retract,
    /// Settles the conflict.
    Keep {
        /// The side that stands.
        version: EntryId,
    },
    /// Changes nothing, and does not ask again.
    Dismiss,
}

/// Why an option is recommended. In JSON it is the sentence that people read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(into = "String")]
#[non_exhaustive]
#[expect(missing_docs, reason = "each sentence says what its variant means")]
pub enum Rationale {
    EvidenceGone,
    OnlyValueChanged,
    NamesWhatChanged,
    NotShownWrong,
    Latest,
    EvidenceHolds,
    OthersChanged,
}

/// The options for a question, the recommended one, and the grounds for it.
type Advice = (Vec<AnswerOption>, Choice, Rationale);

impl Inbox {
    /// The questions of the engine in `view` that are still open in this workspace.
    pub fn read(ledger: &Ledger, view: Option<View<'_>>) -> Result<Self, Error> {
        let questions = view.map(|view| view.shared(QUESTIONS)).transpose()?.flatten();
        Self::of(ledger, &ledger.take_stock()?, &questions.unwrap_or_default())
    }

    pub(super) fn of(ledger: &Ledger, survey: &Survey, asked: &Questions) -> Result<Self, Error> {
        let open = ranked(&survey.concerns).into_iter().filter(|concern| asked.is_open(concern));
        let questions = open.map(|concern| Question::new(ledger, concern, asked));
        let questions: Vec<_> = questions.collect::<Result<_, _>>()?;
        Ok(Self { unasked: survey.concerns.len() - questions.len(), questions })
    }
}

impl Question {
    pub(super) fn new(
        ledger: &Ledger,
        concern: &Concern,
        asked: &Questions,
    ) -> Result<Self, Error> {
        let (question, (mut options, best, because)) = if concern.is_conflict() {
            ("Which of these stands?".to_owned(), advise_on_conflict(&concern.sides))
        } else {
            (
                format!("Is this still right? {}", shown(concern.claim())),
                advise_on_stale(ledger, concern)?,
            )
        };
        options.push(Choice::Dismiss.offered("leave it as it is, and do not ask again"));
        Ok(Self {
            id: concern.claim().id,
            question,
            claims: concern.sides.iter().map(|side| side.claim.clone()).collect(),
            why: Weight::of(concern),
            options,
            recommended: best.name(),
            because,
            asked: asked.0.get(&concern.key).map(|asked| asked.time),
            key: concern.key,
        })
    }
}

impl Choice {
    pub(super) fn name(&self) -> String {
        match self {
            Self::Adopt { .. } => "adopt".into(),
            Self::Confirm => "confirm".into(),
            Self::Correct => "correct".into(),
            Self::Retract => "retract".into(),
            Self::Keep { version } => format!("keep-{version:.8}"),
            Self::Dismiss => "dismiss".into(),
        }
    }

    fn offered(self, label: impl Into<String>) -> AnswerOption {
        AnswerOption { name: self.name(), label: label.into(), choice: self }
    }
}

impl From<Rationale> for String {
    fn from(rationale: Rationale) -> Self {
        Self::from(match rationale {
            Rationale::EvidenceGone => "what it rested on is gone",
            Rationale::OnlyValueChanged => "only the value changed",
            Rationale::NamesWhatChanged => "it names something that changed",
            Rationale::NotShownWrong => "nothing shows that it is wrong",
            Rationale::Latest => "it is the latest",
            Rationale::EvidenceHolds => "its evidence holds",
            Rationale::OthersChanged => "the evidence for the rest has changed",
        })
    }
}

/// Plain lines, safe for a terminal.
impl fmt::Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{:.8} {}", self.id, self.question)?;
        let mut detail = |text: &str| writeln!(f, "         {}", line(text));
        for reason in self.claims.iter().take(1).flat_map(|claim| &claim.reasons) {
            detail(reason)?;
        }
        if !self.why.is_empty() {
            let why: Vec<_> = self.why.iter().map(ToString::to_string).collect();
            detail(&format!("asked because {}", why.join(", and ")))?;
        }
        let width = self.options.iter().map(|option| option.name.len()).max().unwrap_or(0);
        for (number, AnswerOption { name, label, .. }) in (1..).zip(&self.options) {
            let mut row = format!("{number} {name:width$}  {label}");
            if *name == self.recommended {
                write!(row, " (recommended: {})", String::from(self.because))?;
            }
            writeln!(f, "       {row}")?;
        }
        Ok(())
    }
}

fn advise_on_stale(ledger: &Ledger, concern: &Concern) -> Result<Advice, Error> {
    let claim = concern.claim();
    let confirm = Choice::Confirm.offered("yes: mark it as still true");
    let correct = Choice::Correct.offered("no: reword it, with --text");
    let retract = Choice::Retract.offered("no: withdraw it");

    let mut has_evidence = !claim.citations.iter().any(is_lost);
    for on in &claim.depends {
        has_evidence &= ledger.claim(&on.to_string())?.status.is_live();
    }
    if !has_evidence {
        return Ok((vec![retract, correct], Choice::Retract, Rationale::EvidenceGone));
    }
    if let Some(draft) = draft::correction(claim, &mut ledger.workspace().unshared()) {
        let proposal = draft::filed(concern, &draft);
        let stage = proposal.map(|id| ledger.proposals().get(&id.to_string())).transpose()?;
        if stage.is_none_or(|view| view.status == Stage::Open) {
            let label = format!("no: correct it to {}", quote(&clip(&draft.text, SHOWN_CHARS)));
            let adopt = Choice::Adopt { proposal, text: draft.text };
            let options = vec![adopt.clone().offered(label), confirm, retract];
            return Ok((options, adopt, Rationale::OnlyValueChanged));
        }
    }
    let text = claim.text.as_deref().unwrap_or_default();
    Ok(if claim.citations.iter().any(|citation| draft::names_what_went(text, citation)) {
        (vec![correct, confirm, retract], Choice::Correct, Rationale::NamesWhatChanged)
    } else {
        (vec![confirm, correct, retract], Choice::Confirm, Rationale::NotShownWrong)
    })
}

fn advise_on_conflict(sides: &[Side]) -> Advice {
    let is_backed = |side: &Side| {
        let citations = &side.claim.citations;
        !citations.is_empty()
            && citations.iter().all(|citation| citation.status == Some(Status::Holds))
    };
    let is_failing = |side: &Side| {
        side.claim.citations.iter().any(|citation| citation.status == Some(Status::Stale))
    };
    let footing = |side: &Side| (is_backed(side), !is_failing(side));
    let mut sides: Vec<_> = sides.iter().collect();
    sides.sort_by_key(|side| std::cmp::Reverse((footing(side), side.claim.time)));
    let keep = |side: &Side| Choice::Keep { version: side.claim.id };
    let because = match sides[..] {
        [best, next, ..] if footing(best) == footing(next) => Rationale::Latest,
        [best, ..] if is_backed(best) => Rationale::EvidenceHolds,
        _ => Rationale::OthersChanged,
    };
    let offer = |side: &&Side| {
        let verb = if side.withdraws { "the retraction of " } else { "" };
        keep(side).offered(format!("{verb}{}", shown(&side.claim)))
    };
    (sides.iter().take(SIDES_OFFERED).map(offer).collect(), keep(sides[0]), because)
}

/// Whether no new look could make the citation hold.
fn is_lost(citation: &CitationView) -> bool {
    citation.status == Some(Status::Stale)
        && (citation.now.is_none()
            || matches!(
                citation.kind,
                CitationKind::Check | CitationKind::Exists | CitationKind::Absent
            ))
}

fn shown(claim: &ClaimView) -> String {
    quote(&clip(claim.text.as_deref().unwrap_or_default(), SHOWN_CHARS))
}
