// A model server on a free loopback port, in Ollama's dialect, whose every word a test supplies.

import assert from "node:assert/strict";
import { on, once } from "node:events";
import http from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

export async function scriptedModel(t) {
  const server = http.createServer().listen(0, "127.0.0.1");
  const requests = on(server, "request");
  await once(server, "listening");
  t?.after(() => server.close().closeAllConnections());
  server.unref();
  return {
    flags: ["--model=scripted", `--endpoint=http://127.0.0.1:${server.address().port}`],

    /** Waits to be asked, and gives the means to reply. */
    async asked() {
      const [request, response] = (await requests.next()).value;
      const send = (line) => response.write(`${JSON.stringify(line)}\n`);
      const reply = {
        prompt: (await json(request)).messages.map((it) => it.content).join("\n"),
        say: (content) => send({ message: { content }, done: false }),
        /** holo hangs up on a cancelled call at the model's next word. */
        async rambleUntilCutOff() {
          for (let words = 0; !response.destroyed; words += 1) {
            assert(words < 400, "holo is still listening");
            reply.say(" and");
            await sleep(50);
          }
        },
        hangUp: () => response.end(),
        end(content = "", tool_calls = []) {
          send({ message: { content, tool_calls }, done: true, done_reason: "stop" });
          response.end();
        },
        call: (name, args) => reply.end("", [{ function: { name, arguments: args } }]),
      };
      return reply;
    },
  };
}
