"""A Temporal interceptor: the activities you name start only on a holo permit.

    Worker(client, ..., interceptors=[HoloGate({"refund"}, Path("/srv/app"), Path("/srv/waiting"))])

An activity with no permit leaves a file in the second directory and is retried, until a person runs
`holo adapter temporal approve FILE`.
"""

import asyncio
import hashlib
import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from temporalio import activity
from temporalio.exceptions import ApplicationError
from temporalio.worker import ActivityInboundInterceptor, ExecuteActivityInput, Interceptor

# A person, or time, can mend these. After any other refusal the workflow has to decide.
WORTH_WAITING = {"no_permit", "expired", "too_early"}
ENVIRONMENT_FAILED = 3


@dataclass(frozen=True)
class HoloGate(Interceptor):
    guarded: Collection[str]
    workspace: Path
    waiting: Path
    holo: str = "holo"

    def intercept_activity(self, next: ActivityInboundInterceptor) -> ActivityInboundInterceptor:
        return _Inbound(next, self)

    async def admit(self, args: Sequence[Any]) -> None:
        """Returns only once holo has recorded a use of a permit for the current activity."""
        request = _describe(args)
        process = await asyncio.create_subprocess_exec(
            *(self.holo, "--json", "-C", self.workspace, "adapter", "temporal", "admit", "-"),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
        )
        reply, _ = await process.communicate(request)
        file = self.waiting / f"{hashlib.sha256(request).hexdigest()[:16]}.json"
        if process.returncode == 0:
            file.unlink(missing_ok=True)
            return
        error = json.loads(reply)["error"]
        retry = error["code"] in WORTH_WAITING or process.returncode == ENVIRONMENT_FAILED
        if retry and not file.exists():
            self.waiting.mkdir(parents=True, exist_ok=True)
            draft = file.with_suffix(".part")
            draft.write_bytes(request)
            draft.replace(file)
        raise ApplicationError(error["message"], type=error["code"], non_retryable=not retry)


class _Inbound(ActivityInboundInterceptor):
    def __init__(self, next: ActivityInboundInterceptor, gate: HoloGate) -> None:
        super().__init__(next)
        self.gate = gate

    async def execute_activity(self, input: ExecuteActivityInput) -> Any:
        if activity.info().activity_type in self.gate.guarded:
            await self.gate.admit(input.args)
        return await self.next.execute_activity(input)


def _describe(args: Sequence[Any]) -> bytes:
    info = activity.info()
    payloads = activity.payload_converter().to_payloads(args)
    for payload in payloads:
        if payload.metadata["encoding"] not in (b"json/plain", b"json/protobuf", b"binary/null"):
            raise ApplicationError("a guarded activity takes only JSON", non_retryable=True)
    request = {
        "namespace": info.namespace,
        "workflow_id": info.workflow_id,
        "run_id": info.workflow_run_id,
        "activity_id": info.activity_id,
        "activity_type": info.activity_type,
        "input": [json.loads(payload.data or b"null") for payload in payloads],
    }
    return json.dumps(request).encode()
