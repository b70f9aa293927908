"""A real graph finishes, is forked at a past checkpoint, and runs on only with a permit."""

import json
import operator
from collections.abc import Callable
from typing import Annotated, Any, TypedDict

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph

from support import HoloTest

THREAD: Any = {"configurable": {"thread_id": "release"}}
ADAPTER = ("adapter", "langgraph")


class State(TypedDict):
    log: Annotated[list[str], operator.add]
    region: str


def node(name: str) -> Callable[[State], dict[str, list[str]]]:
    return lambda state: {"log": [f"{name} {state['region']}"]}


class LangGraph(HoloTest):
    def test_a_fork_runs_once_on_a_permit_and_leaves_its_parent_alone(self) -> None:
        graph = StateGraph(State)
        for name in ("plan", "deploy", "announce"):
            graph.add_node(name, node(name))
        graph.add_edge(START, "plan").add_edge("plan", "deploy").add_edge("plan", "announce")
        app = graph.compile(checkpointer=InMemorySaver())

        def history() -> str:
            return json.dumps([it._asdict() for it in app.get_state_history(THREAD)], default=str)

        app.invoke({"log": [], "region": "eu"}, THREAD)
        end = app.get_state(THREAD).config["configurable"]["checkpoint_id"]
        certificate = self.holo(*ADAPTER, "complete", "-", "--out=done.json", input=history())

        planned = next(it for it in app.get_state_history(THREAD) if "deploy" in it.next)
        fork = app.update_state(planned.config, {"region": "us"}, as_node="plan")
        tree = self.holo(*ADAPTER, "history", "-", input=history())
        self.assertEqual(tree["forks"], [fork["configurable"]["checkpoint_id"]])
        self.assertEqual(tree["tips"], [end, *tree["forks"]])
        self.assertEqual(self.refusal(*ADAPTER, "complete", "-", input=history()), "not_finished")

        grounds = ("--certificate=done.json", "--reason=Another region", "--out=fork.json")
        receipt = self.holo(*ADAPTER, "fork", "-", *grounds, input=history())
        self.assertEqual(receipt["body"]["comparison"]["changed"], ["log", "region"])
        self.holo("receipt", "verify", "fork.json")

        admit = (*ADAPTER, "admit", "-", "--receipt=fork.json")
        self.assertEqual(self.refusal(*admit, input=history()), "no_permit")
        self.holo(*ADAPTER, "approve", "-", "--receipt=fork.json", input=history())
        config = self.holo(*admit, input=history())["config"]
        self.assertEqual(self.refusal(*admit, input=history()), "used")
        self.assertEqual(app.invoke(None, config)["log"], ["plan eu", "announce us", "deploy us"])
        self.assertEqual(self.refusal(*admit, input=history()), "already_reopened")

        self.assertEqual(
            self.holo(*ADAPTER, "complete", "-", "--at", end, input=history()), certificate
        )
        successor = self.holo(*ADAPTER, "complete", "-", input=history())
        self.assertNotEqual(successor["body"]["episode"], certificate["body"]["episode"])
