"""Just enough of a terminal for programs that repaint only the characters that changed."""

import re

ROWS = 2000
COLUMNS = 4000
_TOKEN = (
    r"\x1b\[([0-?]*+)[ -/]*+([@-~])|\x1b\][^\x07\x1b\r\n]*+\x07?|\x1b[ -/]*+[0-~]?|([\r\n])|([^\x0e\x0f\x1b\r\n]++)"
)


class Screen:
    def __init__(self) -> None:
        self._rows = [""]
        self._row = self._column = 0

    def draw(self, text: str) -> str:
        """The lines that scroll out of the cursor's reach."""
        gone = []
        for argument, command, control, characters in re.findall(_TOKEN, text):
            if characters:
                self._write(characters)
            elif control:
                self._column = 0
                self._go_to_row(self._row + (control == "\n"))
            elif command:
                self._obey(command, int(argument[:4]) if argument.isdigit() else 0)
            while len(self._rows) > ROWS:
                gone.append(f"\n{self._rows.pop(0)}")
                self._row -= 1
        return "".join(gone)

    def flush(self) -> str:
        return "".join(f"\n{row}" for row in self._rows)

    def _write(self, characters: str) -> None:
        row, end = self._rows[self._row], self._column + len(characters)
        self._rows[self._row] = (row[: self._column].ljust(self._column) + characters + row[end:])[:COLUMNS]
        self._column = min(end, COLUMNS)

    def _go_to_row(self, row: int) -> None:
        self._row = max(row, 0)
        self._rows += [""] * (self._row + 1 - len(self._rows))

    def _obey(self, command: str, number: int) -> None:
        steps = min(number or 1, ROWS)
        if command in "AB":
            self._go_to_row(self._row + (steps if command == "B" else -steps))
        elif command in "CDG":
            column = {"C": self._column + steps, "D": self._column - steps, "G": steps - 1}[command]
            self._column = min(max(column, 0), COLUMNS)
        elif command in "JK":
            self._rows[self._row] = "" if number else self._rows[self._row][: self._column]
            if command == "J":
                del self._rows[self._row + 1 :]
