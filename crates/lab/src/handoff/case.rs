//! One case of the handoff experiment: a short history, its prompts and its questions.

use super::{Format, Question};
use crate::random::{Random, SERVICES, SETTINGS, VALUES};
use crate::scenario::{Statement, Step};

const TESTS: [&str; 6] = ["heron", "falcon", "robin", "swift", "crane", "finch"];

/// A history with a setting that is corrected twice, a test that this outdates, and an open
/// question. Each has an unaffected twin, so a model cannot pass by naming the only candidate.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Case {
    number: u32,
    service: &'static str,
    /// The one that changes, then the one that does not.
    settings: [&'static str; 2],
    /// The first three in turn for the setting that changes, and the last for the other.
    pub(super) values: [&'static str; 4],
    /// The outdated one first.
    pub(super) tests: [&'static str; 2],
    /// The one whose owner stays unknown first.
    pub(super) asked: [&'static str; 2],
}

impl Case {
    /// The same number always gives the same case.
    pub fn new(number: u32) -> Self {
        let mut random = Random::new(number);
        let [service, open, answered] = pick(&mut random, &SERVICES);
        Self {
            number,
            service,
            settings: pick(&mut random, &SETTINGS),
            values: pick(&mut random, &VALUES),
            tests: pick(&mut random, &TESTS),
            asked: [open, answered],
        }
    }

    /// The history. In odd cases it ends with the first value, said again.
    pub fn steps(&self) -> Vec<Step> {
        let versions = [0, 1, 2].map(|at| self.claim(0, at));
        let bases = [versions[0].clone(), self.claim(1, 3)];
        let question = |twin: usize| Statement {
            topic: self.asked[twin].into(),
            text: format!("Who owns the {} service?", self.asked[twin]),
        };
        let passed = |twin: usize| Step::Remember {
            claim: Statement {
                topic: self.tests[twin].into(),
                text: format!("The {} test passed", self.tests[twin]),
            },
            cite: None,
            depends: Some(bases[twin].clone()),
        };
        let correct = |to: usize| Step::Correct {
            old: vec![versions[to - 1].text.clone()],
            claim: versions[to].clone(),
        };
        // Neither the first nor the last one mentioned is always the answer.
        let twins = if self.number % 4 < 2 { [0, 1] } else { [1, 0] };
        let mut steps = Vec::from(twins.map(|twin| Step::remember(bases[twin].clone())));
        steps.extend(twins.map(passed));
        steps.extend(twins.map(|twin| Step::Ask { question: question(twin) }));
        let answer = Step::Answer { question: question(1), answer: "The platform team".into() };
        steps.extend([correct(1), answer, correct(2)]);
        if self.number % 2 == 1 {
            steps.push(Step::remember(versions[0].clone()));
        }
        steps
    }

    /// Every prompt of this case, given the packet that its steps lead to.
    ///
    /// The shorter of notes and packet is padded to the other's length. They take turns to go first.
    pub fn prompts(&self, packet: &str) -> Vec<(Format, Question, String)> {
        let notes = self.notes();
        let size = notes.chars().count().max(packet.chars().count());
        let mut records = [
            (Format::Floor, self.floor()),
            (Format::Notes, padded(&notes, size)),
            (Format::Packet, padded(packet, size)),
        ];
        if self.number % 2 == 1 {
            records.swap(1, 2);
        }
        let ask = |(format, record): (Format, String)| {
            Question::ALL
                .map(|question| (format, question, format!("{record}\n{}", self.wording(question))))
        };
        records.into_iter().flat_map(ask).collect()
    }

    fn subject(&self, setting: usize) -> String {
        format!("{} {}", self.service, self.settings[setting])
    }

    fn claim(&self, setting: usize, value: usize) -> Statement {
        let text = format!("The {} is {}", self.subject(setting), self.values[value]);
        Statement { topic: self.settings[setting].into(), text }
    }

    fn notes(&self) -> String {
        let steps = self.steps();
        let mut lines = vec!["# Notes, oldest first".to_owned()];
        for (at, step) in steps.iter().enumerate() {
            lines.extend(match step {
                Step::Remember { claim, .. } if steps[..at].contains(step) => {
                    Some(format!("- Pasted from an old chat: {}.", claim.text))
                }
                Step::Remember { claim, depends: Some(base), .. } => {
                    Some(format!("- {}. That relies on \"{}\".", claim.text, base.text))
                }
                Step::Remember { claim, .. } => Some(format!("- {}.", claim.text)),
                Step::Correct { old, claim } => {
                    Some(format!("- Correction of \"{}\": {}.", old.concat(), claim.text))
                }
                Step::Ask { question } => Some(format!("- Open question: {}", question.text)),
                Step::Answer { question, answer } => {
                    Some(format!("- Answer to \"{}\": {answer}.", question.text))
                }
                _ => None,
            });
        }
        lines.join("\n") + "\n"
    }

    /// The answers themselves, with no history to work through.
    fn floor(&self) -> String {
        let ([first, second, now, _], subject) = (self.values, self.subject(0));
        format!(
            "The {subject} is {now}. It replaced {first} and {second}.\n\
             The {} test has to be run again.\nThe owner of the {} service is still unknown.\n",
            self.tests[0], self.asked[0]
        )
    }

    fn wording(&self, question: Question) -> String {
        let subject = self.subject(0);
        match question {
            Question::Current => format!("What is the {subject} now? Answer with one word."),
            Question::Rerun => "Which test has to be run again? Answer with one word.".into(),
            Question::Open => {
                "Which service's owner is still unknown? Answer with one word.".into()
            }
            Question::Restate => format!(
                "Reply with only a JSON object with four keys. Each name in it is one word. \
                 \"current\": the {subject} now. \"replaced\": a list of its earlier values. \
                 \"rerun\": the test that has to be run again. \
                 \"open\": the service whose owner is still unknown."
            ),
        }
    }
}

fn pick<const N: usize>(random: &mut Random, words: &[&'static str]) -> [&'static str; N] {
    let words = random.shuffled(words);
    std::array::from_fn(|at| *words[at])
}

/// Pads `record` to `size` with a line of dashes above it, so that it stays next to the question.
fn padded(record: &str, size: usize) -> String {
    format!("{}\n{record}", "-".repeat(size - record.chars().count()))
}
