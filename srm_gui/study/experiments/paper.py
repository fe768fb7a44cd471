"""The eight experiments of Klęsk (2010), and the figures that its Tables 1 and 2 give for them."""

from dataclasses import dataclass

from srm_gui.study.data.systems import Simulation
from srm_gui.study.setup.settings import Settings

Triple = tuple[float, float, float]  # for Δ = 0, 1, 2

LOSS_BOUND = 2.0  # the paper states none; this one comes nearest to its tables


@dataclass(frozen=True)
class PaperRow:
    rows: int
    folds: int
    sizes: range
    stated: tuple[Triple, Triple]  # in Scenarios I and II
    observed: tuple[Triple, Triple]

    def conditions(self, seed: int = 0) -> tuple[Simulation, Settings]:
        settings = Settings(
            family="rbf", sizes=tuple(self.sizes), folds=self.folds, loss_bound=LOSS_BOUND, seed=seed
        )
        return Simulation(rows=self.rows, seed=seed), settings


# fmt: off
PAPER_ROWS = {
    1: PaperRow(250, 10, range(10, 251, 30), ((.286, .645, .877), (.102, .313, .497)),
                ((.34, .83, .96), (.26, .77, .90))),
    2: PaperRow(250, 20, range(10, 251, 30), ((.326, .681, .885), (.110, .272, .448)),
                ((.45, .87, .98), (.24, .61, .82))),
    3: PaperRow(250, 10, range(10, 251, 20), ((.232, .487, .683), (.078, .218, .329)),
                ((.26, .54, .90), (.22, .74, .89))),
    4: PaperRow(250, 20, range(10, 251, 20), ((.245, .520, .722), (.060, .190, .301)),
                ((.24, .68, .88), (.18, .59, .79))),
    5: PaperRow(500, 10, range(10, 331, 40), ((.264, .621, .765), (.101, .307, .430)),
                ((.48, .84, 1.0), (.25, .71, .84))),
    6: PaperRow(500, 20, range(10, 331, 40), ((.287, .616, .864), (.105, .268, .468)),
                ((.54, .89, 1.0), (.22, .55, .75))),
    7: PaperRow(500, 10, range(10, 311, 30), ((.232, .516, .710), (.092, .261, .422)),
                ((.29, .75, .95), (.23, .62, .79))),
    8: PaperRow(500, 20, range(10, 311, 30), ((.246, .540, .742), (.089, .247, .426)),
                ((.31, .76, .91), (.19, .45, .75))),
}
# fmt: on
