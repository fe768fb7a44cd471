import argparse
import platform
import warnings
from importlib import import_module

from srm_gui.work import cores

SECTIONS = {
    "field": "every family against the fastest tools of its field, on shapes drawn from the seed",
    "default": "the default analysis against a professional's with scikit-learn",
    "targets": "the headline comparisons, and a million rows",
    "files": "loading, the whole command, reports, saving and reopening",
    "window": "the first window, edits, stalls, Cancel and memory",
    "paper": "the paper's eight rows on three systems",
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(epilog="; ".join(f"{name}: {text}" for name, text in SECTIONS.items()))
    parser.add_argument("sections", nargs="*", metavar="SECTION", help="by default, all of them")
    parser.add_argument("--seed", type=int, default=0, help="draws every input")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    print(f"seed {arguments.seed}, {cores()} cores, {platform.machine()}, Python {platform.python_version()}")
    for section in arguments.sections or SECTIONS:
        print(f"\n## {section}: {SECTIONS[section]}", flush=True)
        import_module(f"benchmarks.{section}").run(arguments.seed)
