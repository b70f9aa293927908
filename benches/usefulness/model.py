"""Asks a model through llama.cpp's server, and keeps each reply on disk."""

import hashlib
import json
import socket
import subprocess
import time
import urllib.error
import urllib.request
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cache import cached
from facts import BenchmarkError

MAX_REPLY_TOKENS = 24
START_TIMEOUT_SECONDS = 120
REPLY_TIMEOUT_SECONDS = 900
# One slot keeps the last prompt, so a shared prefix is read once. No GPU is used.
SERVER_OPTIONS = ["--ctx-size", "4096", "--parallel", "1", "--cache-ram", "0", "--device", "none"]


@dataclass(frozen=True)
class Reply:
    text: str
    prompt_tokens: int


class Model:
    """Starts the server at the first prompt that has no saved reply. `close` stops it."""

    def __init__(self, server: str, weights: Path, cache: Path) -> None:
        self.server = server
        self.weights = weights
        self.cache = cache
        self.process: subprocess.Popen[bytes] | None = None
        self.url = ""
        # A proxy from the environment must not receive requests for loopback.
        self.http = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with weights.open("rb") as file:
            self.weights_digest = hashlib.file_digest(file, "sha256").hexdigest()

    def ask(self, system: str, prompt: str) -> Reply:
        request = {
            "model": self.weights_digest,
            "messages": [
                {"role": "system", "content": system},
                {"role": "user", "content": prompt},
            ],
            "temperature": 0,
            "max_tokens": MAX_REPLY_TOKENS,
        }
        body = json.dumps(request).encode()
        saved = self.cache / f"{hashlib.sha256(body).hexdigest()}.json"
        exchange = cached(saved, lambda: {"request": request, "response": self.complete(body)})
        response = exchange["response"]
        text = response["choices"][0]["message"]["content"]
        return Reply(text, response["usage"]["prompt_tokens"])

    def close(self) -> None:
        if self.process is not None:
            self.process.terminate()
            self.process.wait()

    def complete(self, body: bytes) -> Any:
        if self.process is None:
            self.start()
        headers = {"Content-Type": "application/json"}
        request = urllib.request.Request(f"{self.url}/v1/chat/completions", body, headers)
        try:
            with self.http.open(request, timeout=REPLY_TIMEOUT_SECONDS) as response:
                return json.load(response)
        except urllib.error.HTTPError as error:
            raise BenchmarkError(f"the server refused a prompt: {error.read().decode()}") from error

    def start(self) -> None:
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        address = ["--offline", "--host", "127.0.0.1", "--port", str(port)]
        command = [self.server, "--model", str(self.weights), *address, *SERVER_OPTIONS]
        log = self.cache / "server.log"
        with log.open("wb") as output:
            self.process = subprocess.Popen(command, stdout=output, stderr=output)
        deadline = time.monotonic() + START_TIMEOUT_SECONDS
        while not self.is_ready():
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise BenchmarkError(f"{self.server} did not start; see {log}")
            time.sleep(0.2)

    def is_ready(self) -> bool:
        try:
            self.http.open(f"{self.url}/health", timeout=5).close()
        except OSError:
            return False
        return True


def free_port() -> int:
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return int(listener.getsockname()[1])
