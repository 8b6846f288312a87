"""Time headtohead beside its peers: `python benchmarks [PART...]`. docs/speed.md has the method."""

import sys
import tempfile
from pathlib import Path

from clusters import clusters
from contests import races, studies
from fits import bayes, fit, large
from forecasts import forecasts
from growth import growth
from limits import limits
from measuring import SHARED
from odds import odds, playoff_brier
from pipeline import pipeline
from reading import reading
from scale import scale

ON_REAL_DATA = (pipeline, bayes, forecasts, odds, playoff_brier, races)
SIMULATED = (fit, large, clusters, reading, growth, studies, scale, limits)
PARTS = {part.__name__: part for part in (*ON_REAL_DATA, *SIMULATED)}

for name in sys.argv[1:] or PARTS:
    if name not in PARTS:
        sys.exit(f"The parts are: {', '.join(PARTS)}.")
    if PARTS[name] in ON_REAL_DATA and not SHARED.is_dir():
        print(f"\nSkipped {name}: the real data in ../shared is absent.")
        continue
    with tempfile.TemporaryDirectory() as scratch:
        PARTS[name](Path(scratch))
