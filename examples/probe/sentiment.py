"""Probes a sentiment classifier. It needs holo's wheel, `transformers` and `torch`."""

from pathlib import Path

from holo_invariant import TEXT_TRANSFORMS, InvarianceProbe
from transformers import pipeline

MODEL = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"

classifier = pipeline("sentiment-analysis", model=MODEL, top_k=None)
reviews = Path(__file__).with_name("reviews.txt").read_text(encoding="utf-8").splitlines()
report = InvarianceProbe(classifier, TEXT_TRANSFORMS, name="DistilBERT on SST-2").run(reviews)
report.print()
report.plot("out/sentiment.png")
