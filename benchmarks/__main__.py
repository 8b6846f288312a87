"""Time headtohead beside its peers: `python benchmarks [PART...]`. docs/speed.md has the method."""

import sys
import tempfile
from pathlib import Path

from fits import bayes, fit, large
from growth import growth
from measuring import SHARED
from pipeline import nfl, pipeline

PARTS = {part.__name__: part for part in (pipeline, nfl, fit, large, bayes, growth)}
NEED_REAL_DATA = ("pipeline", "nfl", "bayes")

for name in sys.argv[1:] or PARTS:
    if name not in PARTS:
        sys.exit(f"The parts are: {', '.join(PARTS)}.")
    if name in NEED_REAL_DATA and not SHARED.is_dir():
        print(f"\nSkipped {name}: the real data in ../shared is absent.")
        continue
    with tempfile.TemporaryDirectory() as scratch:
        PARTS[name](Path(scratch))
