"""A real server on loopback, and a worker with the interceptor from examples/temporal."""

import asyncio
import json
import logging
import shutil
import sys
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any

from temporalio import activity, workflow
from temporalio.client import WorkflowFailureError, WorkflowHandle
from temporalio.common import RetryPolicy
from temporalio.testing import WorkflowEnvironment
from temporalio.worker import UnsandboxedWorkflowRunner, Worker

from support import HOLO, HoloTest

sys.path.append(str(Path(__file__).parents[2] / "examples" / "temporal"))
from holo_gate import HoloGate

PATIENCE = 90

# Each refused attempt would be logged with a traceback.
logging.getLogger("temporalio").setLevel(logging.ERROR)


@dataclass
class Refund:
    order: str
    crashes: int


@workflow.defn
class Refunding:
    @workflow.run
    async def run(self, refund: Refund) -> None:
        await workflow.execute_activity(
            "refund",
            refund,
            start_to_close_timeout=timedelta(seconds=PATIENCE),
            retry_policy=RetryPolicy(timedelta(milliseconds=200), backoff_coefficient=1),
        )


class Temporal(HoloTest):
    async def asyncSetUp(self) -> None:
        # Without a path, the SDK would download a server.
        temporal = shutil.which("temporal")
        self.assertIsNotNone(temporal, "install the Temporal CLI; conda-forge has temporalio-cli")
        server = await WorkflowEnvironment.start_local(
            ip="127.0.0.1",
            dev_server_existing_path=temporal,
            dev_server_extra_args=[
                "--dynamic-config-value",
                "frontend.enableServerVersionCheck=false",
            ],
        )
        self.client = (await self.enterAsyncContext(server)).client
        self.paid: list[str] = []
        self.waiting = self.home / "waiting"
        worker = Worker(
            self.client,
            task_queue="refunds",
            workflows=[Refunding],
            activities=[self.refund],
            interceptors=[HoloGate({"refund"}, self.work, self.waiting, HOLO)],
            workflow_runner=UnsandboxedWorkflowRunner(),
        )
        await self.enterAsyncContext(worker)

    @activity.defn(name="refund")
    async def refund(self, refund: Refund) -> None:
        self.paid.append(refund.order)
        if self.paid.count(refund.order) <= refund.crashes:
            raise RuntimeError("lost the connection after paying")

    async def approved(self, refund: Refund, *terms: str) -> WorkflowHandle[Any, None]:
        """Starts a workflow, sees it held up, and approves its activity."""
        before = list(self.paid)
        handle = await self.client.start_workflow(
            Refunding.run, refund, id="it", task_queue="refunds"
        )
        while not (files := list(self.waiting.glob("*.json"))):
            await asyncio.sleep(0.05)
        self.assertEqual(self.paid, before)
        self.assertEqual(json.loads(files[0].read_text())["run_id"], handle.result_run_id)
        await asyncio.to_thread(self.holo, "adapter", "temporal", "approve", files[0], *terms)
        return handle

    async def test_an_activity_starts_as_often_as_a_person_allowed(self) -> None:
        async with asyncio.timeout(PATIENCE):
            # A second run with the same workflow id and input needs a permit of its own.
            for _ in range(2):
                await (await self.approved(Refund("a", crashes=0))).result()
            self.assertEqual(self.paid, ["a", "a"])

            with self.assertRaises(WorkflowFailureError) as failure:
                await (await self.approved(Refund("b", crashes=1))).result()
            self.assertEqual(failure.exception.cause.cause.type, "used")
            self.assertEqual(self.paid.count("b"), 1)

            await (await self.approved(Refund("c", crashes=1), "--attempts=2")).result()
            self.assertEqual(self.paid.count("c"), 2)
