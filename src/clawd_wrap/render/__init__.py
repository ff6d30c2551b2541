"""State in, text or SVG out. The art and the words are JSON files beside the code."""

import json
import os
from functools import cache
from typing import Any


@cache
def data_file(name: str) -> "Any":
    """One of those files, such as "characters/egg"."""
    with open(os.path.join(os.path.dirname(__file__), f"{name}.json"), "rb") as file:
        return json.loads(file.read())
