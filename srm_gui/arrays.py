"""Names for the array types in annotations."""

from typing import Any

from numpy.typing import NDArray

type Floats = NDArray[Any]
type Indices = NDArray[Any]
type Mask = NDArray[Any]
