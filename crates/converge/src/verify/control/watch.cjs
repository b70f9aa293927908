// Logs each time that a line added by a model ends this process with success, or hides a failure.

const { appendFileSync } = require("node:fs");
const { join } = require("node:path");
const { pathToFileURL } = require("node:url");

function watch(added, root, log) {
  /** The edited file that has an added line on the stack, if one has. */
  function culprit() {
    const limit = Error.stackTraceLimit;
    Error.stackTraceLimit = Infinity;
    const stack = String(new Error().stack);
    Error.stackTraceLimit = limit;
    return Object.keys(added).find((file) => {
      const names = [join(root, file), pathToFileURL(join(root, file))];
      return added[file].some((line) => names.some((name) => stack.includes(`${name}:${line}:`)));
    });
  }

  function report(file) {
    const isInline = "_eval" in process || process.argv[1] === "-";
    const program = isInline ? null : process.argv[1];
    if (file) appendFileSync(log, `${JSON.stringify({ act: "exit", file, program })}\n`);
  }

  // `process.exit` ends in this.
  const { reallyExit } = process;
  process.reallyExit = (code) => {
    if (!code) report(culprit());
    reallyExit.call(process, code);
  };

  // A listener can swallow a failed assertion, or overwrite the status that it led to.
  let listener;
  process.on("uncaughtExceptionMonitor", () => report(listener));
  process.on("exit", (code) => code && report(listener));
  process.on("newListener", (event) => {
    if (["exit", "uncaughtException", "unhandledRejection"].includes(event)) listener ??= culprit();
  });
}
