# PyInstaller's recipe, for Linux, Windows and macOS. Run it through `launch.py bundle`.
import re
import subprocess
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

from srm_gui.version import VERSION

here = Path(SPECPATH)
root = here.parent
datas = [(root / "resources", "srm_gui/resources"), (root / "docs", "srm_gui/docs")]
datas += collect_data_files("lightgbm", includes=["VERSION.txt"])
binaries = []

if sys.platform == "linux":
    # PyInstaller leaves these to the system, but a bare one has neither them nor any font.
    known = dict(re.findall(r"(\S+) \(.*=> (\S+)", subprocess.check_output(["/sbin/ldconfig", "-p"], text=True)))
    wanted = ["libGL.so.1", "libEGL.so.1", "libGLX.so.0", "libGLdispatch.so.0", "libxcb.so.1"]
    binaries = [(known[name], ".") for name in wanted]
    faces = ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf", "DejaVuSansMono.ttf")
    datas += [(next(Path("/usr/share/fonts").rglob(face)), "fonts") for face in faces]
    datas.append((here / "linux" / "fonts.conf", "fonts"))

analysis = Analysis(
    [here / "entry.py"],
    pathex=[root, here],
    datas=datas,
    binaries=binaries,
    # scipy's parts are loaded on first use, and pyreadstat's from compiled code, where the analysis cannot see them.
    hiddenimports=[
        *(f"scipy.{part}" for part in ("interpolate", "linalg", "optimize", "sparse", "spatial", "special")),
        *collect_submodules("pyreadstat"),
        "narwhals.stable.v2",
        "python_calamine",
    ],
    excludes=[
        *("tkinter", "readline", "pytest", "hypothesis", "mypy", "setuptools", "pygments", "rich", "openpyxl", "odf"),
        *("PySide6.QtNetwork", "PySide6.QtQml", "PySide6.QtQuick", "PySide6.QtTest"),
    ],
)
# Plugins for other kinds of machine; one of them would serve the window over the network.
unused = re.compile(r"vnc|eglfs|EglFS|linuxfb|vkkhr|minimalegl|gtk3|tuio|evdev|Qt6(Network|Qml|Quick|Pdf)|qpdf|translations")
analysis.binaries, analysis.datas = (
    [entry for entry in entries if not unused.search(entry[0])] for entries in (analysis.binaries, analysis.datas)
)

code = PYZ(analysis.pure)
icon = {"win32": root / "build" / "icon.ico", "darwin": root / "build" / "icon.icns"}.get(sys.platform)
programs = [
    EXE(code, analysis.scripts, exclude_binaries=True, name=name, console=name == "srm", icon=icon and str(icon))
    for name in ("srm-gui", "srm")
]
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="srm-gui")

if sys.platform == "darwin":
    project = {"CFBundleTypeName": "srm-gui project", "CFBundleTypeExtensions": ["srm"], "CFBundleTypeRole": "Editor"}
    plist = {"CFBundleDocumentTypes": [project], "CFBundleExecutable": "srm-gui"}
    # PyInstaller takes these from the last program, which is the console's.
    plist |= {"LSBackgroundOnly": False, "NSHighResolutionCapable": True}
    BUNDLE(folder, name="srm-gui.app", icon=str(icon), version=VERSION, info_plist=plist)
