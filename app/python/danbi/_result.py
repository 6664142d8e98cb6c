"""What a run gives."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from ._errors import Error
from ._graph import Source
from ._items import Array
from ._rings import Signal


class NoOutput(Error, KeyError):
    """This is a KeyError too, as `in` and `get` of a mapping need."""


class Result(Mapping[str, Array]):
    """An array for each of the graph's own outputs. A notebook shows it as the graph's heatmap."""

    def __init__(
        self,
        arrays: dict[str, Array],
        signals: dict[str, Signal],
        statistics: dict[str, Any],
        warnings: list[str],
        source: Source,
    ) -> None:
        self._arrays = arrays
        self._source = source
        self.signals = signals
        self.statistics = statistics
        self.warnings = warnings

    def __getitem__(self, port: str) -> Array:
        if port not in self._arrays:
            raise NoOutput(f"the graph has no output {port!r}; it has {', '.join(self._arrays) or 'none'}")
        return self._arrays[port]

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays)

    def __len__(self) -> int:
        return len(self._arrays)

    def __repr__(self) -> str:
        arrays = "".join(f"{name}: {array.dtype} {array.shape}, " for name, array in self._arrays.items())
        return f"<danbi.Result {arrays}{self.statistics.get('status')} in {self.statistics.get('seconds', 0):.3g} s>"

    def svg(self) -> str:
        """Draws the graph, with each kernel tinted by the share of its time that it waited."""
        return self._source.svg(json.dumps(self.statistics))

    def _repr_svg_(self) -> str | None:
        try:
            return self.svg()
        except Error:  # The notebook then shows the text.
            return None
