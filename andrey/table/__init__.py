"""Arrays and data frames become one validated `Table`, with its columns in canonical order."""

from andrey.table.table import Table, make_table

__all__ = ["Table", "make_table"]
