"""Memory for AI agents that can be checked, and that remembers having been wrong.

>>> ledger = Ledger.create("my-project")
>>> claim = ledger.remember("The API listens on port 8080")
>>> ledger.show(claim).status      # once config.toml says 9090
'stale'

The store for LangGraph is `holo_invariant.langgraph.HoloStore`.
"""

from . import _native
from ._arguments import Evidence
from .chain import ChainWarning, HoloChain
from .errors import EnvironmentFailure, HoloError, InputError, RefusedError
from .ledger import Ledger, check
from .probe import (
    NUMERIC_TRANSFORMS,
    TEXT_TRANSFORMS,
    Comparison,
    InvarianceProbe,
    InvarianceReport,
    Rng,
    TransformResult,
    compare_models,
    wrap_llm,
)
from .replies import (
    Change,
    Checked,
    Citation,
    Claim,
    Claims,
    Confirmed,
    Entry,
    Finding,
    Gate,
    HandedOff,
    Handoff,
    Health,
    Hits,
    Lineage,
    Packet,
    Permit,
    Problem,
    Proposal,
    Question,
    Receipt,
    Rechecked,
    Remembered,
    Status,
    Verified,
    Written,
)
from .verifier import verify, verify_permit, verify_receipt

__version__ = _native.VERSION

__all__ = [
    "NUMERIC_TRANSFORMS",
    "TEXT_TRANSFORMS",
    "ChainWarning",
    "Change",
    "Checked",
    "Citation",
    "Claim",
    "Claims",
    "Comparison",
    "Confirmed",
    "Entry",
    "EnvironmentFailure",
    "Evidence",
    "Finding",
    "Gate",
    "HandedOff",
    "Handoff",
    "Health",
    "Hits",
    "HoloChain",
    "HoloError",
    "InputError",
    "InvarianceProbe",
    "InvarianceReport",
    "Ledger",
    "Lineage",
    "Packet",
    "Permit",
    "Problem",
    "Proposal",
    "Question",
    "Receipt",
    "Rechecked",
    "RefusedError",
    "Remembered",
    "Rng",
    "Status",
    "TransformResult",
    "Verified",
    "Written",
    "check",
    "compare_models",
    "verify",
    "verify_permit",
    "verify_receipt",
    "wrap_llm",
]
