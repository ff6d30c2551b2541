"""The bosses' art. `figure_of` picks and wounds a figure, and `boss_rows` draws it for a terminal.

A file in art/ holds a title, xterm-256 colours and up to three sizes, each drawn twice over the same cells:
- `pixels`, two to a cell: `#` body, `-` shade, `+` trim, `e` eye, `w` tooth, `k` dark, `r` tongue and `.` nothing;
- `lines`, in ASCII with `E` for an eye, for a terminal without colour or without blocks.
"""
