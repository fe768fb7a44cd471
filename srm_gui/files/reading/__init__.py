"""Tables in: text files, workbooks and pasted ranges, as people save and type them.

`source` turns each into lines, `separators` and `layout` find the table among them, `body` parses
its rows, and `columns` gives each column one kind and format (`numbers`, `dates`, `labels`).
"""

from srm_gui.files.reading.reader import Glance, Reading, describe, glance, read, read_pasted

__all__ = ["Glance", "Reading", "describe", "glance", "read", "read_pasted"]
