"""Who is really better? Bradley-Terry rankings from paired comparisons."""

from importlib import import_module
from typing import TYPE_CHECKING

from headtohead.errors import HeadToHeadError

if TYPE_CHECKING:
    from headtohead.api.fitting import fit
    from headtohead.api.forecasting import backtest, bracket, predict
    from headtohead.api.odds import simulate

__all__ = ["HeadToHeadError", "backtest", "bracket", "fit", "predict", "simulate"]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that importing the package stays quick.
    if name not in __all__:
        raise AttributeError(f"module 'headtohead' has no attribute {name!r}")
    module = {"fit": "fitting", "simulate": "odds"}.get(name, "forecasting")
    return getattr(import_module(f"headtohead.api.{module}"), name)
