//! The data formats, and how to tell them from a file's name.

use crate::text::{self, is_listed};

/// Suffixes that mark a template or a variant of the file named before them.
const TEMPLATE_SUFFIXES: &str = "base ci default defaults dev development dist example examples in \
    j2 jinja jinja2 local prod production sample skel staging template test tmpl tpl";

const JSON_EXTENSIONS: &str = "avsc code-snippets code-workspace geojson gltf har importmap ipynb \
    jsonc json json5 jsonld sarif slnf sublime-project sublime-settings tfstate topojson \
    webmanifest xcstrings xctestplan";
const JSON_NAMES: &str = ".all-contributorsrc .arcconfig .babelrc .bowerrc .c8rc .firebaserc \
    .hintrc .htmlhintrc .jscsrc .jshintrc .luaurc .parcelrc .swcrc .swift-format .watchmanconfig \
    bun.lock composer.lock deno.lock flake.lock package.resolved pipfile.lock";
const TOML_NAMES: &str = "cargo.lock gopkg.lock mise.lock pdm.lock pipfile poetry.lock uv.lock";
const YAML_EXTENSIONS: &str = "cff sublime-syntax yaml yml";
const YAML_NAMES: &str = ".ansible-lint .clang-format .clang-tidy .clangd .condarc .gemrc \
    .mambarc .yamlfmt .yamllint _clang-format chart.lock pixi.lock podfile.lock pubspec.lock";
const JSON_OR_YAML_NAMES: &str = ".commitlintrc .cssnanorc .eslintrc .graphqlrc .huskyrc \
    .lintstagedrc .markdownlintrc .mocharc .ncurc .nycrc .postcssrc .prettierrc .puppeteerrc \
    .releaserc .remarkrc .renovaterc .secretlintrc .stylelintrc .textlintrc .versionrc";

/// A data format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// JSON, with the comments, trailing commas and other liberties of JSON5.
    Json,
    /// TOML.
    Toml,
    /// YAML.
    Yaml,
    /// JSON if it parses as that, and otherwise YAML, as in `.prettierrc`.
    JsonOrYaml,
}

impl Format {
    /// The format that a file's name indicates. `config.json.example` counts as `config.json`.
    pub fn of(path: &str) -> Option<Self> {
        let path = plain_path(path);
        let (name, extension) = text::name_and_extension(&path);

        if is_listed(JSON_EXTENSIONS, &extension) || is_listed(JSON_NAMES, &name) {
            Some(Self::Json)
        } else if extension == "toml"
            || is_listed(TOML_NAMES, &name)
            || path.ends_with("/.cargo/config")
        {
            Some(Self::Toml)
        } else if is_listed(YAML_EXTENSIONS, &extension)
            || is_listed(YAML_NAMES, &name)
            || path.ends_with("/.bundle/config")
        {
            Some(Self::Yaml)
        } else {
            is_listed(JSON_OR_YAML_NAMES, &name).then_some(Self::JsonOrYaml)
        }
    }
}

/// A path as names are matched against it: in lower case, with `/` before every part, and without
/// template suffixes.
pub(crate) fn plain_path(path: &str) -> String {
    let mut path = format!("/{}", path.replace('\\', "/").to_ascii_lowercase());
    while let Some((stem, suffix)) = path.rsplit_once('.')
        && !stem.ends_with('/')
        && is_listed(TEMPLATE_SUFFIXES, suffix)
    {
        path.truncate(stem.len());
    }
    path
}
