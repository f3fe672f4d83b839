"""What imitates mneme-hq: its whole-file check, its listings and its benchmark.

The layers keep three more parts elsewhere: its commands in `cli/mneme_hq/`, its memory file in `decisions/memory.py`,
and that file's phrases among the text rules.
"""
