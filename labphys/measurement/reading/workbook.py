"""Pickles the workbook on stdin. It runs apart, as calamine fills gigabytes for one far cell."""

import io
import pickle
import sys

from python_calamine import load_workbook

if __name__ == "__main__":
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (500 * 10**6,) * 2)
    book, sheets = load_workbook(io.BytesIO(sys.stdin.buffer.read())), {}
    for name in book.sheet_names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.total_height * (sheet.total_width + 1) > int(sys.argv[1]):
            raise MemoryError
        rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        sheets[name] = [[getattr(cell, "value", cell) for cell in row] for row in rows]
    pickle.dump(sheets, sys.stdout.buffer)
