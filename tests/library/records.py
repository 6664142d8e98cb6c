"""Record types for tests, each as the TOML of a graph and as a NumPy dtype."""

import numpy as np
from harness import DTYPES, toml


class Record:
    """A field's type is a name, a number for a text of that count, another Record, or a type with a count."""

    def __init__(self, name, **fields):
        self.name = name
        entries, dtypes = [], []
        for field, kind in fields.items():
            kind, count = kind if isinstance(kind, tuple) else (kind, None)
            if isinstance(kind, int):
                entries.append({"name": field, "type": "text", "count": kind})
                dtypes.append((field, f"S{kind}"))
                continue
            is_record = isinstance(kind, Record)
            entries.append({"name": field, "type": kind.name if is_record else kind})
            entries[-1] |= {"count": count} if count else {}
            dtypes.append((field, kind.dtype if is_record else DTYPES.get(kind, "M8[ns]"), count or ()))
        self.toml = f'[[type]]\nname = "{name}"\nfields = {toml(entries)}\n'
        self.dtype = np.dtype(dtypes, align=True)

    def bytes_of(self, rows):
        """Gives the bytes of these tuples, with zeros in the padding."""
        array = np.zeros(len(rows), self.dtype)
        for index, name in enumerate(self.dtype.names):
            values = [row[index] for row in rows]
            array[name] = [each.encode() if isinstance(each, str) else each for each in values]
        return array.tobytes()

    def rows_of(self, data):
        """Gives tuples, in which a text is bytes and a time is its nanoseconds or None."""
        return np.frombuffer(data, self.dtype).tolist()
