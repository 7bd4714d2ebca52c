"""The learners. Each takes a set of right outcomes, and raises the probability of the set."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import lightgbm
import numpy as np
from scipy import optimize, sparse

from generation.fitted.models import PRIOR, Classifier, Features, Floats, Linear, Trees, rows_of

LEAST_USES = 2
RIDGE = 0.5


@dataclass(frozen=True)
class Group:
    """One question's candidates. If none is right, "none of these" is."""

    rows: Sequence[Features]
    right: Sequence[bool]
    fold: int
    weight: float = 1.0


@dataclass(frozen=True)
class Boosting:
    rounds: int
    leaves: int


def fit_classifier(
    cues: Sequence[Sequence[str]], allowed: Sequence[Collection[str]], classes: Sequence[str]
) -> Classifier:
    uses = Counter(cue for each in cues for cue in each)
    known = {cue: at for at, cue in enumerate(sorted(c for c in uses if uses[c] >= LEAST_USES))}
    cells = [(row, known[cue]) for row, each in enumerate(cues) for cue in each if cue in known]
    present = sparse.csr_matrix(
        (np.ones(len(cells)), tuple(zip(*cells, strict=True))), (len(cues), len(known))
    )
    right = np.array([[name in each for name in classes] for each in allowed])

    def loss(flat: Floats) -> tuple[float, Floats]:
        weights = flat.reshape(len(known), len(classes))
        scores = present @ weights
        odds = np.exp(scores - scores.max(axis=1, keepdims=True)) + 1e-30
        all_odds, right_odds = (
            odds.sum(axis=1, keepdims=True),
            (odds * right).sum(axis=1, keepdims=True),
        )
        slope = present.T @ (odds / all_odds - odds * right / right_odds) + RIDGE * weights
        return np.log(all_odds / right_odds).sum() + RIDGE / 2 * flat @ flat, slope.ravel()

    start = np.zeros(len(known) * len(classes))
    best = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 80}).x
    weights: Any = best.reshape(len(known), -1).round(2).astype(np.float16)
    return Classifier(np.array(classes), np.array(list(known)), weights)


def fit_linear(groups: Sequence[Group]) -> Linear:
    names = sorted({name for group in groups for row in group.rows for name in row})
    rows = rows_of([row for group in groups for row in group.rows], names)
    group_of = np.repeat(np.arange(len(groups)), [len(group.rows) for group in groups])
    right = np.concatenate([group.right for group in groups])

    def loss(weights: Floats) -> float:
        odds = np.exp(rows @ weights)
        of_all, of_right = np.bincount(group_of, odds), np.bincount(group_of, odds * right)
        return float(
            np.log1p(of_all).sum()
            - np.log(of_right[of_right > 0]).sum()
            + RIDGE * weights @ weights
        )

    return Linear(np.array(names), optimize.minimize(loss, np.zeros(len(names))).x.round(3))


def fit_trees(groups: Sequence[Group], how: Boosting, folds: int) -> list[Trees]:
    """One model without each fold, then one on all the groups."""
    groups = [group for group in groups if group.rows]
    names = sorted({name for group in groups for row in group.rows for name in row})
    rows = rows_of([row for group in groups for row in group.rows], names)
    fold_of = np.array([group.fold for group in groups for _ in group.rows])
    return [
        _boosted(rows[fold_of != fold], [g for g in groups if g.fold != fold], names, how)
        for fold in range(folds + 1)
    ]


def _boosted(rows: Any, groups: Sequence[Group], names: list[str], how: Boosting) -> Trees:
    group_of = np.repeat(np.arange(len(groups)), [len(group.rows) for group in groups])
    right = np.concatenate([group.right for group in groups]).astype(float)
    weight = np.array([group.weight for group in groups])[group_of]
    start = -3.0  # most candidates are wrong
    prior = rows[:, names.index(PRIOR)] if PRIOR in names else 0

    def objective(scores: Floats, _: object) -> tuple[Floats, Floats]:
        odds = np.exp(np.clip(scores + start + prior, -30, 30))
        chance = odds / (1 + np.bincount(group_of, odds))[group_of]
        among_right = odds * right / (np.bincount(group_of, odds * right) + 1e-30)[group_of]
        return weight * (chance - among_right), weight * np.maximum(chance * (1 - chance), 1e-4)

    settings = {
        "objective": objective,
        "learning_rate": 0.1,
        "num_leaves": how.leaves,
        "max_depth": 7,
        "min_sum_hessian_in_leaf": 1.0,
        "lambda_l2": 10,
        "feature_fraction": 0.35,
        "max_bin": 63,
        "extra_trees": True,
        "num_threads": 1,
        "seed": 0,
        "verbose": -1,
    }
    booster = lightgbm.train(settings, lightgbm.Dataset(rows), how.rounds)
    trees = [tree["tree_structure"] for tree in booster.dump_model()["tree_info"]]
    return _flattened([{"leaf_value": start}, *trees], names, int(str(settings["max_depth"])))


def _flattened(trees: list[dict[str, Any]], names: list[str], depth: int) -> Trees:
    nodes, children = list(trees), []
    for at, node in enumerate(nodes):  # it grows as it is walked
        is_split = "left_child" in node
        children.append((len(nodes), len(nodes) + 1) if is_split else (at, at))
        nodes += [node["left_child"], node["right_child"]] if is_split else []

    def column(key: str, kind: Any) -> Any:
        return np.array([node.get(key, 0) for node in nodes], kind)

    return Trees(
        np.array(names),
        np.arange(len(trees), dtype=np.int32),
        column("split_feature", np.int32),
        column("threshold", np.float32),
        np.array(children, np.int32),
        column("leaf_value", np.float32),
        np.array(depth, np.int32),
    )
