"""What an evaluation finds: scores, calibration and mistakes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import Any

BINS = 10


@dataclass(frozen=True)
class Case:
    """An accepted fact, or a gold fact, and whether the other side has it too."""

    property: str
    """Its IRI."""
    subject_label: str
    predicate_label: str
    object_label: str
    is_matched: bool
    confidence: float | None = None
    """Of a gold fact: that of the rejected candidate for it, if there was one."""
    document: str | None = None
    quote: str | None = None

    def __str__(self) -> str:
        return f"{self.subject_label} / {self.predicate_label} / {self.object_label}"


@dataclass(frozen=True)
class Scores:
    precision: float
    recall: float
    f1: float
    right: int
    accepted: int
    found: int
    gold: int

    @classmethod
    def of(cls, accepted: Sequence[Case], gold: Sequence[Case]) -> "Scores":
        right, found = (sum(case.is_matched for case in cases) for cases in (accepted, gold))
        precision, recall = right / (len(accepted) or 1), found / (len(gold) or 1)
        f1 = 2 * precision * recall / (precision + recall or 1)
        return cls(precision, recall, f1, right, len(accepted), found, len(gold))


@dataclass(frozen=True)
class Bin:
    """The accepted facts whose confidence is in a tenth of the scale that begins at `low`."""

    low: float
    count: int
    confidence: float
    """Their mean."""
    precision: float


@dataclass(frozen=True)
class Evaluation:
    overall: Scores
    properties: dict[str, Scores]
    """By IRI, in the order of their labels."""
    labels: dict[str, str]
    calibration: tuple[Bin, ...]
    """Only bins that hold something."""
    wrong: tuple[Case, ...]
    """Accepted but not in the gold, the most confident first."""
    missed: tuple[Case, ...]
    """In the gold but not accepted, the nearest misses first."""
    warnings: tuple[str, ...]

    @classmethod
    def of(cls, accepted: Sequence[Case], gold: Sequence[Case], warnings: Iterable[str] = ()) -> "Evaluation":
        labels = {case.property: case.predicate_label for case in (*gold, *accepted)}
        labels = dict(sorted(labels.items(), key=lambda item: item[::-1]))
        sides: dict[str, tuple[list[Case], list[Case]]] = {iri: ([], []) for iri in labels}
        for side, cases in enumerate((accepted, gold)):
            for case in cases:
                sides[case.property][side].append(case)
        properties = {iri: Scores.of(*cases) for iri, cases in sides.items()}
        overall = Scores.of(accepted, gold)
        return cls(overall, properties, labels, _bins(accepted), _worst(accepted), _worst(gold), tuple(warnings))

    @property
    def calibration_error(self) -> float:
        """The mean gap between a bin's confidence and its precision, weighted by the bins' sizes."""
        gaps = sum(each.count * abs(each.confidence - each.precision) for each in self.calibration)
        return gaps / (sum(each.count for each in self.calibration) or 1)

    def as_json(self, errors: int | None = None) -> dict[str, Any]:
        """With at most `errors` mistakes of each kind."""

        def mistakes(cases: Sequence[Case]) -> list[dict[str, Any]]:
            return [{k: v for k, v in asdict(case).items() if k != "is_matched"} for case in cases[:errors]]

        return asdict(self.overall) | {
            "calibration_error": self.calibration_error,
            "calibration": [asdict(each) for each in self.calibration],
            "properties": {iri: {"label": self.labels[iri]} | asdict(each) for iri, each in self.properties.items()},
            "wrong": mistakes(self.wrong),
            "missed": mistakes(self.missed),
            "warnings": list(self.warnings),
        }


def _bins(accepted: Iterable[Case]) -> tuple[Bin, ...]:
    bins: dict[int, list[tuple[float, bool]]] = defaultdict(list)
    for case in accepted:
        if case.confidence is not None:
            bins[min(int(round(case.confidence * BINS, 6)), BINS - 1)].append((case.confidence, case.is_matched))
    return tuple(
        Bin(place / BINS, len(pairs), fmean(pair[0] for pair in pairs), fmean(pair[1] for pair in pairs))
        for place, pairs in sorted(bins.items())
    )


def _worst(cases: Iterable[Case]) -> tuple[Case, ...]:
    mistakes = (case for case in cases if not case.is_matched)
    return tuple(sorted(mistakes, key=lambda case: (-(case.confidence or 0), case.document or "", str(case))))
