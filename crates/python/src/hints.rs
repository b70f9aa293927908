//! The next step to suggest for each error code, in Python's spelling.

use holo_codes::ErrorCode;

#[allow(clippy::enum_glob_use, reason = "it is a table of codes")]
#[rustfmt::skip]
pub(crate) fn hint_for(code: ErrorCode) -> &'static str {
    use ErrorCode::*;
    match code {
        NoStore => "call Ledger.create() first, or name a store with store=",
        InvalidUrl => "the form is postgres://USER@HOST:PORT/DATABASE",
        Damaged | BrokenLink => "verify() lists the damage; the command `holo repair` sets it aside",
        Io => "check the free space and the permissions; the command `holo doctor` looks at the store",
        Locked | Unavailable => "nothing was written; try again in a while",
        InDoubt => "once the server is back, show() that entry before you write it again",
        NewerFormat => "upgrade holo-invariant",
        IllegibleConfig => "fix that file; until then no guard can be applied",
        UnknownId | WrongKind => "pass a claim from list() or search(), or its id",
        AmbiguousId => "give more of the id",
        Empty => "check that the value is not blank",
        TooLarge | PassageTooLarge | FileTooLarge => "split it up, or cite a smaller part",
        Credential => "say where the secret is kept instead; only a person, at the command line, can override this",
        Proposed => "it is recorded, and changes nothing until a person runs `holo proposal approve`",
        NotCurrent => "show() has its history; remember(text, again=True) starts a new claim",
        CorrectedBefore => "correct() the current version instead, or pass again=True if it is true again",
        Conflicted | NotInConflict => "show() has each side; name the others in also=",
        Pending => "change it in a checkout that has the change that it rests on",
        Unchanged => "if it is still true, mark it so with confirm()",
        CannotRecite => "correct the text to what is true now, name other evidence in cite=, or pass no_cite=True",
        DependencyGone => "name what it depends on now in depends=, or pass no_cite=True",
        CircularDependency => "instead, cite the evidence that both claims depend on",
        AlreadyExpired => "give a time in the future, such as \"30d\"",
        Private => "pass private=True for this one too",
        IgnoredEvidence | NoPrivateLog => "cite a file that git tracks, or pass no_cite=True",
        ReasonRepeatsText => "give a reason that does not quote it",
        QuestionClosed => "show() has the answer; ask() opens a new question",
        NotAHandoff => "give a handoff's id, or the file that handoff(out=...) wrote",
        UnknownRevision => "name a commit, branch or tag; in a shallow clone, fetch it first",
        ForeignRepository | BadRepository => "`git status` fails here in the same way; fix that first",
        OutsideWorkspace => "cite a file inside the repository; links that lead out do not count",
        CitationNotFound | InvalidCitation | NotAFile | UnsupportedFile =>
            "cite path, path:10-14, path::Type.method or path#a.b[0], from the ledger's directory",
        SyntaxError | BinaryFile => "cite the whole file, or lines of it, instead",
        UnreadableInput => "check the path and its permissions",
        TornChain | BrokenChain | CutChain => "the command `holo --file CHAIN doctor` says what is wrong",
        UnknownKey | InvalidKey => "pass the signer's .pub file in keys=",
        Incomparable => "compare two or more reports with the same threshold and transforms",
        _ => "help() on the function describes its arguments",
    }
}
