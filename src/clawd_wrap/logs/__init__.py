"""Saved logs and reports in, test runs out. `log.py` is the way in.

A file is unpacked to texts. A report goes to `reports`. A log goes through `saved_text`, `job` (columns and
timestamps), `ci` (the markers of steps), `steps` and `containers` to a Scanner for each step.
Text travels as UTF-8 in blocks of whole lines, each line led by its newline.
"""
