"""The user's files and their git repository. Knows no store, and writes nothing in the repository.

position    repository, work tree, branch and commit
ancestry    nearest known ancestor, merge base, base branch
snapshot    takes a snapshot: now, beside a child, or for a run that is already over
contents    a snapshot's or a commit's files
changes     what differs between two
stash       whether the user's edits are stashed
scratch     a copy in a temporary folder, to run tests in
pruning     deletes snapshots
"""
