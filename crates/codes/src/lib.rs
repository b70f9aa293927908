//! The names by which programs tell holo's errors apart. Every crate's errors have one.
//!
//! ```
//! use holo_codes::ErrorCode;
//!
//! assert_eq!(ErrorCode::UnknownKey, "unknown_key");
//! assert_ne!(ErrorCode::UnknownKey, "unknown_id");
//! ```
#![forbid(clippy::disallowed_methods, clippy::disallowed_types)]

use std::fmt;

use serde::{Serialize, Serializer};

/// Whose fault an error is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ErrorClass {
    /// The request made sense, and a check said no.
    Refused,
    /// The request was malformed, or named something that is not there.
    BadInput,
    /// The disk, git or something else outside holo failed.
    Environment,
}

macro_rules! codes {
    ($($name:ident $spelling:literal,)+) => {
        /// What went wrong. A later release may add codes, and respells none.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        #[expect(missing_docs, reason = "the error that carries a code has the message")]
        pub enum ErrorCode {
            $($name,)+
        }

        impl ErrorCode {
            /// The code as JSON replies spell it.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$name => $spelling,)+
                }
            }
        }
    };
}

codes! {
    // JSON
    DuplicateKey "duplicate_key", InvalidJson "invalid_json", InvalidUtf8 "invalid_utf8",
    NotCanonical "not_canonical", TooDeep "too_deep", UnsafeInteger "unsafe_integer",
    WrongShape "wrong_shape",
    // The log
    BodyMismatch "body_mismatch", BrokenLink "broken_link", Cut "cut", IdMismatch "id_mismatch",
    MalformedEntry "malformed_entry", MissingBody "missing_body", MissingLink "missing_link",
    Repeated "repeated", SealMismatch "seal_mismatch", TooLarge "too_large",
    // Evidence
    AmbiguousCitation "ambiguous_citation", BadRepository "bad_repository",
    BinaryFile "binary_file", CitationNotFound "citation_not_found",
    CommandNotAllowed "command_not_allowed", EvidenceGone "evidence_gone",
    FileTooLarge "file_too_large", ForeignRepository "foreign_repository", GitFailed "git_failed",
    InvalidCitation "invalid_citation", Io "io", NoBranch "no_branch", NoConfigDir "no_config_dir",
    NotAFile "not_a_file", NotAbsent "not_absent", NotCheckedOut "not_checked_out",
    OutsideWorkspace "outside_workspace", PassageTooLarge "passage_too_large",
    ReservedPath "reserved_path", SyntaxError "syntax_error", UnknownRevision "unknown_revision",
    UnsupportedFile "unsupported_file",
    // Permits and keys
    BadSignature "bad_signature", Expired "expired", ExtraField "extra_field",
    GivenFails "given_fails", HeadMoved "head_moved", InvalidKey "invalid_key",
    MalformedEnvelope "malformed_envelope", NoRandomness "no_randomness", Revoked "revoked",
    TooEarly "too_early", UnknownKey "unknown_key", Unsignable "unsignable", Used "used",
    WrongAction "wrong_action", WrongPassphrase "wrong_passphrase", WrongStore "wrong_store",
    WrongTarget "wrong_target", WrongType "wrong_type",
    // Receipts, episodes and corrections
    Altered "altered", Backwards "backwards", BoundaryMismatch "boundary_mismatch",
    ConditionNotSatisfied "condition_not_satisfied", ConditionUnknown "condition_unknown",
    Empty "empty", Extension "extension", Inconsistent "inconsistent",
    InvalidContract "invalid_contract", MixedSnapshots "mixed_snapshots",
    NewerFormat "newer_format", NoChange "no_change", NoCorrection "no_correction",
    NoMatch "no_match", NoOp "no_op", NotAReceipt "not_a_receipt", NotAUri "not_a_uri",
    NotAnObjectId "not_an_object_id", NotComplete "not_complete", NotPassed "not_passed",
    NotTheHead "not_the_head", OtherBaseline "other_baseline", OtherConditions "other_conditions",
    OtherReplacements "other_replacements", OtherText "other_text", OtherValue "other_value",
    OutOfOrder "out_of_order", PriorMismatch "prior_mismatch", Rejected "rejected",
    RepeatedReason "repeated_reason", ReusedRun "reused_run", SameObserver "same_observer",
    SeveralMatches "several_matches", SharedCondition "shared_condition",
    TooManyConditions "too_many_conditions", UndeclaredSignal "undeclared_signal",
    Unjustified "unjustified", UnknownClaim "unknown_claim", Unowned "unowned",
    WrongReceipt "wrong_receipt",
    // The ledger
    AlreadyExpired "already_expired", AlreadyReopened "already_reopened",
    AmbiguousId "ambiguous_id", CannotRecite "cannot_recite", CannotRun "cannot_run",
    CircularDependency "circular_dependency", ClockWentBack "clock_went_back",
    Conflicted "conflicted", CorrectedBefore "corrected_before", Credential "credential",
    Damaged "damaged", DependencyGone "dependency_gone", EpisodeClosed "episode_closed",
    EpisodeUnreadable "episode_unreadable", EvidenceChanged "evidence_changed", Git "git",
    IgnoredEvidence "ignored_evidence", IllegibleConfig "illegible_config", InDoubt "in_doubt",
    InvalidWindow "invalid_window", Locked "locked", NoConfig "no_config",
    NoConsensus "no_consensus", NoPermit "no_permit", NoPrivateLog "no_private_log",
    NoRemote "no_remote", NoStore "no_store", NotAHandoff "not_a_handoff",
    NotALedger "not_a_ledger", NotCurrent "not_current", NotInConflict "not_in_conflict",
    NotInGit "not_in_git", NotOpen "not_open", NotVerified "not_verified",
    NothingToApprove "nothing_to_approve", OneObserver "one_observer",
    OtherCertificate "other_certificate", OtherEnvironment "other_environment",
    Overtaken "overtaken", PartOfClaim "part_of_claim", Pending "pending",
    PermitRequired "permit_required", Private "private", Proposed "proposed",
    PushRejected "push_rejected", QuestionClosed "question_closed",
    ReasonRepeatsText "reason_repeats_text", RefHidden "ref_hidden", RemoteDamaged "remote_damaged",
    RemoteUnreachable "remote_unreachable", ScriptChanged "script_changed",
    SelfContradiction "self_contradiction", TimedOut "timed_out", TriggerGone "trigger_gone",
    Unavailable "unavailable", Unchanged "unchanged", Unguardable "unguardable",
    UnknownId "unknown_id", UnreadableInput "unreadable_input", Unverified "unverified",
    Usage "usage", WrongKind "wrong_kind",
    // Models and chat
    Cancelled "cancelled", DamagedConversation "damaged_conversation", Engine "engine",
    ErasedDuringTurn "erased_during_turn", InsecureApiKey "insecure_api_key",
    InvalidEndpoint "invalid_endpoint", InvalidModelCommand "invalid_model_command",
    InvalidName "invalid_name", MalformedReply "malformed_reply", MissingApiKey "missing_api_key",
    ModelCommandFailed "model_command_failed", ModelCommandNotRun "model_command_not_run",
    ModelRedirected "model_redirected", ModelServerError "model_server_error",
    ModelTimeout "model_timeout", ModelUnauthorized "model_unauthorized",
    ModelUnsupported "model_unsupported", NoAnswer "no_answer", NoModelServer "no_model_server",
    PromptTooLong "prompt_too_long", ReplyCutOff "reply_cut_off",
    ReplyInterrupted "reply_interrupted", ReplyTooLarge "reply_too_large",
    UnknownDraft "unknown_draft", UnknownModel "unknown_model",
    UntrustedCertificate "untrusted_certificate",
    // Other systems' files
    AlreadyApproved "already_approved", AlteredExport "altered_export", BrokenChain "broken_chain",
    BrokenHistory "broken_history", BrokenSeal "broken_seal", CutChain "cut_chain",
    NoSuchLine "no_such_line", NotFinished "not_finished", OtherArtifact "other_artifact",
    OtherFixture "other_fixture", OtherHistory "other_history", OverLimit "over_limit",
    ReadOnly "read_only", SeveralClaims "several_claims", SimilarProposal "similar_proposal",
    TornChain "torn_chain", TruncatedExport "truncated_export", UnknownBlock "unknown_block",
    UnknownChannel "unknown_channel", UnknownCheckpoint "unknown_checkpoint",
    UnknownFormat "unknown_format", UnknownTool "unknown_tool", UnreadableEntry "unreadable_entry",
    // Commands and servers
    AdapterFailed "adapter_failed", AdapterNotRun "adapter_not_run", AmbiguousKey "ambiguous_key",
    BadArguments "bad_arguments", Bug "bug", Busy "busy", Declined "declined",
    DemoFailed "demo_failed", Edited "edited", EngineDamaged "engine_damaged", Exists "exists",
    HypothesesChanged "hypotheses_changed", Incomparable "incomparable", Incomplete "incomplete",
    InvalidConfig "invalid_config", InvalidDocument "invalid_document", InvalidGlob "invalid_glob",
    InvalidIdx "invalid_idx", InvalidInputs "invalid_inputs", InvalidNotify "invalid_notify",
    InvalidOutput "invalid_output", InvalidPattern "invalid_pattern", InvalidPlan "invalid_plan",
    InvalidPolicy "invalid_policy", InvalidRequest "invalid_request", InvalidUrl "invalid_url",
    NoHead "no_head", NoInputs "no_inputs", NoKey "no_key", NoModel "no_model",
    NoSource "no_source", NoSuchGuard "no_such_guard", NoSuchOption "no_such_option",
    NoSuchProgram "no_such_program", NoTerminal "no_terminal", NoVerifier "no_verifier",
    NoWorkspace "no_workspace", NotADraft "not_a_draft", NotASpine "not_a_spine",
    NotAWorktree "not_a_worktree", NotConfined "not_confined", NotFound "not_found",
    NothingToResume "nothing_to_resume", OtherBuilder "other_builder", OtherCommit "other_commit",
    OtherSource "other_source", Refused "refused", RepeatedModel "repeated_model",
    RepeatedObserver "repeated_observer", Resolved "resolved", Stale "stale",
    TargetChanged "target_changed", Tracked "tracked", UnknownAgent "unknown_agent",
    UnknownHead "unknown_head", UnknownRun "unknown_run", UnknownSlot "unknown_slot",
    UnknownTransform "unknown_transform", VerifierNotRun "verifier_not_run",
}

impl fmt::Display for ErrorCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl Serialize for ErrorCode {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl PartialEq<&str> for ErrorCode {
    fn eq(&self, spelling: &&str) -> bool {
        self.as_str() == *spelling
    }
}
