//! `composer.json`.

use crate::data::Node;
use crate::project::{Collector, scripts};
use crate::{Kind, Runner};

pub(in crate::project) fn composer(root: Node<'_>, found: &mut Collector) {
    scripts::table(Runner::Composer, root.get("scripts"), found);
    let aliases = root.get("scripts-aliases").values().flat_map(Node::texts);
    found.add_all(Kind::Script(Runner::Composer), aliases);
    found.add_all(Kind::Program, root.get("bin").texts().filter_map(|bin| bin.rsplit('/').next()));
    for (name, version) in root.get("require").entries().chain(root.get("require-dev").entries()) {
        let kind = if name == "php" { Kind::Toolchain } else { Kind::Dependency };
        found.add(kind, name, version.text());
    }
}
