"""The base of all settings: frozen, strict about keys, and plain about mistakes."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    ValidationError,
    ValidationInfo,
    model_validator,
)

from headtohead.errors import HeadToHeadError, suggestion


def _from_project_folder(path: Path, info: ValidationInfo) -> Path:
    folder: Path = info.context or Path()
    return folder / path.expanduser()


ProjectPath = Annotated[Path, AfterValidator(_from_project_folder)]


class Settings(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", defer_build=True, hide_input_in_errors=True
    )

    @model_validator(mode="before")
    @classmethod
    def _offer_nearest_key(cls, given: Any) -> Any:
        for key in given if isinstance(given, Mapping) else ():
            if key not in cls.model_fields:
                hint = suggestion(key, cls.model_fields)
                known = f" It takes {', '.join(cls.model_fields)}."
                raise ValueError(f'"{key}" is not an option.{hint or known}')
        return given

    @classmethod
    def parse(cls, given: Mapping[str, Any], folder: Path | None = None) -> Self:
        """Validate what a user wrote, taking relative paths from `folder`."""
        try:
            return cls.model_validate(given, context=folder)
        except ValidationError as error:
            first = error.errors()[0]
            # Parts of the location that the user did not write name the members of a union.
            where = ""
            within: Any = given
            for part in first["loc"]:
                if isinstance(within, Mapping):
                    where, within = f"{where}.{part}", within.get(part)
                elif isinstance(within, list | tuple) and isinstance(part, int):
                    where, within = f"{where}, entry {part + 1}", within[part]
            where = where.removeprefix(".")
            cause = first["msg"].removeprefix("Value error, ")
            raise HeadToHeadError(f"{where}: {cause}" if where else cause) from None
