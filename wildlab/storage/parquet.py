"""A chunk's rows as a Parquet file."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.parquet as pq

_COUNTED = ("game", "deal")


def parquet(tables: Sequence[pa.Table]) -> bytes:
    """The same bytes, however the games were cut into tables. Tables with labels go label by label."""
    labels = tables[0].column_names[: tables[0].column_names.index("game")]
    by_label: dict[tuple[str, ...], list[pa.Table]] = {}
    for table in tables:
        by_label.setdefault(tuple(table[name][0].as_py() for name in labels), []).append(table)
    names = [name + ".list.element" * name.startswith("items_") for name in tables[0].column_names]
    file = pa.BufferOutputStream()
    with pq.ParquetWriter(
        file,
        tables[0].schema,
        use_dictionary=[name for name in names if name not in _COUNTED],
        column_encoding=dict.fromkeys(_COUNTED, "DELTA_BINARY_PACKED"),
        write_statistics=list(_COUNTED),
        store_schema=False,  # Readers then get plain lists of text.
    ) as writer:
        for parts in by_label.values():
            writer.write_table(pa.concat_tables(parts).combine_chunks())
    return bytes(file.getvalue().to_pybytes())
