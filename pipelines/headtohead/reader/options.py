"""The reader's options by position, until `fit` builds `ReadSettings` itself."""

from typing import Any

from headtohead.settings.reading import ReadSettings


def ReadOptions(*given: Any, **named: Any) -> ReadSettings:  # noqa: N802
    return ReadSettings.parse(dict(zip(ReadSettings.model_fields, given, strict=False)) | named)
