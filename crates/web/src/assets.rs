//! The files of the page, compiled in. No request ever names a path on disk.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::response::Html;
use axum::routing::get;

const INDEX: &str = include_str!("../page/index.html");
const SCRIPT: &str = "text/javascript; charset=utf-8";

/// Each file as its name, its media type and its content.
macro_rules! assets {
    ($($media_type:expr => $($name:literal),+;)+) => {
        &[$($(($name, $media_type, include_str!(concat!("../page/", $name))),)+)+]
    };
}

const ASSETS: &[(&str, &str, &str)] = assets! {
    "text/css; charset=utf-8" => "style.css";
    "image/svg+xml" => "icon.svg";
    SCRIPT => "api.js", "bar.js", "chat.js", "claim.js", "claims.js", "cursor.js", "detail.js",
        "dialog.js", "diff.js", "dom.js", "draft.js", "findings.js", "forms.js", "graph.js",
        "group.js", "handoffs.js", "keys.js", "lineage.js", "main.js", "options.js", "outcome.js",
        "overview.js", "panes.js", "parts.js", "proposals.js", "questions.js", "review.js",
        "route.js", "scopes.js", "search.js", "session.js", "standing.js", "survey.js",
        "timeline.js", "turn.js", "versions.js", "writer.js";
};

pub(crate) fn routes(is_editing: bool) -> Router {
    // The page reads this to choose between posting a draft and downloading it.
    let body = if is_editing { "<body data-editing>" } else { "<body>" };
    let index = Router::new().route("/", get(Html(INDEX.replacen("<body>", body, 1))));
    ASSETS.iter().fold(index, |router, &(name, media_type, content)| {
        router.route(&format!("/{name}"), get(([(CONTENT_TYPE, media_type)], content)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_imported_module_is_embedded() {
        let lines = ASSETS.iter().flat_map(|(_, _, content)| content.lines());
        let imports = lines.filter_map(|line| line.strip_suffix("\";")?.split_once(" from \"./"));
        let names: Vec<_> = imports.map(|(_, name)| name).collect();
        assert!(!names.is_empty());
        for name in names {
            assert!(ASSETS.iter().any(|&(embedded, ..)| embedded == name), "add {name} to ASSETS");
        }
    }
}
