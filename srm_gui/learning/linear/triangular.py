"""Nested least squares on triangular factors. Matrices carry the target as their last column."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import scipy

from srm_gui.arrays import Floats, Indices
from srm_gui.work import check_cancelled

BRIEF = 3e8  # operations; the quicker QR holds the interpreter lock, which is harmless for so few
DEPENDENT = 1e-9  # a column is dropped when the earlier ones leave only this share of its length
ILL_CONDITIONED = 1e7  # the trace of an inverse Gram matrix past which Cholesky loses the ninth digit


def r_factor(matrix: Floats) -> Floats:
    """R of the QR factorisation, without pivoting. `matrix` is destroyed."""
    rows, columns = matrix.shape
    if columns > 40 and rows * columns * min(rows, columns) < BRIEF:
        factored = scipy.linalg.lapack.dgeqrt(min(32, rows), matrix, overwrite_a=True)[0]
        return np.asarray(np.triu(factored[:columns]))
    return np.asarray(scipy.linalg.qr(matrix, mode="raw", overwrite_a=True, check_finite=False)[1])


def shortest(wide: Floats, right: Floats) -> Floats:
    """The solution of least norm of wide·w = right, whose rows are independent."""
    upper, shortest = r_factor(wide.T.copy("F")), np.zeros(wide.shape[1])
    for _ in range(2):  # the seminormal equations need no Q; the second pass takes up what the first left
        shortest += solve(upper, solve(upper, right - wide @ shortest, transposed=True)) @ wide
    return shortest


def solve(upper: Floats, right: Floats, *, transposed: bool = False) -> Floats:
    flipped = not upper.flags.f_contiguous  # LAPACK reads by columns, and a copy would cost as much as solving
    solved = scipy.linalg.lapack.dtrtrs(
        upper.T if flipped else upper, right, lower=flipped, trans=1 if transposed != flipped else 0
    )
    if solved[1]:
        raise np.linalg.LinAlgError("singular triangle")
    return np.asarray(solved[0])


def invert(upper: Floats) -> Floats:
    """By halves, since LAPACK's own routine holds the interpreter lock throughout."""
    half = len(upper) // 2
    if half < 64:
        return np.asarray(scipy.linalg.lapack.dtrtri(upper)[0])
    inverse = np.zeros(upper.shape)
    first = inverse[:half, :half] = invert(upper[:half, :half])
    second = inverse[half:, half:] = invert(upper[half:, half:])
    inverse[:half, half:] = -(first @ upper[:half, half:]) @ second
    return inverse


def _lengths(columns: Floats) -> Floats:
    return np.asarray(np.sqrt(np.einsum("ij,ij->j", columns, columns)))


def echelon(r: Floats) -> tuple[Floats, Indices]:
    """Drop each dependent column where it stands, so that the nesting survives.

    Returns the independent columns `kept`, and the same least-squares problem with one row for
    each of them, triangular in those columns.
    """
    terms = r.shape[1] - 1
    floor = DEPENDENT * _lengths(r[:, :terms])
    diagonal = np.abs(r.diagonal()[:terms])
    weak = np.flatnonzero(diagonal <= floor[: len(diagonal)])
    kept = list(range(weak[0] if len(weak) else len(diagonal)))
    r = np.array(r, order="C")
    for column in range(len(kept), terms):
        rank = len(kept)
        if rank == len(r):
            break
        check_cancelled()
        band = r[rank : column + 1, column:]
        length = np.linalg.norm(band[:, 0])
        if length > floor[column]:
            mirror = band[:, 0].copy()  # Householder's reflection gathers the column into one row
            mirror[0] += np.copysign(length, mirror[0])
            band -= np.outer(mirror, mirror @ band * (2 / (mirror @ mirror)))
            kept.append(column)
        r[len(kept) :, column] = 0
    return r[: len(kept)], np.array(kept)


def prefix_fits(upper: Floats, coordinates: Floats, counts: Indices) -> Floats:
    """Terms × positions: the fit of each leading block, all in one triangular solve."""
    return solve(upper, coordinates.reshape(len(upper), -1) * (np.arange(len(upper))[:, None] < counts))


def direct_fits(r: Floats, kept: Indices, counts: Indices, *, standardise: bool) -> Floats:
    """Terms × positions from an echelon form; of minimum norm where columns are dependent.

    The intercept is no part of the norm, so moving the target moves only the intercept.
    """
    weights = np.zeros((r.shape[1] - 1, len(counts)))
    ranks = np.searchsorted(kept, counts)
    weights[kept] = prefix_fits(r[:, kept], r[:, -1], ranks)
    for position in np.flatnonzero((ranks < counts) & (ranks > 1)):
        check_cancelled()
        rank, count = ranks[position], counts[position]
        centred = r[1:rank, 1:count]
        lengths = _lengths(centred)
        varies = lengths > DEPENDENT * np.abs(r[0, 1:count])
        scale = np.divide(1, lengths if standardise else 1, out=np.zeros(count - 1), where=varies)
        slopes = weights[1:count, position] = shortest(centred * scale, r[1:rank, -1]) * scale
        weights[0, position] = (r[0, -1] - r[0, 1:count] @ slopes) / r[0, 0]
    return weights


@lru_cache(maxsize=8)
def _probes(size: int) -> Floats:
    return np.random.default_rng(0).standard_normal((size, 4)) / 2


class Factor(NamedTuple):
    upper: Floats  # U, with UᵀU the Gram matrix of the terms
    coordinates: Floats  # c, with Uᵀc = Gᵀy
    condition: float  # about how much a rounding error is magnified


def cholesky(gram: Floats, lengths: Floats, tolerable: float = ILL_CONDITIONED) -> Factor | None:
    """`None` if its condition is beyond `tolerable`.

    `lengths` are those of the terms over all rows: a Gram matrix found by subtraction is only as exact
    as the total that it came from.
    """
    try:
        upper = np.linalg.cholesky(gram[:-1, :-1]).T
    except np.linalg.LinAlgError:
        return None
    probes = _probes(len(upper)) * lengths[:, None]
    solved = solve(upper, np.column_stack([gram[:-1, -1], probes]), transposed=True)
    # With random vectors v, the mean of ‖U⁻ᵀv‖² is the trace of the inverse.
    condition = float((np.minimum(np.abs(solved[:, 1:]), 1e100) ** 2).sum())
    return Factor(upper, solved[:, 0], condition) if condition < tolerable else None
