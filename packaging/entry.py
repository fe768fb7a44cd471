"""Both programs of the bundle start here, and are told apart by their names."""

import multiprocessing
import os
import sys
from pathlib import Path

if sys.platform == "linux" and not Path("/etc/fonts/fonts.conf").exists():
    os.environ.setdefault("FONTCONFIG_FILE", str(Path(__file__).parent / "fonts" / "fonts.conf"))

multiprocessing.freeze_support()  # a worker process goes no further

if Path(sys.executable).stem == "srm":
    from srm_gui.cli import main
elif sys.argv[1:2] == ["--self-test"]:
    from self_test import main
else:
    from srm_gui.__main__ import main

sys.exit(main())
