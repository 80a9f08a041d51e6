"""Arrow's arrays of strings, seen as NumPy's arrays of numbers."""

import numpy as np
import pyarrow as pa


def string_buffers(strings: pa.StringArray) -> tuple[np.ndarray, np.ndarray]:
    """Give `offsets` and `data` without a copy: string i is `data[offsets[i] : offsets[i + 1]]` in UTF-8."""
    _, offset_buffer, data_buffer = strings.buffers()
    offsets = np.frombuffer(offset_buffer, np.int32)[strings.offset : strings.offset + len(strings) + 1]
    return offsets, np.frombuffer(data_buffer, np.uint8)[: offsets[-1]]
