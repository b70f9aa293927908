//! Imports models from Hugging Face, through the HTTP API: `ollama create` fails on the embedder.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use holo_identity::Digest;
use serde_json::json;

use crate::{EMBEDDER, Ollama, SMALL, TINY, TOOLS, tools};

const SOURCES: [(&str, &str); 3] = [
    (TINY, "HuggingFaceTB/SmolLM2-135M-Instruct"),
    (EMBEDDER, "sentence-transformers/all-MiniLM-L6-v2"),
    (SMALL, "HuggingFaceTB/SmolLM2-360M-Instruct"),
];

/// Ollama recognises a call in a reply by how the template writes an earlier one.
const TOOL_TEMPLATE: &str = r#"{{ if .Tools }}<|im_start|>system
Functions: {{ .Tools }}<|im_end|>
{{ end }}{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}{{ if .ToolCalls }}{{ range .ToolCalls -}}
<tool_call>{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}</tool_call>
{{- end }}{{ end }}<|im_end|>
{{ end }}<|im_start|>assistant
"#;

impl Ollama {
    pub(crate) fn import_missing(&self, cache: &Path) -> Result<()> {
        let tags = self.agent.get(format!("{}/api/tags", self.url)).call()?;
        let tags = tags.into_body().read_to_string()?;
        let is_missing = |name: &str| !tags.contains(&format!("\"{name}:latest\""));
        for (name, repository) in SOURCES.into_iter().filter(|(name, _)| is_missing(name)) {
            self.import(name, repository, cache)?;
        }
        if is_missing(TOOLS) {
            let model =
                json!({"model": TOOLS, "from": SMALL, "template": TOOL_TEMPLATE, "stream": false});
            self.post("create", model.to_string().as_bytes())?;
        }
        Ok(())
    }

    fn import(&self, name: &str, repository: &str, cache: &Path) -> Result<()> {
        let download = cache.join("downloads").join(name);
        let mut hf = Command::new(tools::hf(cache)?);
        hf.args(["download", repository, "--include=*.json", "--include=model.safetensors"]);
        tools::run(hf.arg("--local-dir").arg(&download))?;

        let mut files = BTreeMap::new();
        let listings = [download.clone(), download.join("1_Pooling")].map(fs::read_dir);
        for entry in listings.into_iter().flatten().flatten() {
            let path = entry?.path();
            if path.is_file() {
                let bytes = fs::read(&path)?;
                let digest = format!("sha256:{}", Digest::of(&bytes));
                self.post(&format!("blobs/{digest}"), &bytes)?;
                files.insert(path.strip_prefix(&download)?.display().to_string(), digest);
            }
        }
        let model = json!({"model": name, "files": files, "stream": false});
        self.post("create", model.to_string().as_bytes())?;
        Ok(fs::remove_dir_all(download)?)
    }

    fn post(&self, route: &str, body: &[u8]) -> Result<()> {
        let mut response = self.agent.post(format!("{}/api/{route}", self.url)).send(body)?;
        let said = response.body_mut().read_to_string()?;
        ensure!(response.status().is_success(), "ollama refused {route}: {said}");
        Ok(())
    }
}
