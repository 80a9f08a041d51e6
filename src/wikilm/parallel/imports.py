"""Keeping a short-lived process from importing what it will not use."""

import sys


class _NoPandas:
    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


def spare_arrow_pandas() -> None:
    """Arrow imports pandas, for 0.3 s and 55 MB, to ask whether its first list is a Series. Let it find none.

    It looks again when a conversion needs pandas, so `to_pandas` and `Table.from_pandas` still work.
    """
    import pyarrow

    if "pandas" not in sys.modules:
        sys.meta_path.insert(0, finder := _NoPandas())
        try:
            pyarrow.array([])
        finally:
            sys.meta_path.remove(finder)
