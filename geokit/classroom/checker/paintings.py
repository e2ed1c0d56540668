"""A painted answer travels in its check's saved output, so that the notebook alone is enough to mark it."""

import json
from typing import Any

from geokit.classroom.checker.check import check
from geokit.classroom.checker.verdict import Verdict
from geokit.files import document

PAINTING = "application/vnd.geokit.painting+json"


def painting_data(verdict: Verdict) -> dict[str, Any]:
    """The challenge's name, and its answer as geokit's JSON document. It holds no verdict."""
    return {"challenge": verdict.name, "answer": json.loads(document.write(verdict._painting))}


def check_painting(name: str, data: Any) -> Verdict:
    """Judge saved data afresh, as the answer to this challenge. Data that is damaged raises a GeokitError."""
    answer = data.get("answer") if isinstance(data, dict) else data
    return check(name, document.read(json.dumps(answer).encode(), None, None))
