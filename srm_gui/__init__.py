"""How complex should my model be, and how sure can I be?"""

from srm_gui.errors import InputError
from srm_gui.version import VERSION as __version__
lazy from srm_gui.api import analyze, compare, experiment, learning_curve, read_table
lazy from srm_gui.study.data.systems import Simulation
lazy from srm_gui.study.experiments.plan import Plan
lazy from srm_gui.study.result import Result

__all__ = [
    "InputError",
    "Plan",
    "Result",
    "Simulation",
    "__version__",
    "analyze",
    "compare",
    "experiment",
    "learning_curve",
    "read_table",
]
