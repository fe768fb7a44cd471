"""What a panel or a page may use."""

from dataclasses import dataclass

from srm_gui.ui.exporting import Exporter
from srm_gui.ui.opening import Opener
from srm_gui.ui.workspace import Workspace


@dataclass(frozen=True)
class Services:
    workspace: Workspace
    opener: Opener
    exporter: Exporter
