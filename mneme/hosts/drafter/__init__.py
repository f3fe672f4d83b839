"""`mneme draft --with HOST`: the person's own agent, run unattended, with no power but to read, try and propose.

The agent starts in an empty folder, so none of the project's hooks or servers run. Its own tools are switched off, and
it reaches the project only through those of `tools.py`.
"""
