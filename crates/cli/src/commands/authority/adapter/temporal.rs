//! `holo adapter temporal`.

use std::num::NonZeroU32;
use std::path::PathBuf;

use clap::{Args, Subcommand};
use holo_identity::Digest;
use holo_interop::adapters::temporal::{Activity, Call};
use serde::Serialize;
use serde_json::json;

use super::gate::{Admission, Admitted, Approval};
use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::input;
use crate::render::indented;

#[derive(Subcommand)]
pub(crate) enum TemporalStep {
    /// Show an activity, and the target that a permit for it must name
    Show(ActivityFile),
    /// Show an activity, and sign a permit for it
    Approve {
        #[command(flatten)]
        file: ActivityFile,
        /// How many times it may start; give more than 1 only if repeating it is safe
        #[arg(long, default_value = "1", value_name = "N")]
        attempts: NonZeroU32,
        #[command(flatten)]
        approval: Approval,
    },
    /// Spend a permit on one attempt; execute the activity only if this exits 0
    Admit {
        #[command(flatten)]
        file: ActivityFile,
        #[command(flatten)]
        admission: Admission,
    },
}

#[derive(Args)]
pub(crate) struct ActivityFile {
    /// JSON with `namespace`, `workflow_id`, `run_id`, `activity_id`, `activity_type` and the list
    /// `input`; `-` reads standard input
    activity: PathBuf,
}

#[derive(Serialize)]
struct TargetedActivity<'a> {
    activity: &'a Call,
    target: Digest,
}

impl TemporalStep {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Show(file) => {
                let activity = file.read()?;
                let target = activity.target();
                context.reply(&TargetedActivity { activity: activity.call(), target }, |_| {
                    indented("", describe(activity.call())) + &format!("target   {target}\n")
                })
            }
            Self::Approve { file, attempts, approval } => {
                let activity = file.read()?;
                approval.sign(context, activity.terms(), attempts, &describe(activity.call()))
            }
            Self::Admit { file, admission } => {
                let (activity, permit) = (file.read()?, admission.permit()?);
                context.reply(
                    &Admitted::on(&activity.admit(&context.ledger()?, permit.as_ref())?),
                    Admitted::text,
                )
            }
        }
    }
}

impl ActivityFile {
    fn read(&self) -> Result<Activity, Failure> {
        Ok(Activity::parse(&holo_text::as_utf8(input::large_document(&self.activity)?))?)
    }
}

fn describe(call: &Call) -> [String; 4] {
    let Call { activity_id, activity_type, input, namespace, run_id, workflow_id, .. } = call;
    [
        format!("activity {activity_type}, id {activity_id}"),
        format!("input    {}", json!(input)),
        format!("workflow {workflow_id}, in {namespace}"),
        format!("run      {run_id}"),
    ]
}
