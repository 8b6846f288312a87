"""What the reader did with a file, so that it can say so."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from headtohead.ratings.data.comparisons import Ints
from headtohead.reader.values.cells import listed


@dataclass
class Account:
    reading: str = ""  # which column was taken for what
    unit: str = "line"
    set_aside: dict[str, Ints] = field(default_factory=dict)  # the lines, by reason
    notes: list[str] = field(default_factory=list)

    def leave_out(self, reason: str, lines: Ints) -> None:
        if len(lines):
            earlier = self.set_aside.get(reason)
            self.set_aside[reason] = lines if earlier is None else np.union1d(earlier, lines)

    def took(self, meanings: Mapping[str, str]) -> None:
        """Note what some labels were taken to mean."""
        labels: dict[str, list[str]] = {}
        for label, meaning in meanings.items():
            labels.setdefault(meaning, []).append(label)
        parts = [f"{listed(sorted(each))} as {meaning}" for meaning, each in labels.items()]
        if labels:
            self.notes.append(f"Took {'; '.join(parts)}.")

    def __str__(self) -> str:
        left_out = [
            f"Left out {self.unit} {lines[0]}, which {reason}"
            + (f", and {len(lines) - 1:,} more like it." if len(lines) > 1 else ".")
            for reason, lines in self.set_aside.items()
        ]
        return " ".join([self.reading, *left_out, *self.notes])
