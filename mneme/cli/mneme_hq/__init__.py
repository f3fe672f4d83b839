"""The commands that scripts written for mneme-hq call."""
