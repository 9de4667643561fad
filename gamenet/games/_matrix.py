"""A matrix game, solved as one linear program."""

import numpy as np

from gamenet.games._arrays import Array, cast


def solve_matrix_game(A: Array) -> tuple[Array, Array]:
    """Optimal mixes (π, σ) when Max picks a row, Min a column, and Min pays A[row, column].

    With positive payoffs, Min looks for the largest Σy such that A·y ≤ 1 and y ≥ 0.
    Her mix is in proportion to y, and Max's to the dual variables.
    """
    from scipy.optimize import linprog

    rows, columns = A.shape
    a, b = A.min(axis=1).argmax(), A.max(axis=0).argmin()
    if A[a].min() == A[:, b].max():  # a saddle point without dice
        return np.eye(rows)[a], np.eye(columns)[b]

    result = linprog(-np.ones(columns), A_ub=_from_1_to_2(A), b_ub=np.ones(rows))
    if result.success:
        pi, sigma = _mix(-result.ineqlin.marginals), _mix(result.x)
        if (A @ sigma).max() - (pi @ A).min() <= 1e-7 * (pi @ abs(A) @ sigma):
            return pi, sigma
    # Next to a penalty of a million, the other payoffs are lost in the solver's tolerance.
    return _exact_simplex(_from_1_to_2(cast(A, exact=True)))


def _from_1_to_2(A: Array) -> Array:
    return 1 + (A - A.min()) / (A.max() - A.min())


def _mix(weights: Array) -> Array:
    weights = np.where(weights > 0, weights, 0)
    return cast(weights / weights.sum(), exact=False)


def _exact_simplex(A: Array) -> tuple[Array, Array]:
    """The same program in Fractions, which SciPy does not take. Bland's rule cannot cycle."""
    rows, columns = A.shape
    constraints = np.column_stack([A, np.eye(rows), np.ones(rows)])
    T = cast(np.vstack([constraints, [-1] * columns + [0] * (rows + 1)]), exact=True)
    basis = list(range(columns, columns + rows))
    while (T[-1] < 0).any():
        j = int((T[-1] < 0).argmax())
        *_, i = min((T[i, -1] / T[i, j], basis[i], i) for i in range(rows) if T[i, j] > 0)
        pivot = T[i] / T[i, j]
        T -= np.outer(T[:, j], pivot)
        T[i], basis[i] = pivot, j
    y = np.zeros(columns + rows, object)
    y[basis] = T[:-1, -1]
    return _mix(T[-1, columns:-1]), _mix(y[:columns])
