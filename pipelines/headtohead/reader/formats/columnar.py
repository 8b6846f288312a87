"""Tables that are already in columns: DataFrames, Arrow and Parquet."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from headtohead.errors import InputError, shortage
from headtohead.ratings.threads import in_threads
from headtohead.reader.formats.sheets import SAMPLE_ROWS, Loaded, Sheet
from headtohead.reader.limits import refuse_past_limit
from headtohead.reader.values.cells import Cells, text

if TYPE_CHECKING:
    import pandas as pd

_THREADED = 50_000  # rows; fewer do not repay a thread for each column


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
        unique = frame.columns.is_unique  # then a lookup by name is quicker
        return (frame[name] if unique else frame.iloc[:, position - levels]).array

    def cells(array: Any, is_key: bool) -> Cells:
        if isinstance(array, pd.arrays.ArrowStringArray):
            return arrow_cells(array.__arrow_array__(), is_key)
        if is_key and array.dtype.kind in "iu" and pd.Index(array).is_unique:
            return _blank(len(array))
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

    def load(positions: Sequence[int], keys: Collection[int]) -> Loaded:
        arrays = [(column(at), at in keys) for at in positions]
        return _each(cells, arrays, len(frame)), np.arange(len(frame))

    return Sheet(source, headers, head, load, unit="row")


def _each(
    cells: Callable[[Any, bool], Cells], columns: list[tuple[Any, bool]], rows: int
) -> list[Cells]:
    spread = in_threads if rows > _THREADED else map
    return list(spread(lambda column: cells(*column), columns))


def arrow_sheet(source: str, data: Any) -> Sheet:
    """Read anything that offers Arrow's stream interface, as Polars and DuckDB do."""
    import pyarrow as pa

    table = pa.table(data)
    return _arrow_columns(source, table.column_names, table.num_rows, table.column, table.column)


def parquet_sheet(source: str, data: bytes) -> Sheet:
    import pyarrow as pa
    import pyarrow.parquet

    def damaged(error: Exception) -> InputError:
        return InputError(
            source, None, shortage(error) or f"is not a readable Parquet file: {error}"
        )

    try:
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
        names = file.schema_arrow.names
    except (pa.ArrowException, OSError, ValueError) as error:
        raise damaged(error) from None

    def read(position: int, whole: bool) -> Any:
        try:
            name = [names[position]]
            first_rows = None if whole else next(file.iter_batches(SAMPLE_ROWS, columns=name), None)
            table = first_rows or file.read(name)
            table.validate(full=True)
            return table.column(0)
        except (pa.ArrowException, OSError, ValueError) as error:
            raise damaged(error) from None

    top, column = cache(partial(read, whole=False)), partial(read, whole=True)
    return _arrow_columns(source, names, file.metadata.num_rows, top, column)


def _arrow_columns(
    source: str,
    names: list[str],
    length: int,
    top: Callable[[int], Any],
    column: Callable[[int], Any],
) -> Sheet:
    refuse_past_limit(source, length, "rows")

    def head(position: int, count: int) -> Sequence[object]:
        return list(top(position)[:count].to_pylist())

    def load(positions: Sequence[int], keys: Collection[int]) -> Loaded:
        # A dictionary that came with the data may hold values that no row uses.
        every = np.ones(length, bool)
        columns = _each(arrow_cells, [(column(at), at in keys) for at in positions], length)
        return [cells.take(every) for cells in columns], np.arange(1, length + 1, dtype=np.int32)

    return Sheet(source, [text(name) for name in names], head, load, unit="row")


def arrow_cells(column: Any, is_key: bool = False) -> Cells:
    import pyarrow as pa

    if pa.types.is_nested(column.type) or column.null_count == len(column):
        return Cells.of(map(text, column.to_pylist()))
    if is_key and _never_repeats(column):
        return _blank(len(column))
    pool = pa.system_memory_pool()  # Arrow's own would keep the memory from the fit that follows
    if not pa.types.is_dictionary(column.type):
        import pyarrow.compute as pc

        column = pc.dictionary_encode(column, memory_pool=pool)
    encoded = pa.concat_arrays(column.unify_dictionaries(pool).chunks, pool)
    values = [text(value) for value in encoded.dictionary.to_pylist()]
    indices = encoded.indices
    if indices.null_count:
        indices = indices.cast(pa.int32()).fill_null(len(values))
        values.append("")
    # DLPack, because Arrow's own conversion imports pandas.
    codes: Any = np.from_dlpack(indices)
    return Cells(codes, values)


def _never_repeats(column: Any) -> bool:
    import pyarrow as pa

    with suppress(pa.ArrowException):  # numbers sort several times faster than text is hashed
        column[:SAMPLE_ROWS].cast(pa.int64())
        numbers = np.from_dlpack(column.cast(pa.int64()).drop_null().combine_chunks())
        return bool(np.diff(np.sort(numbers)).all())
    return len(column.unique()) == len(column)


def _blank(length: int) -> Cells:
    return Cells(np.zeros(length, np.int8), [""])
