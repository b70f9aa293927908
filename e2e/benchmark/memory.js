// The reference server's tools, called through the official client.

import { createRequire } from "node:module";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

/** @typedef {{name: string, entityType: string, observations: string[]}} Entity */
/** @typedef {{from: string, relationType: string, to: string}} Relation */
/** @typedef {{entities: Entity[], relations: Relation[]}} Graph */

const require = createRequire(import.meta.url);
const SERVER = require.resolve("@modelcontextprotocol/server-memory/dist/index.js");

export class Memory {
  #client = new Client({ name: "holo-benchmark", version: "1" });

  /** @param {string} file */
  async open(file) {
    const launch = { command: process.execPath, args: [SERVER], env: { MEMORY_FILE_PATH: file } };
    await this.#client.connect(new StdioClientTransport({ ...launch, stderr: "ignore" }));
  }

  async close() {
    await this.#client.close();
  }

  /**
   * The server ignores a name that it has.
   * @param {string} name
   * @param {string} entityType
   */
  async create(name, entityType) {
    await this.#call("create_entities", { entities: [{ name, entityType, observations: [] }] });
  }

  /** @param {string} name */
  async remove(name) {
    await this.#call("delete_entities", { entityNames: [name] });
  }

  /**
   * @param {string} entityName
   * @param {string} text
   */
  async observe(entityName, text) {
    await this.#call("add_observations", { observations: [{ entityName, contents: [text] }] });
  }

  /**
   * @param {string} entityName
   * @param {string[]} observations
   */
  async forget(entityName, observations) {
    await this.#call("delete_observations", { deletions: [{ entityName, observations }] });
  }

  /**
   * @param {string} from
   * @param {string} relationType
   * @param {string} to
   */
  async relate(from, relationType, to) {
    await this.#call("create_relations", { relations: [{ from, relationType, to }] });
  }

  /** @returns {Promise<Graph>} */
  async graph() {
    return /** @type {Graph} */ (await this.#call("read_graph", {}));
  }

  /**
   * @param {string} name
   * @param {Record<string, unknown>} args
   * @returns {Promise<unknown>}
   */
  async #call(name, args) {
    const result = await this.#client.callTool({ name, arguments: args });
    if (result.isError) throw new Error(`${name}: ${JSON.stringify(result.content)}`);
    return result.structuredContent;
  }
}
