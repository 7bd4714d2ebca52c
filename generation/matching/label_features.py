"""How a candidate's words fit a selector's, both ways. None of this is a score of its own."""

from collections.abc import Callable, Iterable, Set
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from generation.fitted.models import Floats, Models
from generation.matching.candidates import Candidate, Found
from generation.matching.overlap import Overlap
from generation.plans.plan import Selector
from language.glossary import Glossary
from language.places import PLACES
from language.words import has_opposite, numbered_in, opposite, stems_of

Row = dict[str, float]

WEIGHTY = 0.4  # a word that matters
WORDS_COMPARED = 10  # of a label, by meaning
WORDS_EMBEDDED = 60
TITLE_EMBEDDED = 12
BESIDE = 4  # words on each side of a value in a sentence


@dataclass
class LabelFit:
    selector: Selector
    phrase: str  # what is embedded for the selector
    found: Found
    overlap: Overlap
    weights: Floats  # of all the selector's words, its own or not
    models: Models
    glossary: Glossary
    embed: Callable[[str], NDArray[np.float32]]

    def of(self, candidate: Candidate) -> Row:
        parts = (self._coverage, self._leftovers, self._clashes, self._meaning)
        return {
            name: value for part in parts for name, value in part(candidate).items()
        } | self._asked

    @cached_property
    def _own(self) -> Floats:
        own = np.zeros(len(self.weights))
        own[list(self.selector.own)] = self.weights[list(self.selector.own)]
        return own

    @cached_property
    def _stems(self) -> list[str]:
        return [
            self.selector.words[at].stem for at in self.selector.own if self._own[at] >= WEIGHTY
        ]

    @cached_property
    def _anywhere(self) -> Floats:
        found: Floats = self.overlap.strength.max(axis=(0, 1))
        return found

    @cached_property
    def _in_elements(self) -> dict[int, Floats]:
        """For each element, the words that some row or column of it has."""
        named, ranks = self.overlap.strength[:, :3].max(axis=1), np.array(self.found.ranks)
        return {rank: named[ranks == rank].max(axis=0) for rank in set(self.found.ranks)}

    @cached_property
    def _shares(self) -> Floats:
        """Three ways to weigh its words, each adding up to one: own, own and rare, shared."""
        ways = np.array([self._own, self._own * self.overlap.rarity, self.weights - self._own])
        shares: Floats = (ways / (ways.sum(axis=1, keepdims=True) + 1e-9)).T
        return shares

    @cached_property
    def _codes_and_names(self) -> tuple[Floats, Floats]:
        words = self.selector.words
        codes = np.array([any(map(str.isdigit, word.stem)) for word in words]) & (
            self._own > WEIGHTY
        )
        names = np.array([word.text[0].isupper() and word.span[0] > 0 for word in words])
        return codes.astype(float), self._own * names

    @cached_property
    def _asked(self) -> Row:
        return {
            "words": len(self.selector.own),
            "weight": self._own.sum(),
            "shared_weight": self.weights.sum() - self._own.sum(),
            "nowhere": (self._own * (self._anywhere == 0)).sum(),
        }

    def _coverage(self, candidate: Candidate) -> Row:
        """How much of the selector the label accounts for."""
        fields, own, series = self.overlap.strength[candidate.at], self._own, candidate.series
        widening = np.maximum.accumulate(fields)
        _, _, path, label, _, anywhere = widening
        row, name, in_path, in_label, _, in_any = (widening @ self._shares).tolist()
        missing, unlabelled = own * (anywhere == 0), own * (label == 0)
        codes, names = self._codes_and_names
        met = self.overlap.met[candidate.at]
        beside = (*series.stems[0][-BESIDE:], *series.stems[1][:BESIDE])
        pairs = sum(pair in series.word_pairs for pair in pairwise(self._stems))
        return {
            "score": candidate.score,
            "in_row": row[0],
            "in_column": fields[1] @ self._shares[:, 0],
            "in_name": name[0],
            "in_path": in_path[0],
            "in_label": in_label[0],
            "in_any": in_any[0],
            "exactly_in_path": (path == 1) @ self._shares[:, 0],
            "beside_value": sum(
                self._shares[at, 0] for at in {w for s in beside for w in met.get(s, ())}
            ),
            "counts_it": bool(series.stems[1]) and not met.keys().isdisjoint(series.stems[1][:2]),
            "rare_in_name": name[1],
            "rare_in_label": in_label[1],
            "shared_in_path": in_path[2],
            "shared_in_any": in_any[2],
            "missing": missing.sum(),
            "missing_most": missing.max(),
            "missing_from_label": unlabelled.sum(),
            "missing_from_label_most": unlabelled.max(),
            "missing_but_beside": (own * (path == 0) * self._in_elements[candidate.rank]).max(),
            "missing_but_elsewhere": missing @ self._anywhere,
            "missing_codes": codes @ (label == 0),
            "missing_names": names @ (anywhere == 0),
            "pairs": pairs / max(1, len(self._stems) - 1),
        }

    def _leftovers(self, candidate: Candidate) -> Row:
        """How much of the label the selector accounts for."""
        series, met = candidate.series, self.overlap.met[candidate.at]
        labelled, headed, favoured = self.models.labelled, self.models.headed, self.models.favoured
        said = met.keys() | candidate.company_stems
        own = set(self.selector.own)

        def left(stems: Iterable[str], weight: Callable[[str], float]) -> list[float]:
            return [weight(stem) for stem in set(stems) - said]

        def share_met(stems: tuple[str, ...], weight: Callable[[str], float]) -> float:
            return 1 - sum(left(stems, weight)) / (sum(map(weight, set(stems))) or 1)

        row, (_, column, groups, title, section, _) = stems_of(series.short_row), series.stems
        group = stems_of(series.label.groups[-1]) if series.label.groups else ()
        luck = left((*row, *column), favoured) or [favoured("")]
        setting = left((*groups, *title, *section), favoured) or [favoured("")]
        named = (w for at, w in enumerate(series.name_words) if w.text[0 if at else -1].isupper())
        proper = {word.stem for word in named if word.stem.isalpha()}
        return {
            "row_met": share_met(row, labelled),
            "name_met": share_met((*row, *column), labelled),
            "group_met": share_met(group, headed),
            "title_met": share_met(title, headed),
            "section_met": share_met(section, headed),
            "row_left": sum(left(row, labelled)),
            "column_left": sum(left(column, labelled)),
            "name_left_most": max(left((*row, *column), labelled), default=0),
            "remark_left": sum(left(set(series.stems[0]) - set(row), labelled)),
            "group_left": sum(left(groups, headed)),
            "title_left": sum(left(title, headed)),
            "heading_left_most": max(left((*groups, *title), headed), default=0),
            "proper_names_left": len(proper - said),
            "name_favour": min(luck),
            "setting_favour_least": min(setting),
            "setting_favour_most": max(setting),
            "setting_favour": sum(setting) / len(setting),
            "others_words": sum(
                labelled(s) for s in {*row, *column} & met.keys() if not met[s] & own
            ),
            "basis_left": sum(
                not said >= set(stems_of(basis)) for basis in candidate.facts[0].basis
            ),
            "row_words": len(row),
            "column_words": len(column),
            "depth": len(series.label.groups),
        }

    def _clashes(self, candidate: Candidate) -> Row:
        """ "Scope 1" against "Scope 2", and "fuel" against "excluding fuel"."""
        series, met = candidate.series, self.overlap.met[candidate.at]
        asked = numbered_in(self._stems)
        stems = (*stems_of(series.short_row), *series.stems[1])
        nearest = (
            numbered_in(each)
            for each in (stems, *map(stems_of, series.label.groups[::-1]), series.stems[3])
        )
        given = next((each for each in nearest if each), set())
        covered = self.overlap.strength[candidate.at, :2].max(axis=0)
        implied = {
            word.stem
            for word, strength in zip(self.selector.words, covered, strict=True)
            if strength
        }
        families = {stem.rstrip("0123456789") for stem in given}
        group = stems_of(series.label.groups[-1]) if series.label.groups else ()
        return {
            "numbered_left": len(numbered_in(stems) - met.keys()),
            "numbered_more": len(given - asked) * bool(asked),
            "numbered_less": sum(
                s.rstrip("0123456789") in families for s in asked - given - implied
            ),
            "places_left": len(PLACES.intersection((*stems, *group)) - met.keys()),
            "names_another": self._names_another(stems, met.keys()),
            "narrowed": sum(has_opposite(s) and s not in met for s in {*stems, *group}),
            "replaced": self._replaced(candidate),
            "opposed": sum(
                opposite(s) in (*stems, *series.stems[2]) and s not in met for s in self._stems
            ),
        }

    def _replaced(self, candidate: Candidate) -> float:
        """The weight of a word that has another in its place: "wheel bolts" and "mast bolts"."""
        series, met = candidate.series, self.overlap.met[candidate.at]
        found = self.overlap.strength[candidate.at, :4].max(axis=0)
        beside = [
            at + step
            for stems in series.stems[:3]
            for pair in pairwise(stems)
            for step, (shared, other) in ((1, pair), (-1, pair[::-1]))
            if other not in met
            for at in met.get(shared, ())
        ]
        return max(
            (self._own[at] for at in beside if 0 <= at < len(found) and not found[at]), default=0.0
        )

    def _names_another(self, stems: tuple[str, ...], met: Set[str]) -> bool:
        """The glossary knows "deferred revenue" as a measure of its own."""
        names = ({*stems[k.at.start : k.at.stop]} - {"total"} for k in self.glossary.known(stems))
        return any(name & met and name - met for name in names)

    def _meaning(self, candidate: Candidate) -> Row:
        series, met = candidate.series, self.overlap.met[candidate.at]
        label, asked = series.label, self.embed(self.phrase)
        name = " ".join(series.own_words.split()[:WORDS_EMBEDDED])
        path = " ".join([*label.title.split()[:TITLE_EMBEDDED], *label.groups[-1:], name])
        nearest = self.overlap.strength[candidate.at, :4].max(axis=0)
        absent = [at for at in self.selector.own if not nearest[at] and self._own[at] >= WEIGHTY]
        spare = [word for word in series.name_words if word.stem not in met]
        spare_nearest = 0.0 if spare else 1.0
        if absent and spare and not self.selector.quotes:
            ours = np.array([self.embed(self.selector.words[at].text.lower()) for at in absent])
            theirs = np.array([self.embed(word.text.lower()) for word in spare[-WORDS_COMPARED:]])
            likeness = ours @ theirs.T
            nearest[absent], spare_nearest = likeness.max(axis=1), likeness.max(axis=0).min()
        meaning = float(asked @ self.embed(name))
        return {
            "meaning": meaning,
            "path_meaning": meaning if series.first.sentence else float(asked @ self.embed(path)),
            "near_in_label": nearest @ self._shares[:, 0],
            "least_near": nearest[absent].min() if absent else 1,
            "least_near_left": spare_nearest,
        }
