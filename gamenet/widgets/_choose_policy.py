"""Choosing one player's policy by hand, against the other's best reply."""

import numpy as np

from gamenet.games._arrays import ArrayLike
from gamenet.games._constants import MAX
from gamenet.games._game import Game
from gamenet.games._tables import action_names, number, owner
from gamenet.plots._game_graph import GameGraph
from gamenet.plots._picture import Picture
from gamenet.widgets._controls import choice
from gamenet.widgets._widget import Widget


def choose_policy(game: Game, terminal: ArrayLike, player: int = MAX) -> Widget:
    """Pick `player`'s actions in a small game, and see what the policy is worth.

    There is a menu for each of that player's states that play can reach from the first
    state. The menus start at an optimal policy, and the opponent always replies best.
    """
    graph, best = GameGraph(game, from_first=True), game.solve(terminal)
    graph.draw(best)  # refuses a batch
    terminal = best.values[-1]
    game.best_reply(best.actions, terminal, fixed=player)  # refuses a player who is none

    places, menus = [], {}
    for t, stage in enumerate(game.stages):
        for s in (s for s in graph.layout.states[t] if stage.player[s] == player):
            actions = np.flatnonzero(stage.allowed[s]).tolist()
            options = [(action_names(stage)[a], a) for a in actions]
            label = f"{owner(player)} at {game._labels(t)[s]}"
            menus[f"state_{t}_{s}"] = choice(label, options, actions.index(best.actions[t][s]))
            places.append((t, s))

    def view(**picked: int) -> tuple[Picture, str]:
        policy = [actions.copy() for actions in best.actions]
        for (t, s), action in zip(places, picked.values(), strict=True):
            policy[t][s] = action
        played = game.best_reply(policy, terminal, fixed=player)
        return graph.draw(played).picture(graph.describe(played)), (
            f"With this policy of {owner(player)}'s, and the best reply to it, Max expects "
            f"{number(played.values[0][0])} from {game._labels(0)[0]}."
        )

    return Widget(view, menus)
