// The machine's own Chromium, headless.

import assert from "node:assert/strict";
import { chromium } from "playwright-core";
import { onPath } from "../project.js";

export function launch() {
  const executablePath = onPath("chromium", "chromium-browser", "google-chrome");
  assert(executablePath, "install Chromium, and put it on PATH");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
