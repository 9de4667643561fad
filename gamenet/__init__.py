"""Why a ReLU or Softplus neural net is a zero-sum game.

A companion to Gaubert and Vlassopoulos, arXiv:2512.20582, whose numbers for equations,
propositions and sections the docstrings use.

>>> import gamenet as gn
>>> net = gn.examples.paper_net()
>>> net([10, 10]), gn.ReLUNetGame(net).value([10, 10])
(array([56.]), array([56.]))
"""

import importlib as _importlib
import typing as _typing

from gamenet import examples
from gamenet.games._classes import MDP, ConcurrentGame, EntropicGame, StoppingGame, TurnBasedGame
from gamenet.games._constants import CONTINUE, MAX, MIN, STOP
from gamenet.games._paths import Play, occupancy, plays, simulate
from gamenet.games._solution import Solution
from gamenet.games._stage import Stage
from gamenet.nets._bounds import bounds, gradient, lipschitz, softplus_error
from gamenet.nets._certificates import Certificate, certificate
from gamenet.nets._net import Net
from gamenet.nets._net_games import ReLUNetGame, SoftplusNetGame
from gamenet.nets._regions import Cell, regions

if _typing.TYPE_CHECKING:
    from gamenet import plots, widgets
    from gamenet.course._check import check
    from gamenet.loaders._load import load
    from gamenet.nets._fit import Fit, fit
    from gamenet.nets._verify import Piece, Verdict, verify

__version__ = "1.0.0"

__all__ = [
    "CONTINUE",
    "MAX",
    "MDP",
    "MIN",
    "STOP",
    "Cell",
    "Certificate",
    "ConcurrentGame",
    "EntropicGame",
    "Fit",
    "Net",
    "Piece",
    "Play",
    "ReLUNetGame",
    "SoftplusNetGame",
    "Solution",
    "Stage",
    "StoppingGame",
    "TurnBasedGame",
    "Verdict",
    "bounds",
    "certificate",
    "check",
    "examples",
    "fit",
    "gradient",
    "lipschitz",
    "load",
    "occupancy",
    "plays",
    "plots",
    "regions",
    "simulate",
    "softplus_error",
    "verify",
    "widgets",
]

# These load on first use, so that `import gamenet` needs NumPy alone.
_LAZY = {
    "check": "course._check",
    "load": "loaders._load",
    "fit": "nets._fit",
    "Fit": "nets._fit",
    "verify": "nets._verify",
    "Verdict": "nets._verify",
    "Piece": "nets._verify",
}


def __getattr__(name: str) -> _typing.Any:
    if name in ("plots", "widgets"):
        return _importlib.import_module(f"gamenet.{name}")
    if name in _LAZY:
        return getattr(_importlib.import_module(f"gamenet.{_LAZY[name]}"), name)
    raise AttributeError(f"module 'gamenet' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
