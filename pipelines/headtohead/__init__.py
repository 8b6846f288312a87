"""Who is really better? Bradley-Terry rankings from paired comparisons."""

from importlib import import_module
from typing import TYPE_CHECKING

from headtohead.errors import HeadToHeadError as HeadToHeadError

if TYPE_CHECKING:
    from headtohead.api.comparing import compare as compare
    from headtohead.api.fitting import fit as fit
    from headtohead.api.forecasting import backtest as backtest
    from headtohead.api.forecasting import predict as predict
    from headtohead.api.odds import bracket as bracket
    from headtohead.api.odds import simulate as simulate
    from headtohead.api.standings import standings as standings

_MODULES = {
    "backtest": "api.forecasting",
    "bracket": "api.odds",
    "compare": "api.comparing",
    "definitions": "orchestration.definitions",
    "fit": "api.fitting",
    "predict": "api.forecasting",
    "simulate": "api.odds",
    "standings": "api.standings",
}
__all__ = ["HeadToHeadError", *_MODULES]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that importing the package stays quick.
    if name not in _MODULES:
        raise AttributeError(f"module 'headtohead' has no attribute {name!r}")
    return getattr(import_module(f"headtohead.{_MODULES[name]}"), name)
