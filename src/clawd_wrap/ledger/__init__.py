"""Records runs and answers questions about them.

run, commands, places   a run as it was seen, what its command asked for, and the suite that it belongs to
entries                 works out what a run changes, before the write transaction
branches                the failing set that a run starts from
lookups, causes         what snapshots, tests' code and plugins say of it
payments                pays a fix once
recording               the write transaction
"""
