"""The inputs of new rows, from what a Python caller holds."""

from typing import Any

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.study.analysis.fit import Fit
from srm_gui.study.data.frames import named, to_columns
from srm_gui.study.data.table import Table


def new_inputs(fit: Fit, X: Any) -> list[Floats]:
    """Columns with names are matched by name, and others by order."""
    models = fit.models
    kinds = {variable.name: variable.kind for variable in models.encoding.inputs}
    names = list(kinds)
    if hasattr(X, "to_dict") and not named(X) and set(names) <= set(map(str, X.index)):
        X = X.to_dict()  # one row of a DataFrame
    if named(X):
        columns = to_columns(X, kinds=kinds)
        nameless = names == [f"x{at + 1}" for at in range(len(columns))]  # it was fitted to an array
        if nameless and not {column.name.casefold() for column in columns} & set(names):
            return models.encoding.read(columns)
    else:
        if np.ndim(X) == 2 and np.shape(X)[1] != len(names):  # laid out as the data were
            names = [name for name in fit.table.names if name != models.target.name]
        columns = to_columns(X, names, kinds)
    return models.read(Table("X", tuple(columns)))
