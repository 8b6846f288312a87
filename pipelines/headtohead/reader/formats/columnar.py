"""Tables that are already in columns: DataFrames, Arrow and Parquet."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from headtohead.errors import InputError
from headtohead.reader.formats.sheets import Loaded, Sheet
from headtohead.reader.limits import refuse_past_limit
from headtohead.reader.values.cells import Cells, text

if TYPE_CHECKING:
    import pandas as pd


def frame_sheet(source: str, frame: "pd.DataFrame") -> Sheet:
    import pandas as pd

    index = frame.index
    labelled = any(name is not None for name in index.names) or index.dtype.kind not in "iumM"
    square = (
        len(index) == frame.shape[1]
        and set(index) == set(frame.columns)
        and all(dtype.kind in "biuf" for dtype in frame.dtypes)
    )
    levels = index.nlevels if labelled or square else 0
    names = frame.columns.tolist()
    headers = [text(name) for name in (*index.names[:levels], *names)]

    @cache
    def column(position: int) -> Any:
        if position < levels:
            return index.get_level_values(position).array
        name = names[position - levels]
        unique = frame.columns.is_unique  # and then a name is the quicker way in
        return (frame[name] if unique else frame.iloc[:, position - levels]).array

    def cells(array: Any) -> Cells:
        if isinstance(array, pd.arrays.ArrowStringArray):
            return arrow_cells(array.__arrow_array__())
        try:
            codes, values = array.factorize()
        except (TypeError, NotImplementedError):  # lists or dicts in the cells
            return Cells.of(map(text, array))
        spelled = [text(value) for value in values.tolist()]
        if len(codes) and codes.min() < 0:
            codes = np.where(codes < 0, len(spelled), codes)
            spelled.append("")
        return Cells(codes, spelled)

    def head(position: int, count: int) -> Sequence[object]:
        return [None if cell is pd.NA else cell for cell in column(position)[:count].tolist()]

    def load(positions: Sequence[int]) -> Loaded:
        return [cells(column(position)) for position in positions], np.arange(len(frame))

    return Sheet(source, headers, head, load, unit="row")


def arrow_sheet(source: str, data: Any) -> Sheet:
    """Read anything that offers Arrow's stream interface, as Polars and DuckDB do."""
    import pyarrow as pa

    table = pa.table(data)
    return _arrow_columns(source, table.column_names, table.num_rows, table.column)


def parquet_sheet(source: str, data: bytes) -> Sheet:
    import pyarrow as pa
    import pyarrow.parquet

    def damaged(error: Exception) -> InputError:
        return InputError(source, None, f"is not a readable Parquet file: {error}")

    try:
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
        names = file.schema_arrow.names
    except (pa.ArrowException, OSError, ValueError) as error:
        raise damaged(error) from None

    @cache
    def column(position: int) -> Any:
        try:
            table = file.read([names[position]])
            table.validate(full=True)
            return table.column(0)
        except (pa.ArrowException, OSError, ValueError) as error:
            raise damaged(error) from None

    return _arrow_columns(source, names, file.metadata.num_rows, column)


def _arrow_columns(
    source: str, names: list[str], length: int, column: Callable[[int], Any]
) -> Sheet:
    refuse_past_limit(source, length, "rows")

    def head(position: int, count: int) -> Sequence[object]:
        return list(column(position)[:count].to_pylist())

    def load(positions: Sequence[int]) -> Loaded:
        # A dictionary that came with the data may hold values that no row uses.
        every = np.ones(length, bool)
        columns = [arrow_cells(column(position)).take(every) for position in positions]
        return columns, np.arange(1, length + 1, dtype=np.int32)

    return Sheet(source, [text(name) for name in names], head, load, unit="row")


def arrow_cells(column: Any) -> Cells:
    import pyarrow as pa

    if pa.types.is_nested(column.type) or column.null_count == len(column):
        return Cells.of(map(text, column.to_pylist()))
    if not pa.types.is_dictionary(column.type):
        column = column.dictionary_encode()
    encoded = column.unify_dictionaries().combine_chunks()
    values = [text(value) for value in encoded.dictionary.to_pylist()]
    indices = encoded.indices
    if indices.null_count:
        indices = indices.cast(pa.int32()).fill_null(len(values))
        values.append("")
    # DLPack, because Arrow's own conversion imports pandas.
    codes: Any = np.from_dlpack(indices)
    return Cells(codes, values)
