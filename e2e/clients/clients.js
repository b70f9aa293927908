// How to start each client against the scripted model, and what it calls its tools.
//
// `launch` also does what a person would be asked to: it trusts the throwaway project.

import { existsSync, readFileSync } from "node:fs";

/** @typedef {import("./model.js").ToolCall} ToolCall */
/** @typedef {import("./model.js").Step} Step */
/** @typedef {import("./project.js").Project} Project */

/**
 * @typedef {object} Client
 * @property {string} name Its name for `holo setup`.
 * @property {(project: Project, url: string, task: string) => {program: string, args: string[], env: object}} launch
 * @property {(command: string) => ToolCall} shell
 * @property {(path: string) => ToolCall} read
 * @property {(path: string, before: string, after: string) => ToolCall} edit Replaces a whole line.
 * @property {(tool: string, input: Record<string, unknown>) => ToolCall} holo Calls one of holo's tools.
 * @property {(task: string) => Step[]} delegate Has a subagent do the task, and waits for it.
 */

/** @type {Client} */
export const claudeCode = {
  name: "claude-code",
  launch: (_project, url, task) => ({
    program: "claude",
    // holo's read-only tools are not among these. Setup has to allow them.
    args: ["-p", task, "--allowedTools", "Bash,Read,Edit,Agent,Skill,mcp__holo__remember"],
    env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "none", CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
  }),
  shell: (command) => ({ name: "Bash", input: { command } }),
  read: (file_path) => ({ name: "Read", input: { file_path } }),
  edit: (file_path, old_string, new_string) => ({ name: "Edit", input: { file_path, old_string, new_string } }),
  holo: (tool, input) => ({ name: `mcp__holo__${tool}`, input }),
  delegate: (prompt) => [
    {
      name: "Agent",
      input: { prompt, description: "Help", subagent_type: "general-purpose", run_in_background: false },
    },
  ],
};

/** @type {Client} The same where holo's tools come from its plugin, which gives them other names. */
export const claudeCodeWithPlugin = {
  ...claudeCode,
  launch: (project, url, task) => {
    const { program, args, env } = claudeCode.launch(project, url, task);
    return { program, args: [...args, "mcp__plugin_holo_holo__remember"], env };
  },
  holo: (tool, input) => ({ name: `mcp__plugin_holo_holo__${tool}`, input }),
};

/** @type {Client} */
export const codex = {
  name: "codex",
  launch: (project, url, task) => {
    const settings = [
      'model = "scripted"',
      'model_provider = "scripted"',
      "model_auto_compact_token_limit = 200000",
      `model_providers.scripted = { name = "scripted", base_url = "${url}/v1", wire_api = "responses" }`,
    ];
    const overrides = settings.flatMap((setting) => ["--config", setting]);
    // Trust in hooks is given in a menu, and this flag is Codex's stand-in for runs without one.
    const trust = ["--trust", "--dangerously-bypass-hook-trust"];
    project.write("../home/.codex/.keep", "");
    return { program: "codex", args: ["exec", ...overrides, ...trust, "--sandbox", "workspace-write", task], env: {} };
  },
  shell: (cmd) => ({ name: "exec_command", input: { cmd } }),
  read: (path) => codex.shell(`cat ${path}`),
  edit: (path, before, after) => {
    const patch = ["*** Begin Patch", `*** Update File: ${path}`, "@@", `-${before}`, `+${after}`, "*** End Patch"];
    return codex.shell(`apply_patch <<'END'\n${patch.join("\n")}\nEND`);
  },
  holo: (name, input) => ({ name, namespace: "mcp__holo", input }),
  delegate: (message) => [
    { name: "spawn_agent", namespace: "multi_agent_v1", input: { message } },
    (request) => {
      const targets = [request.match(/\\"agent_id\\":\\"([\w-]+)/)?.[1]];
      return { name: "wait_agent", namespace: "multi_agent_v1", input: { targets } };
    },
  ],
};

/** @type {Client} */
export const copilot = {
  name: "copilot",
  launch: (project, url, task) => {
    project.write("../home/.copilot/config.json", { trustedFolders: [project.base] });
    const env = {
      COPILOT_OFFLINE: "true",
      COPILOT_MODEL: "claude-sonnet-4.5",
      COPILOT_PROVIDER_TYPE: "anthropic",
      COPILOT_PROVIDER_BASE_URL: url,
      COPILOT_PROVIDER_API_KEY: "none",
    };
    return { program: "copilot", args: ["-p", task, "--allow-all-tools"], env };
  },
  shell: (command) => ({ name: "bash", input: { command, description: "Run it" } }),
  read: (path) => ({ name: "view", input: { path } }),
  edit: (path, old_str, new_str) => ({ name: "edit", input: { path, old_str, new_str } }),
  holo: (tool, input) => ({ name: `holo-${tool}`, input }),
  delegate: (prompt) => [
    { name: "task", input: { prompt, name: "help", description: "Help", agent_type: "general-purpose", mode: "sync" } },
  ],
};

/** @type {Client} */
export const gemini = {
  name: "gemini",
  launch: (project, url, task) => {
    project.write("../home/.gemini/trustedFolders.json", { [project.base]: "TRUST_FOLDER" });
    const file = project.path("../home/.gemini/settings.json");
    const settings = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
    project.write(file, { ...settings, security: { auth: { selectedType: "gemini-api-key" } } });
    const env = { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "none", GEMINI_CLI_NO_RELAUNCH: "true" };
    return { program: "gemini", args: ["-p", task, "--yolo", "--model", "gemini-2.5-pro"], env };
  },
  shell: (command) => ({ name: "run_shell_command", input: { command } }),
  read: (file_path) => ({ name: "read_file", input: { file_path } }),
  edit: (file_path, old_string, new_string) => ({
    name: "replace",
    input: { file_path, old_string, new_string, instruction: "Change it" },
  }),
  holo: (tool, input) => ({ name: `mcp_holo_${tool}`, input }),
  delegate: (prompt) => [{ name: "invoke_agent", input: { agent_name: "generalist", prompt } }],
};

/** @type {Client} */
export const openCode = {
  name: "opencode",
  launch: (_project, url, task) => {
    const provider = { anthropic: { options: { baseURL: `${url}/v1`, apiKey: "none" } } };
    const env = {
      OPENCODE_CONFIG_CONTENT: JSON.stringify({ provider }),
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      // It tries to install a package for plugins, and would go on trying for over a minute.
      npm_config_offline: "true",
    };
    return { program: "opencode", args: ["run", task, "--model", "anthropic/claude-sonnet-4-5"], env };
  },
  shell: (command) => ({ name: "bash", input: { command, description: "Run it" } }),
  read: (filePath) => ({ name: "read", input: { filePath } }),
  edit: (filePath, oldString, newString) => ({ name: "edit", input: { filePath, oldString, newString } }),
  holo: (tool, input) => ({ name: `holo_${tool}`, input }),
  delegate: (prompt) => [{ name: "task", input: { prompt, description: "Help", subagent_type: "general" } }],
};

export const CLIENTS = [claudeCode, codex, copilot, gemini, openCode];
