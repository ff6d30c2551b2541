"""What starts PHP programs."""

from clawd_wrap.api import Launcher, hookimpl

PHP = Launcher("php phpdbg", options="-d= -c= -z=", idle="-r= -l -v -i -m")
COMPOSER = Launcher("composer", verbs=("exec",), chdir="-d|--working-dir=")
SAIL = Launcher("sail", locations="vendor/bin/sail", contained=True)


@hookimpl
def clawd_commands() -> list[Launcher]:
    return [PHP, COMPOSER, SAIL]
