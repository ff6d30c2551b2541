"""What a start-up path imports."""

import sys


def libraries_in(modules):
    """The packages among `modules` that are neither the standard library's nor clawd's."""
    return {name.partition(".")[0] for name in modules} - {*sys.stdlib_module_names, "clawd_wrap", "__main__"}
