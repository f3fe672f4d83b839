"""The plugin's own bounds. It cannot import mneme's."""

MIB = 1024 * 1024

ANSWER_SECONDS = 5.0  # MNEME_TIMEOUT overrides it, up to the next.
LONGEST_ANSWER_SECONDS = 600.0
LATE_ANSWER_SECONDS = 120.0  # How long a look may go on in the background.
BUSY_WORKER_SECONDS = 0.3  # How long a request waits for a busy worker before another is started.
WORKERS_PER_PROJECT = 2
IDLE_WORKERS = 2
FAILURES_BEFORE_PAUSE = 3
PAUSE_SECONDS = 30.0
SHARE_AFTER_A_TIME_OUT = 0.1  # Of the usual wait. Another worker may well answer that quickly.

ARGUMENT_CHARS = 32 * MIB
REPLY_BYTES = 16 * MIB
PROMPT_CHARS = 100_000
SESSIONS = 512
NOTICES = 200
