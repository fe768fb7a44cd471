"""How complex should my model be, and how sure can I be?"""

from srm_gui.api import analyze, compare, experiment, learning_curve, read_table
from srm_gui.errors import InputError
from srm_gui.study.data.systems import Simulation
from srm_gui.study.experiments.plan import Plan
from srm_gui.study.result import Result
from srm_gui.version import VERSION as __version__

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
