"""The Python door: arrays and DataFrames in, results out."""

from collections.abc import Collection, Mapping
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

from numpy.typing import ArrayLike
lazy import pandas as pd

from srm_gui.errors import InputError
from srm_gui.files.reading import read
from srm_gui.keywords import SettingKeywords, described
from srm_gui.learning.families.estimator import Estimator
from srm_gui.learning.family import Family
from srm_gui.study import comparison
from srm_gui.study.analyse import analyse
from srm_gui.study.analysis.sources import DataSource
from srm_gui.study.data.frames import named, to_column, to_columns, to_frame
from srm_gui.study.data.systems import Simulation
from srm_gui.study.data.table import ReadOptions, Table
from srm_gui.study.experiments import bench
from srm_gui.study.experiments.bench import LearningCurve
from srm_gui.study.experiments.experiment import Experiment, Outcome
from srm_gui.study.result import Result
from srm_gui.study.setup.options import options
from srm_gui.study.setup.settings import WEIGHTS, GivenSplits, Settings

type Data = pd.DataFrame | Mapping[str, ArrayLike] | ArrayLike | Simulation
type Target = str | ArrayLike | None
ROLES = ("group", "time", "weights")  # settings that take values as well as a name


def analyze(X: Data, y: Target = None, **settings: Unpack[SettingKeywords]) -> Result:
    """Find how complex a model of `y` on `X` should be, and how sure that is.

    Parameters
    ----------
    X : DataFrame, array or Simulation
        The inputs. A DataFrame's columns are screened as a file's are; an array's are all used.
    y : str or array, optional
        The values to predict, or the name of their column in `X`.
    **settings
        Those below. `group`, `time` and `weights` take values as well as a column's name. `family` also takes
        a scikit-learn estimator, with the `parameter` to vary, and `cv` a splitter or (train, test) pairs.

    Returns
    -------
    Result
        Of the best family, unless one is named. `Result.rivals` holds the others.

    Raises
    ------
    InputError
        For anything that the caller can mend. The message names the cause.

    Examples
    --------
    >>> result = analyze(Simulation("cubic", rows=100), sizes=range(8))
    >>> result.phrase(result.recommended)
    'degree 3'
    """
    return analyse(*_pose(X, y, settings))


def compare(X: Data, y: Target = None, **settings: Unpack[SettingKeywords]) -> list[Result]:
    """Every suitable family on the same splits, best first. The parameters are those of `analyze`.

    Examples
    --------
    >>> len(compare(Simulation("sine", rows=40))) > 3
    True
    """
    return comparison.compare(*_pose(X, y, settings))[0]


def experiment(
    X: Data | None = None,
    y: Target = None,
    *,
    paper_row: int | None = None,
    repetitions: int = 100,
    rows: int | None = None,
    workers: int | None = None,
    **settings: Unpack[SettingKeywords],
) -> Outcome:
    """Repeat an analysis on fresh samples, to see how often its probabilities come true.

    It starts worker processes, so a script must call it under `if __name__ == "__main__":`.

    Parameters
    ----------
    X, y, **settings
        As for `analyze`. Of a table, subsamples are drawn, and the other rows give the true risks.
    paper_row : int, optional
        A row of the paper's tables, from 1 to 8, in place of `X`.
    repetitions : int, default 100
    rows : int, optional
        The size of each sample. By default, a third of a table.
    workers : int, optional
        The number of processes. By default, one for each core.

    Examples
    --------
    >>> len(experiment(Simulation("sine", rows=40), repetitions=3, workers=1))
    3
    """
    if paper_row is None:
        return bench.run(Experiment.of(*_pose(X, y, settings), repetitions, rows), workers=workers)
    planned = Experiment.of_paper(paper_row, repetitions, settings.pop("seed", 0))
    return bench.run(planned.changed({"rows": rows} if rows else {}, dict(settings)), workers=workers)


def learning_curve(
    X: Data, y: Target = None, *, repetitions: int = 20, **settings: Unpack[SettingKeywords]
) -> LearningCurve:
    """How risk and the chosen complexity move with the sample size. It starts processes, as `experiment` does.

    Examples
    --------
    >>> learning_curve(Simulation("sine", rows=40), repetitions=2).rows[-1].item()
    160
    """
    return bench.learning_curve(*_pose(X, y, settings), repetitions)


def read_table(path: str | PathLike[str], **choices: Any) -> pd.DataFrame:
    """Read a file as the window does.

    Parameters
    ----------
    path : str or path
        A text file, a workbook, or a file of SPSS, Stata, SAS or Weka.
    **choices
        Those below, and `kinds`: a mapping from a column's name to number, category, date or text.

    Returns
    -------
    DataFrame
        What was left out or assumed is in its `attrs["notes"]`.

    Examples
    --------
    >>> from srm_gui.assets import RESOURCES
    >>> "Absorbance" in read_table(RESOURCES / "absorbance.csv")
    True
    """
    kinds, declared = dict(choices.pop("kinds", ())), options(ReadOptions)
    _check_names(choices, [*declared, "kinds"])
    cleaned = {name: declared[name].clean(value) for name, value in choices.items()}
    return to_frame(read(Path(path), ReadOptions(**cleaned, kinds=tuple(kinds.items()))).table)


analyze.__doc__ = f"{analyze.__doc__}{described(Settings)}"
read_table.__doc__ = f"{read_table.__doc__}{described(ReadOptions)}"


def _check_names(given: Collection[str], known: Collection[str]) -> None:
    if unknown := set(given) - set(known):
        raise InputError(f"There is no setting “{unknown.pop()}”. The settings are {', '.join(known)}.")


def _check_index(X: Any, values: Any, name: str) -> None:
    """Rows are paired by position, which is plainly not meant if pandas holds them in two orders."""
    if not hasattr(X, "iloc") or not hasattr(values, "iloc") or X.index.equals(values.index):
        return
    if X.index.is_unique and values.index.is_unique and X.index.isin(values.index).all():
        raise InputError(
            f"X and {name} have the same index in different orders. "
            "To pair rows by index, use .loc[X.index]; to pair them by position, use .to_numpy()."
        )


def _pose(X: Any, y: Any, keywords: Mapping[str, Any]) -> tuple[DataSource, Settings]:
    given = dict(keywords)
    if "groups" in given:  # scikit-learn's name for it
        given["group"] = given.pop("groups")
    if not isinstance(given.get("family"), str | Family | None):
        parameter, descending = given.pop("parameter", None), given.pop("descending", None)
        given["family"] = Estimator(given["family"], parameter, descending=descending, typed=given.get("sizes"))
    if isinstance(cv := given.get("cv"), Integral):
        given |= {"cv": "k-fold", "folds": cv}
    elif not isinstance(cv, str | None):
        given["cv"] = GivenSplits(cv if hasattr(cv, "split") else list(cv))
    _check_names(given, options(Settings))
    return X if isinstance(X, Simulation) else _table(X, y, given), Settings(**given)


def _table(X: Any, y: Any, given: dict[str, Any]) -> Table:
    """Gather X and the loose columns into a table, and put their names into `given`."""
    columns = to_columns(X)
    if not columns:
        raise InputError("X has no columns.")
    if not named(X) or (given.get("family") == "columns" and given.get("sizes") is not None):
        # An array has no names to judge by, and these sizes count the columns as they stand.
        roles = [value for value in (y, *map(given.get, ("target", *ROLES))) if isinstance(value, str)]
        given.setdefault("inputs", [column.name for column in columns if column.name not in roles])
    if y is None and "target" not in given:
        raise InputError("Give y: the values to predict, or the name of their column in X.")
    held = X[y] if isinstance(y, str) and named(X) and y in X else y
    if (
        getattr(getattr(held, "dtype", None), "name", "") == "category"
        and held.dtype.categories.dtype.kind in "fiub"
    ):
        columns = [column for column in columns if held is y or column.name != y]
        y = held.astype(float)  # so that predictions come back as the same numbers
        given.setdefault("task", "classification")
    for role, values in [("target", y), *((role, given.get(role)) for role in ROLES)]:
        if values is not None and not isinstance(values, str):
            name = str(getattr(values, "name", None) or ("y" if role == "target" else role))
            while name in WEIGHTS or any(column.name == name for column in columns):
                name += "′"
            columns.append(to_column(name, values))
            if len(columns[-1].values) != len(columns[0].values):
                raise InputError(
                    f"X has {len(columns[0].values):,} rows, but {name} has {len(columns[-1].values):,}."
                )
            _check_index(X, values, name)
        if values is not None:
            given[role] = values if isinstance(values, str) else name
    return Table("data", tuple(columns))
