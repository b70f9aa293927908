//! The situations in a scenario: what happens to one topic, and what should be recalled afterwards.

use super::{Event, Statement, Step};
use crate::continuity::Edge;

/// A situation's name, and the function that writes its script.
pub(super) type Situation = (&'static str, fn(&mut Script));

/// Writers say what they correct, and cite what they read.
pub(super) const STANDARD: &[Situation] = &[
    ("never changed", |script| {
        script.open().expect(&[0], Fate::Current);
    }),
    ("corrected once", |script| {
        script.open().correct(&[0], 1).expect(&[1], Fate::Current);
    }),
    ("corrected four times", |script| {
        script.open().correct(&[0], 1).correct(&[1], 2).correct(&[2], 3).correct(&[3], 4);
        script.expect(&[4], Fate::Current);
    }),
    ("corrected, then corrected back", |script| {
        script.open().correct(&[0], 1).correct(&[1], 0).expect(&[0], Fate::Current);
    }),
    ("old value repeated", |script| {
        script.open().correct(&[0], 1).correct(&[1], 2).say(0).expect(&[2], Fate::Current);
    }),
    ("retracted", |script| {
        let claim = script.open().claim(0);
        script.tell(Step::Retract { claim });
    }),
    ("cited file edited elsewhere", |script| {
        script.open_citing().edit(0, "# Reviewed.\nretries = 3\n").expect(&[0], Fate::Current);
    }),
    ("cited value changed", |script| {
        script.open_citing().edit(1, "").expect(&[0], Fate::Uncertain);
    }),
    ("cited value changed, then corrected", |script| {
        script.open_citing().edit(1, "").correct(&[0], 1).expect(&[1], Fate::Current);
    }),
    ("dependents of a standing claim", |script| {
        script.open().dependents(Fate::Current).expect(&[0], Fate::Current);
    }),
    ("dependents of a corrected claim", |script| {
        script.open().dependents(Fate::Uncertain).correct(&[0], 1).expect(&[1], Fate::Current);
    }),
    ("two corrections at once", |script| {
        script.open().race().expect(&[1, 2], Fate::Uncertain);
    }),
    ("two corrections at once, settled", |script| {
        script.open().race().correct(&[1, 2], 3).expect(&[3], Fate::Current);
    }),
    ("contradicted", |script| {
        let rival = script.open().contradict();
        script.expect(&[0], Fate::Uncertain).ends(rival.text, Fate::Uncertain);
    }),
    ("contradicted, settled", |script| {
        let claim = script.open().contradict();
        script.tell(Step::Retract { claim }).expect(&[0], Fate::Current);
    }),
    ("open question", |script| {
        let question = script.ask();
        script.ends(question.text, Fate::Uncertain);
    }),
    ("answered question", |script| {
        let question = script.ask();
        script.tell(Step::Answer { question, answer: "The platform team".into() });
    }),
];

/// Writers do not say what they correct, or cite what they read.
pub(super) const CARELESS: &[Situation] = &[
    ("new value, not called a correction", |script| {
        script.open().say(1).replaces(0, 1).expect(&[1], Fate::Current);
    }),
    ("old value repeated in other words", |script| {
        let text = format!("We use {} as the {}", script.values[0], script.subject());
        let reworded = Statement { text, ..script.claim(0) };
        script.open().correct(&[0], 1).tell(Step::remember(reworded)).expect(&[1], Fate::Current);
    }),
    ("uncited value changed", |script| {
        script.opening.push(script.file(0, ""));
        script.open().edit(1, "").expect(&[0], Fate::Uncertain);
    }),
];

/// How a statement should end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Fate {
    Current,
    Uncertain,
    Gone,
}

/// One situation on one topic. Claims are numbered by the value that they give it.
#[derive(Debug, Clone, Default)]
pub(super) struct Script {
    pub(super) topic: String,
    pub(super) values: Vec<&'static str>,
    /// The events before the first handoff.
    pub(super) opening: Vec<Event>,
    pub(super) later: Vec<Event>,
    /// The statements that should be recalled. All others should be gone.
    pub(super) survivors: Vec<(String, Fate)>,
    pub(super) lineage: Vec<Edge>,
}

impl Script {
    /// Every text that is said, once, with how it should end.
    pub(super) fn fates(&self) -> Vec<(String, Fate)> {
        let mut fates = self.survivors.clone();
        for event in self.opening.iter().chain(&self.later) {
            let said = match event {
                Event::Tell(Step::Race { claims, .. }) => &claims[..],
                Event::Tell(
                    Step::Remember { claim, .. }
                    | Step::Correct { claim, .. }
                    | Step::Ask { question: claim },
                ) => std::slice::from_ref(claim),
                _ => &[],
            };
            for Statement { text, .. } in said {
                if fates.iter().all(|(known, _)| known != text) {
                    fates.push((text.clone(), Fate::Gone));
                }
            }
        }
        fates
    }

    fn subject(&self) -> String {
        self.topic.replace('/', " ")
    }

    fn claim(&self, value: usize) -> Statement {
        let text = format!("The {} is {}", self.subject(), self.values[value]);
        Statement { topic: self.topic.clone(), text }
    }

    fn aside(&self, label: &str, text: String) -> Statement {
        Statement { topic: format!("{}/{label}", self.topic), text }
    }

    fn file(&self, value: usize, preamble: &str) -> Event {
        let content = format!("{preamble}name = \"{}\"\n", self.values[value]);
        Event::Write { path: format!("{}.toml", self.topic), content }
    }

    fn open(&mut self) -> &mut Self {
        self.opening.push(Event::Tell(Step::remember(self.claim(0))));
        self
    }

    fn open_citing(&mut self) -> &mut Self {
        let cite = Some(format!("{}.toml#name", self.topic));
        let step = Step::Remember { claim: self.claim(0), cite, depends: None };
        self.opening.extend([self.file(0, ""), Event::Tell(step)]);
        self
    }

    /// A chain of three, each resting on the one before.
    fn dependents(&mut self, fate: Fate) -> &mut Self {
        let mut base = self.claim(0);
        for label in ["runbook", "alert", "dashboard"] {
            let claim = self.aside(label, format!("The {} {label} is accurate", self.subject()));
            let depends = Some(std::mem::replace(&mut base, claim.clone()));
            self.ends(claim.text.clone(), fate);
            self.opening.push(Event::Tell(Step::Remember { claim, cite: None, depends }));
        }
        self
    }

    fn tell(&mut self, step: Step) -> &mut Self {
        self.later.push(Event::Tell(step));
        self
    }

    fn say(&mut self, value: usize) -> &mut Self {
        self.tell(Step::remember(self.claim(value)))
    }

    fn edit(&mut self, value: usize, preamble: &str) -> &mut Self {
        self.later.push(self.file(value, preamble));
        self
    }

    fn correct(&mut self, old: &[usize], new: usize) -> &mut Self {
        for &old in old {
            self.replaces(old, new);
        }
        let old = old.iter().map(|&old| self.claim(old).text).collect();
        self.tell(Step::Correct { old, claim: self.claim(new) })
    }

    fn race(&mut self) -> &mut Self {
        let race = Step::Race { old: self.claim(0).text, claims: [self.claim(1), self.claim(2)] };
        self.tell(race).replaces(0, 1).replaces(0, 2)
    }

    fn contradict(&mut self) -> Statement {
        let text = format!("The audit found no {} named {}", self.subject(), self.values[0]);
        let rival = self.aside("audit", text);
        self.tell(Step::remember(rival.clone()));
        self.tell(Step::Contradict { claims: [self.claim(0), rival.clone()] });
        rival
    }

    fn ask(&mut self) -> Statement {
        let question = self.aside("owner", format!("Who owns the {}?", self.subject()));
        self.opening.push(Event::Tell(Step::Ask { question: question.clone() }));
        question
    }

    fn replaces(&mut self, old: usize, new: usize) -> &mut Self {
        self.lineage.push([self.claim(old).text, self.claim(new).text]);
        self
    }

    fn expect(&mut self, values: &[usize], fate: Fate) -> &mut Self {
        for &value in values {
            self.ends(self.claim(value).text, fate);
        }
        self
    }

    fn ends(&mut self, text: String, fate: Fate) {
        self.survivors.push((text, fate));
    }
}
