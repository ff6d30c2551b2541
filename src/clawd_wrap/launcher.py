"""The cheapest way to start clawd: `python -I -S launcher.py COMMAND`.

-I keeps a project's PYTHONPATH away from our imports, and -S skips the set-up of site-packages, which
happens here only if something asks for it. Python compiles this file on every start, so it stays short.
"""

import os
import sys


class _SiteOnDemand:
    waiting = True

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        foreign = path is None and name != "clawd_wrap" and name not in sys.stdlib_module_names
        if self.waiting and (foreign or name == "importlib.metadata"):
            self.waiting = False
            import site

            site.ENABLE_USER_SITE = True  # -I turned it off; a virtual environment does so again
            site.main()


def _start() -> None:
    prefix = os.path.dirname(os.path.dirname(sys.executable))
    packages = f"{prefix}/lib/python3.{sys.version_info[1]}/site-packages"
    sys.path.append(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    if packages not in sys.path and os.path.isdir(packages):
        sys.path.append(packages)  # what is cached from the plugins is stamped with this folder
    sys.meta_path.insert(0, _SiteOnDemand())
    sys.argv[0] = sys.executable  # the program that the shell started

    from clawd_wrap.__main__ import main

    main()


if __name__ == "__main__":
    _start()
