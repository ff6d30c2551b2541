"""What the child gets in place of stdout and stderr: a pty for a terminal, a pipe for anything else."""

import os

_DEFAULT_SIZE = {"LINES": 24, "COLUMNS": 80}
_DESCRIPTORS_NEEDED = 20


class Route:
    """The child writes to `inlet`; the wrapper reads `source` and writes to `target`."""

    def __init__(self, descriptors: list[int], pty: bool | None) -> None:
        self.descriptors = descriptors
        self.target = descriptors[0]
        self.to_terminal = os.isatty(self.target)
        self.is_pty = self.to_terminal if pty is None else pty
        self.source, self.inlet = os.openpty() if self.is_pty else os.pipe()
        os.set_blocking(self.source, False)
        if self.is_pty:
            self._set_up_pty()

    def read_from_pty(self, master: int) -> None:
        """In place of the pipe."""
        os.close(self.source)
        os.set_blocking(master, False)
        self.source, self.is_pty = master, True

    def _set_up_pty(self) -> None:
        import termios

        self.pty_path = os.ttyname(self.inlet)
        if self.to_terminal:
            self.first_modes = termios.tcgetattr(self.target)
            termios.tcsetattr(self.inlet, termios.TCSANOW, self.first_modes)
            termios.tcsetwinsize(self.inlet, termios.tcgetwinsize(self.target))
        else:
            stop_translating(self.inlet)
            termios.tcsetwinsize(self.inlet, nominal_size())


def open_routes(pty: bool | None) -> list[Route]:
    """One route if both streams go to one place, which keeps their order; none for a closed stream."""
    closed = _reserve_closed_streams()
    _check_headroom()
    outputs = [descriptor for descriptor in (1, 2) if descriptor not in closed]
    if len(outputs) == 2 and os.path.sameopenfile(1, 2):
        return [Route(outputs, pty)]
    return [Route([descriptor], pty) for descriptor in outputs]


def lacks_terminal() -> bool:
    """Whether there are both outputs, and neither they nor stdin nor /dev/tty is a terminal."""
    try:
        os.fstat(1)
        os.fstat(2)
    except OSError:
        return False
    try:
        os.close(os.open("/dev/tty", os.O_RDONLY | os.O_NONBLOCK))
    except OSError:
        return not any(map(os.isatty, range(3)))
    return False


def _reserve_closed_streams() -> list[int]:
    """Keep our own files off 0, 1 and 2. The placeholders close on exec, so the child finds them closed too."""
    closed = []
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        closed.append(descriptor)
    os.close(descriptor)
    return closed


def _check_headroom() -> None:
    """Run out of descriptors now, while the command can still be run unwatched."""
    spare = []
    try:
        for _ in range(_DESCRIPTORS_NEEDED):
            spare.append(os.dup(0))
    finally:
        for descriptor in spare:
            os.close(descriptor)


def stop_translating(pty: int) -> None:
    """Leave newlines as the child writes them."""
    import termios

    modes = termios.tcgetattr(pty)
    modes[1] &= ~termios.OPOST
    termios.tcsetattr(pty, termios.TCSANOW, modes)


def nominal_size() -> tuple[int, int]:
    rows, columns = (_dimension(os.environ.get(name, "")) or size for name, size in _DEFAULT_SIZE.items())
    return rows, columns


def _dimension(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 5 else 0
