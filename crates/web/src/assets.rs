//! The files of the page, compiled in. No request ever names a path on disk.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;

const SCRIPT: &str = "text/javascript; charset=utf-8";

/// Each file as its name, its media type and its content.
macro_rules! assets {
    ($($media_type:expr => $($name:literal),+;)+) => {
        &[$($(($name, $media_type, include_str!(concat!("../page/", $name))),)+)+]
    };
}

const ASSETS: &[(&str, &str, &str)] = assets! {
    "text/html; charset=utf-8" => "index.html";
    "text/css; charset=utf-8" => "style.css";
    "image/svg+xml" => "icon.svg";
    SCRIPT => "api.js", "chat.js", "claims.js", "detail.js", "dom.js", "draft.js", "graph.js", "handoffs.js",
        "keys.js", "lineage.js", "main.js", "overview.js",
        "parts.js", "route.js", "timeline.js", "turn.js";
};

pub(crate) fn routes() -> Router {
    ASSETS.iter().fold(Router::new(), |router, &(name, media_type, content)| {
        let path = format!("/{}", name.trim_end_matches("index.html"));
        router.route(&path, get(([(CONTENT_TYPE, media_type)], content)))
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
