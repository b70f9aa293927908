"""The LangGraph store: in a real graph, and beside LangGraph's own."""

import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypedDict

from holo_invariant import InputError, Ledger, RefusedError
from holo_invariant.langgraph import HoloStore
from langgraph.graph import START, StateGraph
from langgraph.runtime import Runtime
from langgraph.store.base import GetOp, InvalidNamespaceError, PutOp
from langgraph.store.memory import InMemoryStore

from project import PORT, ROOT, TOKEN, ProjectTest

NOTES = ("notes", "api")


class State(TypedDict, total=False):
    learn: str
    recalled: list[str]


def learn(state: State, runtime: Runtime):
    if "learn" in state:
        runtime.store.put(NOTES, "port", {"text": state["learn"]})


async def recall(_state: State, runtime: Runtime):
    found = await runtime.store.asearch(NOTES, query="Which port does the API use?")
    return {"recalled": [item.value["text"] for item in found]}


def contents(found):
    return [item and (item.namespace, item.key, item.value) for item in found]


class Store(ProjectTest):
    def setUp(self):
        super().setUp()
        self.store = HoloStore(self.ledger)

    def keys(self, **options):
        return [item.key for item in self.store.search(NOTES, **options)]

    async def test_a_graph_recalls_only_what_still_holds(self):
        builder = StateGraph(State).add_sequence([learn, recall]).add_edge(START, "learn")
        graph = builder.compile(store=self.store)
        self.assertEqual((await graph.ainvoke({"learn": PORT}))["recalled"], [PORT])
        self.set_port(9090)
        self.assertEqual((await graph.ainvoke({}))["recalled"], [])
        moved = "The API listens on port 9090"
        self.assertEqual((await graph.ainvoke({"learn": moved}))["recalled"], [moved])

        claim, item = self.store.show(NOTES, "port"), self.store.get(NOTES, "port")
        self.assertEqual([entry.kind for entry in claim.history], ["claim", "correction"])
        self.assertEqual(
            [item.created_at, item.updated_at], [entry.time for entry in claim.history]
        )
        self.assertEqual((claim.status, claim.scope), ("holds", "notes/api/#port"))

    def test_it_answers_as_langgraphs_own_store_does(self):
        rng, theirs = random.Random(7), InMemoryStore()
        labels = ["a", "ab", "A", "a/b", "#k", " a ", "%41", "é\n🙂"]
        keys = ["k", "K", "", "#k", "a.b/c", " k", "k\x00", "%2F", "a"]
        values = [{}, {"n": 1}, {"n": 2, "t": "x"}, {"t": "X"}, {"t": "x "}, {"t": 'x\n"y"\u2028'}]
        values += [{"n": 10**30, "deep": {"list": [1.5, None, True]}}, {"z": 1, "a": 2}]
        filters = [None, {"t": "x"}, {"n": {"$ne": 1}}, {"deep": {"list": [1.5, None, True]}}]
        namespaces = [tuple(rng.choices(labels, k=rng.randint(1, 3))) for _ in range(10)]
        for _ in range(250):
            namespace, key, value = rng.choice(namespaces), rng.choice(keys), rng.choice(values)
            prefix, wanted = namespace[: rng.randint(0, 2)], rng.choice(filters)
            is_deletion, answers = rng.random() < 0.2, []
            for store in (self.store, theirs):
                store.put(namespace, key, None if is_deletion else value)
                found = contents(store.search(prefix, filter=wanted, query="x", limit=99))
                answers.append((contents([store.get(namespace, key)]), sorted(found, key=repr)))
            self.assertEqual(repr(answers[0]), repr(answers[1]))
        for namespace in namespaces:
            ours, own = (
                store.search(namespace, offset=1, limit=3) for store in (self.store, theirs)
            )
            self.assertEqual(contents(ours), contents(own))
        for options in [
            {},
            {"prefix": ("a",)},
            {"suffix": ("*", "a")},
            {"max_depth": 1, "offset": 1},
        ]:
            self.assertEqual(
                self.store.list_namespaces(**options), theirs.list_namespaces(**options)
            )
        self.assertRaises(InvalidNamespaceError, self.store.put, ("a.b",), "k", {})

    def test_a_batch_reads_first_and_its_last_write_wins(self):
        ops = [PutOp(NOTES, "k", {"n": 1}), GetOp(NOTES, "k"), PutOp(NOTES, "k", {"n": 2})]
        self.assertEqual(self.store.batch(iter(ops)), InMemoryStore().batch(ops))
        self.assertEqual(self.store.get(NOTES, "k").value, {"n": 2})

    def test_a_query_ranks_within_the_filter_and_then_fills_up(self):
        for n in range(12):
            self.store.put(NOTES, f"draft {n}", {"text": "pizza pizza", "final": False})
        self.store.put(NOTES, "tea", {"text": "likes green tea", "final": True})
        self.store.put(NOTES, "food", {"text": "long ago:\npizza, once", "final": True})
        found = self.store.search(NOTES, query="pizza", filter={"final": True}, limit=2)
        self.assertEqual([(item.key, item.score) for item in found], [("food", 1), ("tea", None)])

    def test_writing_a_stale_value_back_does_not_revive_it(self):
        self.store.put(NOTES, "port", {"lines": [f"It is up.\n{PORT}."], "reads": 0})
        self.set_port(9090)
        value = self.store.get(NOTES, "port").value
        for written in [value, value | {"reads": 1}]:
            self.store.put(NOTES, "port", written)
            self.assertEqual((self.keys(), self.store.get(NOTES, "port").value), ([], written))
        self.store.put(NOTES, "port", {"lines": [], "reads": 2})
        self.assertEqual(self.keys(), ["port"])

    def test_what_is_not_about_the_project_never_goes_stale(self):
        self.commit("package.json", '{"dependencies": {"react": "19.0.0"}}')
        values = [
            {"port": 8080},
            {"text": "User is learning React 19"},
            {"text": "We use React 18"},
        ]
        for n, value in enumerate([*values, {"text": "We use React 19"}]):
            self.store.put(NOTES, str(n), value)
        HoloStore(self.ledger, no_cite=True).put(NOTES, "plain", {"text": PORT})
        self.assertEqual(self.keys(), ["0", "1", "2", "3", "plain"])
        self.set_port(9090)
        self.commit("package.json", '{"dependencies": {"react": "20.0.0"}}')
        self.assertEqual(self.keys(), ["0", "1", "2", "plain"])

    def test_get_gives_the_last_put_on_any_branch(self):
        self.store.put(NOTES, "port", {"text": PORT})
        self.git("switch", "--quiet", "--create", "move")
        self.set_port(9090)
        self.store.put(NOTES, "port", moved := {"text": "The API listens on port 9090"})
        self.git("switch", "--quiet", "-")
        self.assertEqual((self.store.get(NOTES, "port").value, self.keys()), (moved, []))

    def test_erasing_a_key_destroys_its_deleted_values_too(self):
        for value in [{"likes": "plums"}, None, {"likes": "figs"}]:
            self.store.put(NOTES, "k", value)
        self.store.put(NOTES, "other", {"likes": "pears"})
        self.store.erase(NOTES, "k", "asked to")
        log = "".join(path.read_text() for path in Path(self.ledger.store, "log").iterdir())
        self.assertEqual([fruit for fruit in ["plums", "figs", "pears"] if fruit in log], ["pears"])

    def test_a_person_can_settle_an_item(self):
        self.store.put(NOTES, "port", {"text": PORT, "reads": 3})
        self.set_port(9090)
        self.holo("review", "answer", self.store.show(NOTES, "port").id, "adopt")
        (item,) = self.store.search(NOTES)
        self.assertEqual(item.value, {"text": "The API listens on port 9090", "reads": 3})
        self.holo("correct", self.store.show(NOTES, "port").id, "Ask ops", "--reason=unsure")
        self.assertEqual(self.store.get(NOTES, "port").value, {"text": "Ask ops"})
        self.ledger.remember("No item", scope="notes/api")
        self.assertEqual(self.keys(), ["port"])

    def test_racing_puts_make_one_claim(self):
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(lambda n: self.store.put(NOTES, "k", {"n": n}), range(24)))
        (claim,) = self.ledger.list()
        self.assertEqual(len(self.ledger.show(claim).history), 24)

    def test_a_put_settles_what_two_copies_disagree_on(self):
        self.store.put(NOTES, "shared", {"by": "both"})
        copy = shutil.copytree(self.ledger.store, self.home / "copy")
        for store, by in [(self.store, "us"), (HoloStore(Ledger(self.work, store=copy)), "them")]:
            for key in ["shared", "new", "dropped"]:
                store.put(NOTES, key, {"by": by})
        self.holo("sync", copy)
        self.assertCountEqual(self.keys(), ["new", "dropped"])
        for key in ["shared", "new"]:
            self.store.put(NOTES, key, {"by": "us"})
        self.store.delete(NOTES, "dropped")
        self.assertEqual([claim.text for claim in self.ledger.list()], ['{"by": "us"}'] * 2)

    def test_the_frozen_items_are_still_read(self):
        frozen = shutil.copytree(ROOT / "fixtures/items-1", self.home / "frozen")
        store = HoloStore(Ledger.open(self.work, store=frozen))
        expected = [
            (("users", "7"), "theme", {"name": "dark", "size": 1.5}),
            (("a/b", " #c"), "#50%\n", {"text": "Grüße"}),
        ]
        self.assertEqual(contents(store.search(())), expected)
        self.assertEqual(contents(store.get(*item[:2]) for item in expected), expected)

    def test_guards_screening_and_limits_apply(self):
        self.store.put(NOTES, "k", {"n": 1})
        with self.raises(InputError, "credential"):
            self.store.put(NOTES, "k", {"note": f"Use this:\n{TOKEN}"})
        with self.raises(InputError, "too_large"):
            self.store.put(NOTES, "k" * 600, {})
        self.assertIsNone(self.store.get(NOTES, "k" * 600))
        self.assertRaises(TypeError, self.store.put, NOTES, "k", {"n": {1}})
        self.make_key()
        self.holo("guard", "add", "correct")
        with self.raises(RefusedError, "proposed"):
            self.store.put(NOTES, "k", {"n": 2})
        self.assertEqual(self.store.get(NOTES, "k").value, {"n": 1})
