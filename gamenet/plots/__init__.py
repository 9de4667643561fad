"""plots"""

import importlib
import pkgutil
from typing import Any


def __getattr__(name: str) -> Any:
    if not name.startswith("_"):
        for found in pkgutil.iter_modules(__path__):
            path = f"{__path__[0]}/{found.name}.py"
            with open(path) as file:  # noqa: PTH123
                text = file.read()
            if f"\ndef {name}(" in text or f"\nclass {name}" in text:
                return getattr(importlib.import_module(f"{__name__}.{found.name}"), name)
    raise AttributeError(name)
