//! Reports how much of a client's setup is in place, and whether it can run.

use std::path::Path;

use crate::edit::{Found, PROGRAM, TextFile};
use crate::part::Part;
use crate::{Client, Error, Reach, Role, Site, layout};

/// A setup that was found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Wiring {
    /// Which files it is in.
    pub reach: Reach,
    /// The parts that are in place.
    pub present: Vec<Role>,
    /// What is wrong with it.
    pub faults: Vec<Fault>,
}

/// Something that keeps a setup from working.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say what each variant and field is")]
pub enum Fault {
    #[error("no {role} in {path}")]
    Missing { role: Role, path: String },
    #[error("`{0}` is not a program that can be found from here")]
    NoProgram(String),
    #[error(transparent)]
    Unusable(Error),
}

impl Wiring {
    /// The shared and the local setup of `client`, where there is one. It runs nothing.
    pub fn find(client: Client, site: &Site) -> Vec<Self> {
        let examine = |reach| Self::examine(reach, &layout::parts(client, reach, site).ok()?, site);
        [Reach::Shared, Reach::Local].into_iter().filter_map(examine).collect()
    }

    fn examine(reach: Reach, parts: &[Part], site: &Site) -> Option<Self> {
        let mut wiring = Self { reach, present: Vec::new(), faults: Vec::new() };
        let mut is_set_up = false;
        for part in parts.iter().filter(|part| part.role != Role::PreToolUse) {
            let path = site.shorten(&part.path);
            let text = match TextFile::read(&part.path) {
                Ok(file) => file.text(),
                Err(error) => {
                    wiring.report(Fault::Unusable(error));
                    continue;
                }
            };
            match part.edit.find(&text) {
                Ok(Some(Found { program })) => {
                    // Guidance alone is no sign of this client: several read the same file.
                    is_set_up |= !matches!(part.role, Role::Guidance | Role::Exclusion);
                    wiring.present.push(part.role);
                    if let Some(program) = program.filter(|program| !can_run(program, &site.root)) {
                        wiring.report(Fault::NoProgram(program));
                    }
                }
                Ok(None) => {
                    let path = path.display().to_string();
                    wiring.report(Fault::Missing { role: part.role, path });
                }
                Err(flaw) => {
                    is_set_up |= text.contains(PROGRAM);
                    wiring.report(Fault::Unusable(Error::Flawed { path, flaw }));
                }
            }
        }
        is_set_up.then_some(wiring)
    }

    /// Parts share files and programs, and one cause is worth one report.
    fn report(&mut self, fault: Fault) {
        if self.faults.iter().all(|known| known.to_string() != fault.to_string()) {
            self.faults.push(fault);
        }
    }
}

/// Whether `client` asks holo before it runs a command here.
pub fn enforces_guards(client: Client, site: &Site) -> bool {
    let parts = [Reach::Shared, Reach::Local].map(|reach| layout::parts(client, reach, site));
    parts.iter().flatten().flatten().filter(|part| part.role == Role::PreToolUse).any(|part| {
        let text = TextFile::read(&part.path).map(|file| file.text());
        text.is_ok_and(|text| matches!(part.edit.find(&text), Ok(Some(_))))
    })
}

/// Whether a client that has this process's `PATH` will find holo.
pub fn is_installed() -> bool {
    which::which(PROGRAM).is_ok()
}

/// A name that the client or a shell has yet to expand gets the benefit of the doubt.
fn can_run(program: &str, root: &Path) -> bool {
    program.contains(['$', '%', '~', '='])
        || which::which_in(program, std::env::var_os("PATH"), root).is_ok()
}
