"""Runs in the Python for Windows, and prints as JSON what the package tells of a folder of logs."""

import ctypes
import json
import sys
from pathlib import Path

import diagconv


def first_batch(table, column):
    """A column of integers, read through Arrow's C interface, as this Python has no pyarrow."""
    class Array(ctypes.Structure):
        pass

    Array._fields_ = [("length", ctypes.c_int64), ("counts", ctypes.c_int64 * 4),
                      ("buffers", ctypes.POINTER(ctypes.POINTER(ctypes.c_int64))),
                      ("children", ctypes.POINTER(ctypes.POINTER(Array))),
                      ("rest", ctypes.c_void_p * 3)]
    capsule = table.__arrow_c_stream__()
    get_pointer = ctypes.pythonapi.PyCapsule_GetPointer
    get_pointer.restype = ctypes.POINTER(ctypes.c_void_p)
    stream = get_pointer(ctypes.py_object(capsule), b"arrow_array_stream")
    get_next = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)(stream[1])
    batch = Array()
    assert get_next(stream, ctypes.byref(batch)) == 0
    return batch.children[list(table.columns).index(column)][0].buffers[1][:batch.length]


folder = Path(sys.argv[1]).resolve()
spans = diagconv.open(folder / "logs.tar" / "日志.dlf")["spans"]
answer = diagconv.query("SELECT count(*) AS n FROM spans WHERE input LIKE '%/logs.tar/日志.dlf'",
                        folder)
print(json.dumps({"packets": first_batch(spans, "packets"), "answer": first_batch(answer, "n")}))
