"""A matrix game, solved as one linear program."""

import numpy as np

from gamenet.games._arrays import Array


def solve_matrix_game(A: Array) -> tuple[Array, Array]:
    """Optimal mixes (π, σ) when Max picks a row, Min a column, and Min pays A[row, column].

    Max looks for the largest v such that π·A ≥ v in every column. The dual
    variables of those constraints are Min's mix.
    """
    from scipy.optimize import linprog

    rows, columns = A.shape
    a, b = A.min(axis=1).argmax(), A.max(axis=0).argmin()
    if A[a].min() == A[:, b].max():  # a saddle point without dice
        return np.eye(rows)[a], np.eye(columns)[b]

    A = (A - A.min()) / np.ptp(A)  # the solver's tolerances are absolute
    result = linprog(
        c=[0] * rows + [-1],
        A_ub=np.column_stack([-A.T, np.ones(columns)]),
        b_ub=np.zeros(columns),
        A_eq=[[1] * rows + [0]],
        b_eq=[1],
    )
    if not result.success:
        raise ValueError(f"The linear program of a matrix game failed: {result.message}")
    pi, sigma = result.x[:-1].clip(min=0), (-result.ineqlin.marginals).clip(min=0)
    return pi / pi.sum(), sigma / sigma.sum()
