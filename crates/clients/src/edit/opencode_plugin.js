// Runs holo's hooks in OpenCode. `holo setup opencode` rewrites this file, and keeps what SETUP says.

import { execFile } from "node:child_process";

/** @type {{command: string[], hooks: string[][]}} */
const SETUP = {
  command: ["holo"],
  hooks: [],
};

const TIMEOUT_MS = 60_000;
/** How Node and `sh` say that there is no such program. */
const NOT_FOUND = ["ENOENT", 127];
const READERS = ["read", "bash"];
const EDITORS = ["edit", "multiedit", "write", "patch", "apply_patch", "bash", "task"];

/** @typedef {{additionalContext?: string, permissionDecision?: string, permissionDecisionReason?: string}} Reply */
/** @typedef {{sessionID: string, tool: string, args?: unknown}} ToolCall */
/** @typedef {{id: string, type: string, text?: string, synthetic?: boolean}} Part */

/** @param {{directory: string}} project */
export const Holo = async ({ directory }) => {
  /** @type {Map<string, Promise<string | undefined>>} The packet of each session. */
  const packets = new Map();

  /**
   * @param {string} name
   * @param {string} session
   * @param {object} fields
   * @returns {Promise<Reply>} Empty if the hook is not set up, or has nothing to say.
   */
  async function run(name, session, fields) {
    const hook = SETUP.hooks.find(([first]) => first === name);
    if (!hook || !takesTurn(directory, name)) return {};
    const [program, ...flags] = SETUP.command;
    const args = [...flags, "hook", ...hook, "--client", "opencode"];
    /** @type {string} */
    const printed = await new Promise((resolve, reject) => {
      const options = { cwd: directory, timeout: TIMEOUT_MS };
      const child = execFile(program, args, options, (error, stdout) => (error ? reject(error) : resolve(stdout)));
      child.stdin?.on("error", () => {}).end(JSON.stringify({ session_id: session, cwd: directory, ...fields }));
    });
    return printed.trim() ? JSON.parse(printed).hookSpecificOutput : {};
  }

  /**
   * What a hook has to tell the model. One that fails tells it nothing, and the turn goes on.
   * @param {Parameters<typeof run>} call
   */
  const notice = (...call) => run(...call).then((reply) => reply?.additionalContext, () => undefined);

  /** @param {string} session */
  function packet(session) {
    if (!packets.has(session)) packets.set(session, notice("session-start", session, {}));
    return packets.get(session);
  }

  return {
    /** @type {(input: {sessionID?: string}, output: {system: string[]}) => Promise<void>} */
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      const text = sessionID && (await packet(sessionID));
      if (text) system.push(text);
    },

    /** @type {(input: {sessionID: string}, output: {message: {id: string}, parts: Part[]}) => Promise<void>} */
    "chat.message": async ({ sessionID }, { message, parts }) => {
      // The packet comes first, so that the notice does not repeat it.
      await packet(sessionID);
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      const text = await notice("prompt", sessionID, { prompt: typed.map((part) => part.text).join("\n") });
      if (!text) return;
      const place = { id: `${parts.at(-1)?.id}holo`, sessionID, messageID: message.id };
      parts.push({ ...place, type: "text", text, synthetic: true });
    },

    /** @type {(input: ToolCall, output: {args: unknown}) => Promise<void>} */
    "tool.execute.before": async ({ sessionID, tool }, { args }) => {
      if (tool !== "bash") return;
      const reply = await run("pre-tool-use", sessionID, { tool_name: tool, tool_input: args }).catch((error) => {
        // Someone who has not installed holo has no guards. Any other failure denies the command.
        if (!NOT_FOUND.includes(error.code)) throw error;
      });
      if (reply?.permissionDecision === "deny") throw new Error(reply.permissionDecisionReason);
    },

    /** @type {(input: ToolCall, result: {output: string}) => Promise<void>} */
    "tool.execute.after": async ({ sessionID, tool, args }, result) => {
      const call = { tool_name: tool, tool_input: args };
      const edited = EDITORS.includes(tool) && (await notice("post-edit", sessionID, call));
      const read = READERS.includes(tool) && (await notice("post-read", sessionID, call));
      for (const text of [edited, read]) if (text) result.output += `\n\n${text}`;
    },

    /** @type {(input: {event: {type: string, properties: {sessionID?: string}}}) => Promise<void>} */
    event: async ({ event }) => {
      if (event.type === "session.compacted") packets.delete(event.properties.sessionID ?? "");
    },
  };
};

/**
 * The user's copy of this plugin and the project's may both be loaded. The first to ask runs the hook.
 * @param {string} directory
 * @param {string} hook
 */
function takesTurn(directory, hook) {
  const shared = /** @type {{holoHookOwners?: Record<string, string>}} */ (globalThis);
  const owners = (shared.holoHookOwners ??= {});
  return (owners[`${hook} ${directory}`] ??= import.meta.url) === import.meta.url;
}
