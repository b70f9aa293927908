//! A packet's sections, what was chosen for each, and how much was left out.

use std::collections::HashSet;

use holo_claims::normalize;
use serde::Serialize;

use crate::episode::EpisodeView;
use crate::view::{ClaimView, QuestionView};

/// One line of a packet, and what it stands for.
#[derive(Default)]
pub(super) struct Item {
    pub(super) line: String,
    pub(super) claim: Option<ClaimView>,
    pub(super) question: Option<QuestionView>,
    pub(super) episode: Option<EpisodeView>,
}

/// The items that fit, each with its section and its rank there.
#[derive(Default)]
pub(super) struct Chosen(pub(super) Vec<(Section, usize, Item)>);

impl Chosen {
    pub(super) fn items(&self, section: Section) -> impl Iterator<Item = &Item> {
        self.0.iter().filter(move |(own, ..)| *own == section).map(|(.., item)| item)
    }

    pub(super) fn claims(&self, section: Section) -> Vec<ClaimView> {
        self.items(section).filter_map(|item| item.claim.clone()).collect()
    }

    pub(super) fn questions(&self) -> Vec<QuestionView> {
        self.items(Section::Questions).filter_map(|item| item.question.clone()).collect()
    }

    pub(super) fn episodes(&self) -> Vec<EpisodeView> {
        self.items(Section::Recheck).filter_map(|item| item.episode.clone()).collect()
    }

    /// Text that was disowned and then remembered again must not be both offered and excluded.
    pub(crate) fn drop_revived(&mut self) {
        let wording = |item: &Item| {
            let view = item.claim.as_ref()?;
            Some((view.scope.as_ref().map(ToString::to_string), normalize(view.text.as_ref()?)))
        };
        let usable: HashSet<_> = self.items(Section::Usable).filter_map(wording).collect();
        self.0.retain(|(section, _, item)| {
            *section != Section::Excluded
                || wording(item).is_none_or(|wording| !usable.contains(&wording))
        });
    }
}

/// How many items of each section did not fit.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each field counts the section of its name")]
pub struct Omitted {
    pub handoff: u64,
    pub contradictions: u64,
    pub recheck: u64,
    pub usable: u64,
    pub questions: u64,
    pub excluded: u64,
    /// The usable claims that the reader's instruction files say too. They are in no other count.
    #[serde(skip)]
    pub(super) in_instructions: u64,
}

impl Omitted {
    pub(super) fn by_section(&self) -> [(Section, u64); 6] {
        [
            (Section::Handoff, self.handoff),
            (Section::Contradictions, self.contradictions),
            (Section::Recheck, self.recheck),
            (Section::Usable, self.usable),
            (Section::Questions, self.questions),
            (Section::Excluded, self.excluded),
        ]
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Section {
    Handoff,
    Contradictions,
    Recheck,
    Usable,
    Questions,
    Excluded,
    Aside,
}

impl Section {
    pub(super) fn heading(self) -> &'static str {
        match self {
            Self::Handoff => "\n## Handoff\n",
            Self::Contradictions => "\n## Contradictions\n",
            Self::Recheck => "\n## Needs a recheck before it is relied on\n",
            Self::Usable => "\n## Usable\n",
            Self::Questions => "\n## Open questions\n",
            Self::Excluded => "\n## Excluded: not true here\n",
            Self::Aside => "\n## Not in force here\n",
        }
    }

    /// So many of its items, in words.
    pub(crate) fn counted(self, count: u64) -> String {
        let plural = if count == 1 { "" } else { "s" };
        match self {
            Self::Handoff => format!("{count} handoff line{plural}"),
            Self::Contradictions => format!("{count} contradiction{plural}"),
            Self::Recheck => format!("{count} to recheck"),
            Self::Usable => format!("{count} usable"),
            Self::Questions => format!("{count} question{plural}"),
            Self::Excluded | Self::Aside => format!("{count} excluded"),
        }
    }
}
