"""Tables in: text files, workbooks, statistics packages' files and pasted ranges, as people save and type them.

`formats` turns each into lines, `sampling` picks those worth a close look, `blocks` and `layout` find the table
among them, `body` parses its rows, and `study.data.parsing` gives each column one kind and format.
"""

from srm_gui.files.reading.reader import RawPreview, Reading, describe, raw_preview, read, read_pasted

__all__ = ["RawPreview", "Reading", "describe", "raw_preview", "read", "read_pasted"]
