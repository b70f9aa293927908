"""The probe, on Python's callables."""

import io
import json
import pickle
import sys

import numpy as np
from holo_invariant import (
    NUMERIC_TRANSFORMS,
    TEXT_TRANSFORMS,
    InputError,
    InvarianceProbe,
    compare_models,
    wrap_llm,
)

from project import ProjectTest

TEXTS = ["The build is slow, and big.", "Restart the server now!", "A good and quick test"]
VECTORS = np.random.default_rng(0).normal(size=(20, 8)).astype(np.float32)
COUNTER = """
import json, sys
for line in sys.stdin:
    text = json.loads(line)
    print([len(text), text.count("e")], flush=True)
"""


def counts(text):
    return np.array([len(text), text.count("e")])


def group(report):
    return [name for name, result in report.results.items() if result.in_group]


class Probe(ProjectTest):
    def test_its_report_is_the_commands_byte_for_byte(self):
        (self.work / "inputs.txt").write_text("\n".join(TEXTS))
        options = ["--inputs=inputs.txt", "--name=counts", "--output=out", "--threshold=0.999"]
        self.holo("probe", "run", *options, "--", sys.executable, "-c", COUNTER)
        for jobs in [1, 3]:
            report = InvarianceProbe(counts, TEXT_TRANSFORMS, 0.999).run(TEXTS, jobs=jobs)
            saved = report.save_json(self.home / "new/report.json")
            self.assertEqual(saved.read_text(), (self.work / "out/counts.json").read_text())
        self.assertEqual(pickle.loads(pickle.dumps(report)), report)

    def test_arrays_stay_arrays(self):
        def energy(x):
            self.assertEqual((type(x), x.dtype), (np.ndarray, np.float32))
            x **= 2
            return x.sum()

        before = VECTORS.copy()
        report = InvarianceProbe(energy, NUMERIC_TRANSFORMS).run(VECTORS, n_repeats=2)
        self.assertEqual(group(report), ["permute", "sign_flip", "noise_0.1", "zero_pad"])
        self.assertAlmostEqual(report.results["scale_1.5"].mean_similarity, 8 / 13, places=5)
        self.assertEqual(report.results["permute"].n_trials, 40)
        np.testing.assert_array_equal(VECTORS, before)

    def test_a_users_transforms_get_a_seeded_generator_of_either_kind(self):
        def in_place(x, rng):
            rng.shuffle(x)
            return x

        transforms = {
            "in_place": in_place,
            "jitter": lambda x, rng: x + rng.normal(0, 9, size=x.shape) + rng.random(8),
            "offset": lambda x, rng: (
                x + rng.choice([50, 60]) + rng.randint(1, 3) + rng.uniform(0, 1)
            ),
            "twice": lambda x, rng: NUMERIC_TRANSFORMS["permute"](x[::-1], rng),
            "same": lambda x, _: x + 0,
        }
        first, second, other = (
            InvarianceProbe(np.max, transforms, seed=seed).run(VECTORS) for seed in (0, 0, 1)
        )
        self.assertEqual(group(first), ["in_place", "twice"])
        self.assertIsNone(first.results["same"].in_group)
        self.assertEqual(first, second)
        self.assertNotEqual(first.results, other.results)
        self.assertEqual(
            InvarianceProbe(np.max, [in_place]).run(VECTORS).transform_names, ["in_place"]
        )

    def test_a_prediction_for_a_batch_of_one_is_a_number(self):
        report = InvarianceProbe(lambda x: (x * x).sum(axis=1), NUMERIC_TRANSFORMS).run(
            VECTORS[:, None]
        )
        self.assertEqual(report.results["scale_1.5"].decision_change, 1)

    def test_only_a_real_change_is_a_trial(self):
        for value, change, effective in [
            (np.array([1.0, np.nan]), lambda x, _: x, 0),
            (np.ones(2), lambda x, _: x.astype(np.float32), 1),
            ({"a": 1, "b": 2}, lambda x, _: dict(reversed(x.items())), 1),
        ]:
            report = InvarianceProbe(len, {"change": change}).run([value], n_repeats=1)
            self.assertEqual(report.results["change"].n_effective, effective)

    def test_labels_are_aligned_and_replies_compared_by_features(self):
        def classifier(text):
            scores = {"good": 0.9, "bad": 0.1} if "good" in text else {"bad": 0.9, "good": 0.1}
            return [
                [{"label": label, "score": np.float32(score)} for label, score in scores.items()]
            ]

        result = InvarianceProbe(classifier).run(TEXTS[2:]).results["case_flip"]
        self.assertEqual(
            (result.decision_change, result.worst[0]["readouts"]), (1, ["good", "bad"])
        )
        for features, expected in [(None, True), (str.strip, False)]:
            report = InvarianceProbe(wrap_llm(lambda x: f"You said {x}", feature_fn=features)).run(
                TEXTS
            )
            self.assertEqual(report.results["word_shuffle"].in_group, expected)

    def test_reports_are_printed_drawn_and_compared(self):
        models = {"length": len, "<words>": lambda text: len(text.split()), "text": str.lower}
        reports = [InvarianceProbe(model, name=name).run(TEXTS) for name, model in models.items()]
        comparison = compare_models(reports)
        files = [report.save_json(self.home / f"{n}.json") for n, report in enumerate(reports)]
        saved = comparison.save_json(self.home / "comparison.json")
        self.assertEqual(json.loads(saved.read_text()), self.holo("probe", "compare", *files))

        for result in [reports[1], comparison]:
            result.print(printed := io.StringIO())
            self.assertIn("<words>", printed.getvalue())
            self.assertIn("&lt;words&gt;", result._repr_html_())
            self.assertIn("&lt;words&gt;", result.plot(self.home / "chart.svg").read_text())
            self.assertEqual(result.plot(self.home / "chart.PNG").read_bytes()[:4], b"\x89PNG")
        with self.raises(InputError, "unknown_format"):
            comparison.plot(self.home / "chart.pdf")
        with self.raises(InputError, "incomparable"):
            compare_models(reports[:1])

    def test_an_exception_comes_through_and_what_was_measured_is_kept(self):
        def impatient(text):
            if "  " in text:
                raise KeyboardInterrupt
            return len(text)

        probe = InvarianceProbe(impatient)
        self.assertRaises(KeyboardInterrupt, probe.run, TEXTS)
        self.assertEqual(probe.partial.transform_names, ["case_flip", "case_flip_letters"])
        self.assertRaises(
            ZeroDivisionError, InvarianceProbe(len, {"t": lambda *_: 1 / 0}).run, TEXTS
        )
        self.assertRaisesRegex(
            TypeError, "None", InvarianceProbe(len, {"t": lambda *_: None}).run, [""]
        )

    def test_bad_input_names_its_cause(self):
        for code, model, inputs, options in [
            ("no_inputs", len, [], {}),
            ("usage", len, TEXTS, {"sim_threshold": 90}),
            ("usage", len, TEXTS, {"comparator": "euclid"}),
            ("invalid_inputs", len, VECTORS, {}),
            ("invalid_inputs", len, TEXTS, {"transforms": NUMERIC_TRANSFORMS}),
            ("invalid_output", lambda _: float("nan"), TEXTS, {}),
            ("invalid_output", lambda _: object(), TEXTS, {}),
            ("invalid_output", lambda text: [1] * len(text), TEXTS, {}),
        ]:
            with self.subTest(code), self.raises(InputError, code):
                InvarianceProbe(model, **options).run(inputs)
        self.assertRaisesRegex(TypeError, "list", InvarianceProbe(len).run, "one text")
