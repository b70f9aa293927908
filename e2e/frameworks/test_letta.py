"""The types of Letta's own client, serialized as an application would. No Letta server runs."""

import json
from datetime import UTC, datetime

from letta_client.types import BlockResponse
from letta_client.types.agents import ApprovalRequestMessage, ToolCall

from support import HoloTest


class Letta(HoloTest):
    def test_an_approval_request_becomes_a_proposal(self) -> None:
        block = BlockResponse(id="block-1", label="human", value="Works\tnights", limit=100)
        arguments = json.dumps({"label": "human", "old_str": "nights", "new_str": "days"})
        call = ToolCall(name="memory_replace", arguments=arguments, tool_call_id="call-1")
        message = ApprovalRequestMessage(id="message-1", date=datetime.now(UTC), tool_call=call)
        request = json.dumps(
            {
                "agent_id": "agent-1",
                "blocks": [block.model_dump(mode="json")],
                **message.model_dump(mode="json", include={"date", "tool_call"}),
            }
        )

        proposal = self.holo("adapter", "letta", "propose", "-", input=request)["id"]
        self.assertEqual(self.refusal("adapter", "letta", "admit", "-", input=request), "no_permit")
        self.holo("proposal", "approve", proposal)
        admitted = self.holo("adapter", "letta", "admit", "-", input=request)
        self.assertEqual(admitted["value"], "Works\tdays".expandtabs())
