"""The ReLU net game (§4.2) and the Softplus net game (§8.2): weights turned into stages."""

import numpy as np

from gamenet.games._arrays import Array, ArrayLike, cast, numbers
from gamenet.games._classes import EntropicGame, StoppingGame
from gamenet.games._constants import MAX, MIN
from gamenet.games._game import Game
from gamenet.games._solution import Solution
from gamenet.games._stage import Stage
from gamenet.nets import _checks as checks
from gamenet.nets._net import Net


def state_names(layer: int, neurons: int) -> list[str]:
    """Each neuron gives two states. Max's come first, then Min's."""
    return [f"({layer},{i + 1},{sign})" for sign in "+−" for i in range(neurons)]


class NetStage(Stage):
    """A stage that sums over Max's next states and over Min's apart, and then adds the two.

    The result is γP·V all the same, but both players' rows now round alike. Any gap between
    them would be multiplied by γ at every stage, and swamp the value of a deep net.
    """

    @staticmethod
    def _product(gamma_P: Array, V: Array) -> Array:
        n = len(V) // 2
        rows = gamma_P.reshape(2, -1, 2 * n)  # Max's and Min's
        total = rows[..., :n] @ V[:n]
        total += rows[..., n:] @ V[n:]
        return total.reshape(len(gamma_P), V.shape[1])


def layer_as_stage(W: Array, b: Array, layer: int, may_stop: bool) -> Stage:
    """Turn one layer into one stage (30).

    A row's total weight is its stake multiplier γ, and its shares of that total are
    probabilities. A positive weight keeps the player, and a negative one changes the player.
    """
    gamma = abs(W).sum(axis=1)
    shares = W / np.where(gamma > 0, gamma, 1)[:, None]
    shares[gamma == 0, 0] = 1  # a dead neuron: with γ = 0, any next state will do
    keep, change = np.maximum(shares, 0), np.maximum(-shares, 0)
    return NetStage(
        P=np.block([[keep, change], [change, keep]]),
        r=np.concatenate([b, 0 - b]),
        gamma=np.concatenate([gamma, gamma]),
        player=np.repeat([MAX, MIN], len(W)),
        allowed=[may_stop, True],
        states=state_names(layer, len(W)),
    )


class NetGame(Game):
    """What the two net games share: the net's input is their terminal reward."""

    net: Net

    def terminal(self, x: ArrayLike, x_minus: ArrayLike = None) -> Array:
        """The terminal reward (x, −x), or (x, x_minus) for the lifted game of §5.2."""
        count = self.net.sizes[0]
        x = checks.inputs("x", x, count)
        if x_minus is None:
            return self._plus_minus(x, x)
        pair = checks.together(x=x, x_minus=checks.inputs("x_minus", x_minus, count))
        return np.concatenate([cast(half, self._is_exact(*pair)) for half in pair], axis=-1)

    def _plus_minus(self, x: Array, y: Array) -> Array:
        """The terminal reward (x, −y), written once: a large batch is costly to copy."""
        exact, count = self._is_exact(x, y), x.shape[-1]
        V = np.empty((*x.shape[:-1], 2 * count), object if exact else float)
        V[..., :count] = cast(x, exact)
        np.subtract(0, cast(y, exact), out=V[..., count:])
        return V

    def at(self, x: ArrayLike) -> Solution:
        """Solve the game whose terminal reward is the input ``x[..., inputs]``."""
        return self._backward(self.terminal(x))

    def value(self, x: ArrayLike) -> Array:
        """The opening values at Max's states, ``[..., outputs]``.

        Theorems 1 and 2 say that they are the net's outputs. They are found by
        playing the game, never by running the net.
        """
        return self.at(x).values[0][..., : self.net.sizes[-1]].copy()


class ReLUNetGame(NetGame, StoppingGame):
    """The stopping game whose value is the output of a ReLU net (§4.2, Theorem 1).

    Play runs against the net's direction: ``stages[0]`` is the output layer. A layer of
    k neurons has the states 1+, …, k+ (Max's) and 1−, …, k− (Min's).

    >>> from gamenet.examples import paper_net
    >>> game = ReLUNetGame(paper_net())
    >>> game.stages[1].gamma
    array([15.,  3., 15.,  3.])
    >>> game.value([10, 10])
    array([56.])
    """

    def __init__(self, net: Net) -> None:
        if _a_net(net).tau:
            raise ValueError(
                f"This is a Softplus net (tau = {net.tau:g}). Its game is SoftplusNetGame(net)."
            )
        layers = enumerate(zip(net.weights[::-1], net.biases[::-1], strict=True), start=1)
        super().__init__(
            [
                layer_as_stage(W, b, layer, may_stop=layer > 1 or not net.linear_output)
                for layer, (W, b) in layers
            ],
            terminal_states=state_names(len(net.sizes), net.sizes[0]),
        )
        self._set(net=net)

    def _read_terminal(self, terminal: ArrayLike) -> Array:
        V, count = numbers("terminal", terminal), self.net.sizes[0]
        if V.shape[-1:] == (count,) or (count == 1 and V.ndim == 0 and V != 0):
            raise ValueError(
                f"terminal has the shape of the net's input, but the game has {2 * count} "
                "terminal states, which pay (x, -x). Use game.at(x), or pass game.terminal(x)."
            )
        return super()._read_terminal(V)


class SoftplusNetGame(NetGame, EntropicGame):
    """The ReLU net game with entropy, whose value is a Softplus net's output (§8.2, Theorem 2).

    `tau` defaults to the net's own. ``game.net`` is the net at this temperature, and
    ``game.game`` the ReLU net game with the same weights.

    >>> from gamenet.examples import paper_net
    >>> SoftplusNetGame(paper_net(), tau=1).value([10, 10])
    array([55.75706324])
    """

    def __init__(self, net: Net, tau: float | None = None) -> None:
        super().__init__(ReLUNetGame(_a_net(net)._but(tau=0)), net.tau if tau is None else tau)
        self._set(net=net if self.tau == net.tau else net._but(tau=self.tau))


def _a_net(net: object) -> Net:
    if not isinstance(net, Net):
        raise TypeError(
            f"Expected a Net, not a {type(net).__name__}. "
            "Build one with gn.Net(weights, biases), or read one with gn.load(source)."
        )
    return net


def game_of(net: Net) -> NetGame:
    """Whichever of the two games has this net's output as its value."""
    return SoftplusNetGame(net) if net.tau else ReLUNetGame(net)


def one_choice_per_neuron(solution: Solution, player: int = MAX) -> list[Array]:
    """The solution's policy, with one player's choice at each neuron copied to the other's state.

    Optimal players agree at every neuron (Proposition 4, corrected), but at a tie
    rounding can part them. The pair would then not be one of the net's affine pieces.
    """
    halves = (np.split(p, 2, axis=-2)[0 if player == MAX else 1] for p in solution.policy)
    return [np.concatenate([half, half], axis=-2) for half in halves]
