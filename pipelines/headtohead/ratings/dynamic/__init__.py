"""Form: abilities that drift through time, and that learn from scores and other signals."""

from headtohead.ratings.dynamic.checkpoints import Checkpoint
from headtohead.ratings.dynamic.fitting import Form, fit_form, walk_forward
from headtohead.ratings.dynamic.forecast import Forecast

__all__ = ["Checkpoint", "Forecast", "Form", "fit_form", "walk_forward"]
