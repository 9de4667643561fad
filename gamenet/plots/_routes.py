"""The optimal plays of a net's game, read as routes through the net's neurons."""

from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from gamenet.games._arrays import ArrayLike
from gamenet.games._checks import whole
from gamenet.games._constants import MAX, MIN
from gamenet.games._paths import Play, count_plays, plays
from gamenet.games._tables import number
from gamenet.nets import _checks as checks
from gamenet.nets._net_games import NetGame, one_choice_per_neuron

MOST_LAYERS = 6
MOST_NEURONS = 15
MOST_PLAYS = 15

Neuron = tuple[int, int]  # its stage and its place in the layer, both from 0
Edge = tuple[Neuron, Neuron]  # in the direction of play


class Route(NamedTuple):
    play: Play
    neurons: list[Neuron]
    players: list[int]

    @property
    def edges(self) -> list[Edge]:
        return list(pairwise(self.neurons))

    @property
    def term(self) -> Any:
        return self.play.probability * self.play.payoff


class Routes:
    """The plays from one output, from left to right, and the running sum of their terms."""

    def __init__(self, game: NetGame, x: ArrayLike, output: int) -> None:
        self.game = checks.relu_game(game, "path_grid")
        self.sizes = game.net.sizes[::-1]
        if len(self.sizes) > MOST_LAYERS or max(self.sizes) > MOST_NEURONS:
            raise ValueError(
                f"path_grid draws up to {MOST_LAYERS} layers of {MOST_NEURONS}, the inputs "
                f"included, but this net has {len(self.sizes)} layers of up to {max(self.sizes)}."
            )
        x = checks.one_input(x, self.sizes[-1])
        output = whole("output", output, 0, self.sizes[0] - 1)
        self.solution = game.evaluate(one_choice_per_neuron(game.at(x)), game.terminal(x))
        if (count := count_plays(self.solution)[output]) > MOST_PLAYS:
            raise ValueError(
                f"This output has {count:,.0f} plays, but path_grid draws at most {MOST_PLAYS}. "
                "gn.plays(game.at(x)) lists them."
            )
        self.routes = sorted(
            map(self._route, plays(self.solution, output)), key=lambda r: r.neurons
        )
        self.sums = list(accumulate(route.term for route in self.routes))
        self.net_output = game.net(x)[output]

    def _route(self, play: Play) -> Route:
        visits = list(zip(play.states, self.sizes, strict=False))
        neurons = [(t, s % size) for t, (s, size) in enumerate(visits)]
        return Route(play, neurons, [MAX if s < size else MIN for s, size in visits])

    def weight(self, edge: Edge) -> Any:
        (t, i), (_, j) = edge
        return self.game.net.weights[-1 - t][i, j]

    def working(self, k: int) -> str:
        """The arithmetic of route k, in words."""
        play, stages = self.routes[k].play, self.game.stages
        names = [self.game._labels(t)[s] for t, s in enumerate(play.states)]
        chances, payments, stake = [], [], 1
        for stage, (s, onward) in zip(stages, pairwise(play.states), strict=False):
            chances.append(short(stage.P[s, onward]))
            payments.append((stake, stage.r[s]))
            stake *= stage.gamma[s]
        if reaches_top := len(play.states) > len(stages):
            payments.append((stake, self.solution.values[-1][play.states[-1]]))
        paid = " ".join(f"{'−+'[int(r >= 0)]} {short(s)}·{short(abs(r))}" for s, r in payments)
        paid = paid.removeprefix("+ ").replace("− ", "−", paid.startswith("−"))
        return (
            f"Play {k + 1}: {' → '.join(names)}{'' if reaches_top else ', stop'}. "
            f"Probability: {_equation(' · '.join(chances), play.probability)}. "
            f"Payoff, as stake·reward: {_equation(paid, play.payoff)}. "
            f"Term: {short(self.routes[k].term)}. Running sum: {short(self.sums[k])}."
        )


def short(value: Any) -> str:
    """A number that fits a column: a fraction if it is brief, and otherwise a few figures."""
    text = number(value, 4)
    return text if len(text) <= 8 else number(float(value), 3)


def _equation(working: str, result: Any) -> str:
    return short(result) if working in ("", short(result)) else f"{working} = {short(result)}"
