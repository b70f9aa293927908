//! Text for people. Stored text passes through `holo_text::plain`, so it cannot control the terminal.

mod claim;

pub(crate) use claim::{
    BOLD, DIM, GREEN, LISTED_CHARS, RED, YELLOW, claim, counted, details, entry, hint, notes, plan,
    question, review, row, rows, who,
};
