"""The families of models. A new one is a file here and a line in this list."""

from srm_gui.learning.families.additive import Additive
from srm_gui.learning.families.boosting import Boosting
from srm_gui.learning.families.columns import LeadingColumns
from srm_gui.learning.families.cosine import Cosine
from srm_gui.learning.families.exponentials import Exponentials
from srm_gui.learning.families.gp import GaussianProcess
from srm_gui.learning.families.knn import NearestNeighbours
from srm_gui.learning.families.lasso import Lasso
from srm_gui.learning.families.pcr import PrincipalComponents
from srm_gui.learning.families.pls import PartialLeastSquares
from srm_gui.learning.families.polynomial import Polynomial
from srm_gui.learning.families.rbf import RadialBasis
from srm_gui.learning.families.ridge import Ridge
from srm_gui.learning.families.sigmoid import Sigmoid
from srm_gui.learning.families.spline import Spline
from srm_gui.learning.families.stepwise import Stepwise
from srm_gui.learning.families.tree import Tree
from srm_gui.learning.family import Family

FAMILIES: dict[str, Family] = {
    family.name: family
    for family in (
        Polynomial(),
        Spline(),
        Additive(),
        Cosine(),
        RadialBasis(),
        LeadingColumns(),
        Stepwise(),
        PrincipalComponents(),
        PartialLeastSquares(),
        Ridge(),
        Lasso(),
        NearestNeighbours(),
        Tree(),
        GaussianProcess(),
        Boosting(),
        Sigmoid(),
        Exponentials(),
    )
}
