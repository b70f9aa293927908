//! The next step to suggest for each error code, unless the command knows a better one.

use holo_codes::ErrorCode;

/// Agents' sandboxes keep `.git` read-only, and their MCP servers run outside them.
pub(crate) const READ_ONLY_HINT: &str = "the store is read-only from here; in an agent's sandbox, \
    write with the holo MCP tools, or add the store to the writable paths";

/// There is no wildcard here, so that a new code cannot go without a thought for its hint.
#[allow(clippy::enum_glob_use, reason = "it is one table of every code")]
#[rustfmt::skip]
pub(crate) fn default_hint(code: ErrorCode) -> &'static str {
    use ErrorCode::*;
    match code {
        NoStore =>
            "run `holo init`, or `holo sync` to fetch your team's; or name a store with --store",
        Damaged => "`holo verify` lists the damage; `holo repair` sets it aside",
        Io => "check the free space and the permissions; `holo doctor` looks at the store",
        Locked => "wait for that process or end it, then try again; nothing was written",
        Overtaken => "export again, and discard what was written",
        UnknownId | WrongKind => "`holo list`, `holo search` and `holo replay` show ids",
        AmbiguousId => "type more of the id",
        TooLarge | PassageTooLarge | FileTooLarge => "split it up, or cite a smaller part",
        Credential => "say where the secret is kept instead; if it is not a secret, add --allow-credential",
        NotCurrent => "`holo show` has its history; `holo remember --again` starts a new claim",
        CorrectedBefore =>
            "correct the current version instead, or add --again if it is true again",
        Pending => "confirm it in a checkout that has the change, or name its evidence with --cite",
        Private => "add --private to this one too, or remember the other without it",
        IgnoredEvidence =>
            "leave that evidence out with --no-cite; or erase the claim and remember it again, which makes it private",
        NoPrivateLog => "keep it in the repository's own store: leave out --store",
        Unavailable => "nothing was written; check the server and the URL, and try again",
        InDoubt => "once the server is back, `holo show` that entry before you write it again",
        Unchanged => "if it is still true, mark it so with `holo confirm`",
        CannotRecite =>
            "correct the text to what is true now, name other evidence with --cite, or give none with --no-cite",
        DependencyGone => "name what it depends on now with --depends, or nothing with --no-cite",
        CircularDependency => "instead, cite the evidence that both claims depend on",
        Empty => "if it came from a variable or a pipe, check that it has a value",
        AlreadyExpired => "give a time in the future, such as 30d",
        NotAbsent => "use --exists or --cite for what is there",
        ForeignRepository => "holo runs git, so git's own check applies to it too",
        BadRepository => "`git status` fails here in the same way; fix that first",
        NotCheckedOut => "cite it from a full checkout",
        ReservedPath => "cite a file of the working tree",
        UnknownRevision => "name a commit, branch or tag; in a shallow clone, fetch it first",
        NotAHandoff => "give a handoff's id, or a file that `holo handoff --out` wrote",
        NotInConflict => "`holo show` lists what a claim conflicts with",
        Proposed => "a person can open it again with `holo proposal reject ID --undo`",
        PermitRequired => "a person can sign and apply it with `holo proposal approve`",
        WrongTarget => "`holo proposal approve ID --out FILE` signs a permit for one proposal",
        NotOpen | NothingToApprove | Resolved => "`holo review` shows what waits for a person",
        NoSuchOption => "give an option's name or its number",
        TargetChanged => "nothing was written; `holo review` shows how it stands now",
        Unverified => "`holo proposal verify` shows each check",
        EvidenceChanged => "`holo proposal approve` checks again, and signs for what it finds",
        OneObserver => "sync, run `holo proposal verify` on another copy, and sync again",
        NoConsensus => "`holo proposal compare` shows what each found",
        NotVerified | NotTheHead => "`holo recheck` checks the claim as it is now",
        PartOfClaim => "erase the claim, or turn the proposal down with `holo proposal reject`",
        NewerFormat => "upgrade holo",
        ReasonRepeatsText => "give a reason that does not quote it",
        QuestionClosed => "`holo show` has the answer; `holo ask` opens a new question",
        OutsideWorkspace => "cite a file inside the repository; links that lead out do not count",
        UnsupportedFile =>
            "path::name cites a definition in code, path#key a value in data, path:10-14 any lines",
        CitationNotFound | InvalidCitation | NotAFile =>
            "cite path, path:10-14, path::Type.method or path#a.b[0], from the current directory",
        SyntaxError | BinaryFile => "cite the whole file, or lines of it, instead",
        UnreadableInput => "check the path and its permissions",
        InvalidJson | DuplicateKey | UnsafeInteger | TooDeep | WrongShape | InvalidUtf8 =>
            "fix the input and run this again; nothing was written",
        // The commands that raise these know more, and give their own hints.
        AdapterFailed | AdapterNotRun | AlreadyApproved | AlreadyReopened | Altered | AlteredExport
        | AmbiguousCitation | AmbiguousKey | Backwards | BadArguments | BadSignature | BodyMismatch
        | BoundaryMismatch | BrokenChain | BrokenHistory | BrokenLink | BrokenSeal | Bug | Busy
        | Cancelled | CannotRun | ClockWentBack | CommandNotAllowed | ConditionNotSatisfied
        | ConditionUnknown | Conflicted | Cut | CutChain | DamagedConversation | Declined
        | DemoFailed | Edited | Engine | EngineDamaged | EpisodeClosed | EpisodeUnreadable
        | ErasedDuringTurn | EvidenceGone | Exists | Expired | Extension | ExtraField | Git
        | GitFailed | GivenFails | HeadMoved | HypothesesChanged | IdMismatch | IllegibleConfig
        | Incomparable | Incomplete | Inconsistent | InsecureApiKey | InvalidConfig
        | InvalidContract | InvalidDocument | InvalidEndpoint | InvalidGlob | InvalidIdx
        | InvalidInputs | InvalidKey | InvalidModelCommand | InvalidName | InvalidNotify
        | InvalidOutput | InvalidPattern | InvalidPlan | InvalidPolicy | InvalidRequest | InvalidUrl
        | InvalidWindow | MalformedEntry | MalformedEnvelope | MalformedReply | MissingApiKey
        | MissingBody | MissingLink | MixedSnapshots | ModelCommandFailed | ModelCommandNotRun
        | ModelRedirected | ModelServerError | ModelTimeout | ModelUnauthorized | ModelUnsupported
        | NoAnswer | NoBranch | NoChange | NoConfig | NoConfigDir | NoCorrection | NoHead | NoInputs
        | NoKey | NoMatch | NoModel | NoModelServer | NoOp | NoPermit | NoRandomness | NoRemote
        | NoSource | NoSuchGuard | NoSuchLine | NoSuchProgram | NoTerminal
        | NoVerifier | NoWorkspace | NotADraft | NotALedger | NotAReceipt | NotASpine | NotAUri
        | NotAWorktree | NotAnObjectId | NotCanonical | NotComplete | NotConfined | NotFinished
        | NotFound | NotInGit | NotPassed | NothingToResume | OtherArtifact | OtherBaseline
        | OtherBuilder | OtherCertificate | OtherCommit | OtherConditions | OtherEnvironment
        | OtherFixture | OtherHistory | OtherReplacements | OtherSource | OtherText | OtherValue
        | OutOfOrder | OverLimit | PriorMismatch | PromptTooLong | PushRejected | ReadOnly
        | RefHidden | Refused | Rejected | RemoteDamaged | RemoteUnreachable | Repeated
        | RepeatedModel | RepeatedObserver | RepeatedReason | ReplyCutOff | ReplyInterrupted
        | ReplyTooLarge | ReusedRun | Revoked | SameObserver | ScriptChanged
        | SealMismatch | SelfContradiction | SeveralClaims | SeveralMatches | SharedCondition
        | SimilarProposal | Stale | TimedOut | TooEarly | TooManyConditions
        | TornChain | Tracked | TriggerGone | TruncatedExport | UndeclaredSignal | Unguardable
        | Unjustified | UnknownAgent | UnknownBlock | UnknownChannel | UnknownCheckpoint
        | UnknownClaim | UnknownDraft | UnknownFormat | UnknownHead | UnknownKey | UnknownModel
        | UnknownRun | UnknownSlot | UnknownTool | UnknownTransform | Unowned | UnreadableEntry
        | Unsignable | UntrustedCertificate | Usage | Used | VerifierNotRun | WrongAction
        | WrongPassphrase | WrongReceipt | WrongStore | WrongType
        => "`holo help COMMAND` describes each command",
    }
}

/// A better hint than the default, for an error about a permit, a key or a guard.
#[allow(clippy::enum_glob_use, reason = "it is a table of codes")]
pub(super) fn authority_hint(code: ErrorCode) -> Option<&'static str> {
    use ErrorCode::*;
    Some(match code {
        UnknownKey => "`holo trust list` shows the trusted keys; `holo trust add` adds one",
        MalformedEnvelope | ExtraField | BadSignature | WrongType => {
            "use the file exactly as `holo permit issue` or `holo seal` wrote it"
        }
        WrongAction | WrongTarget => {
            "`holo permit show` says what it allows; a command's directory counts too"
        }
        WrongStore => "issue it here: a clone, a copy and a repaired store each have a new name",
        TooEarly => "wait, or check this machine's clock",
        NoPermit | Expired | Used | Revoked => "a person can sign one with `holo permit issue`",
        GivenFails => "`holo show` has that claim's status",
        HeadMoved => "`holo replay` shows what was added; then ask for a new permit",
        IllegibleConfig => "fix that file or remove it; until then nothing guarded is allowed",
        NoConfig => "set HOLO_CONFIG_DIR",
        InvalidWindow => "give a --ttl such as 10m",
        _ => return None,
    })
}
