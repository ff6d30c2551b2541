"""A copy of the project in a temporary folder, in which tests can run without touching the user's files.

tree        the files to put there: a snapshot or a commit, perhaps with some replaced
copy        the folder, and the variables with which a command runs in it
ignored     what the tests need beyond the tree, such as node_modules
python      virtual environments and editable installs
relocation  points the user's paths at the copy
"""
