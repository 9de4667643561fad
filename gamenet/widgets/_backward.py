"""Backward induction, one stage at a time and over a long horizon."""

import numpy as np

from gamenet.games._arrays import ArrayLike
from gamenet.games._classes import TurnBasedGame
from gamenet.games._game import Game
from gamenet.games._solution import Solution
from gamenet.games._stage import Stage
from gamenet.games._tables import action_names, count, listed, number, owner
from gamenet.plots._game_graph import GameGraph
from gamenet.plots._picture import Picture
from gamenet.plots._value_table import MOST_STAGES, value_table
from gamenet.widgets._controls import counter, slider
from gamenet.widgets._widget import Widget


def backward_steps(game: Game, terminal: ArrayLike) -> Widget:
    """Solve a small game from its end, one stage per step of the slider."""
    graph = GameGraph(game)
    solution, last = game.solve(terminal), len(game.stages)

    def view(solved: int) -> tuple[Picture, str]:
        t = last - solved
        picture = graph.draw(solution, since=t).picture(graph.describe(solution, since=t))
        if not solved:
            return picture, "Only the terminal rewards are known. Move the slider to step back."
        return picture, " ".join(_choice(solution, t, s) for s in range(len(game.stages[t].P)))

    return Widget(view, {"solved": counter("stages solved", 0, 0, last)})


def _choice(solution: Solution, t: int, s: int) -> str:
    stage = solution.game.stages[t]
    names = action_names(stage)
    worths = listed(
        f"{names[a]} is worth {number(solution.q[t][s, a], 4)}"
        for a in np.flatnonzero(stage.allowed[s])
    )
    best = f"{owner(stage.player[s])} picks {names[solution.actions[t][s]]}"
    return f"At {solution.game._labels(t)[s]}: {worths}, so {best}."


def horizon(stage: Stage, terminal: ArrayLike = 0) -> Widget:
    """Repeat one stage ``P[s, a, s']``, and vary the number of stages and the stake multiplier."""
    TurnBasedGame([stage, stage])  # it has to lead back to its own states
    terminal = TurnBasedGame([stage]).solve(terminal).values[-1]
    rest = {name: getattr(stage, name) for name in ("player", "allowed", "states", "actions")}

    def view(stages: int, gamma: float) -> tuple[Picture, str]:
        game = TurnBasedGame([Stage(stage.P, stage.r, gamma, **rest)] * stages)
        solution = game.solve(terminal)
        choices = " ".join(_choice(solution, 0, s) for s in range(len(stage.P)))
        return value_table(solution), f"With {count(stages, 'stage')} to go. {choices}"

    controls = {
        "stages": counter("stages", 2, 1, MOST_STAGES),
        "gamma": slider("stake multiplier γ", 1, 0, 3, step=0.1),
    }
    return Widget(view, controls)
