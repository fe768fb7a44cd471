from srm_gui.files.reading import read_pasted
from srm_gui.study.data.table import ReadOptions


def table(text, **options):
    return read_pasted(text, ReadOptions(**options)).table


def shown(table):
    """A table as `name=cell|cell` for each column, which makes a wrong reading easy to see."""
    return " ".join(f"{c.name}={'|'.join(map(c.text, c.values))}" for c in table.columns)
