"""Every bound on size and time. docs/configuration.md says what happens past those that a user can meet.

The hook client reads this module, so it imports nothing.
"""

MIB = 1024 * 1024

# Files
FILE_BYTES = 32 * MIB
PARSED_BYTES = 4 * MIB
LINK_HOPS = 40
CACHED_BLOB_BYTES = 4 * MIB
GIT_ARGUMENT_PATHS = 200
REMEMBERED_GIT_ANSWERS = 2_000

# Resolving imports
REMEMBERED_DECLARATIONS = 100_000  # Files whose declared namespace a process remembers.
CONFIG_CHAIN_FILES = 64  # In one chain of tsconfig's `extends` and `references`.
SEARCHED_IMPORTERS = 10_000  # With more, old imports are not searched for one that a new file answers.
TYPE_ARGUMENT_BYTES = 4000
MACRO_DEPTH = 4  # Of Rust macros within one another, for a syntax rule.
DOTTED_NAME_BYTES = 500  # A longer chain of attributes is not taken for a name.
ALIAS_DEPTH = 8  # Of one name that stands for another.
WORKSPACE_DEPTH = 6  # How deep `**` in a workspace pattern is searched.

# The index of imports
INDEX_BYTES = 256 * MIB  # Past it, the cache is dropped and built afresh.
INDEX_REMEMBERED_FILES = 250_000  # Of one project, in memory. Past it, they are read from the cache again.
INDEX_REMEMBERED_RESULTS = 200  # Tables of what rules have worked out from one project's graph.
INDEX_PREPARED_FILES = 120_000  # Files times rules, for which that is worked out ahead.
INDEX_SECONDS = 2.0  # Of parsing, at a call or a look. The rest of the index is then built in the background.
INDEX_LOCK_SECONDS = 0.5  # Then the cache is done without.
INDEX_BATCH_FILES = 100  # Read and saved together.
INDEX_CACHED_BATCH_FILES = 1_000  # Taken from the cache together.
INDEX_HELPER_FILES = 2_000  # A helper holds so many in memory.
LINE_HOLDERS = 20  # A line that more files have lost says nothing about where code went.
NAMESAKE_CANDIDATES = 200  # The deleted files that a short new one is compared with.

# Decisions
POLICY_FILE_BYTES = 16 * MIB
YAML_DEPTH = 20
ADR_FOLDER_DEPTH = 4  # Deeper folders are not searched for ADRs.
LABEL_CHARS = 5_000  # A status or a supersession further into one paragraph is not seen.
SUMMARY_CHARS = 600
WHY_CHARS = 240
COMPILED_PROJECTS = 100  # Whose parsed policies are kept on disk.
COMPILED_SPARE_ENTRIES = 200
COMPILE_SAVE_SECONDS = 1.5

# Predicting a call
COMMAND_BYTES = 2 * MIB
COMMAND_DEPTH = 32
COMMAND_STEPS = 10_000
COMMAND_WORDS = 10_000
COMMAND_TOKENS = 100_000
PENDING_FILES = 10_000
PENDING_BYTES = 64 * MIB
PREDICTION_SECONDS = 3.0
SCRIPT_BYTES = 256 * 1024  # A longer script on disk is not looked into.
SCRIPT_SECONDS = 1.0
COMMAND_GUARDS = 100  # Only so many of the commands that must have succeeded before another are remembered.
FILES_AFTER_COMMAND = 200  # Past it, a line's later writes count as unknown.
FILE_VERSIONS = 16  # Past it, a file that conditions give many versions is unevaluated.
TRIMMED_VALUE_BYTES = 4096  # `${x%y}` of a longer value is unknown.
BRACE_TOKENS = 1_000
PATTERN_BYTES = 4096  # A longer glob or path is not followed.
INLINE_PYTHON_BYTES = 256 * 1024  # Of code outside long strings.
JOINED_FILES = 100  # Text that is joined from more files than this counts as hand-written.
SED_CPU_SECONDS = 5
SED_SECONDS = 1.0
SED_MEMORY_BYTES = 512 * MIB

# What the model and the user are told
CONTEXT_CHARS = 10_000  # The most that max_chars may be, since hosts cut longer text.
CONTEXT_BYTES = 9_400  # Of all that one event tells the model, in UTF-8. Codex and Copilot cut it at about 10,000.
CONTEXT_ENTRY_CHARS = 1_500  # Past it, one decision gives only the rules that the prompt is about.
SHARED_RULE_CHARS = 300  # A longer rule of a shared decision is counted with a prompt, not given.
FILE_RULES_BYTES = 4_000  # Further rules of a file are counted, not given.
PROMPT_CHARS = 8_000  # Only the start and the end of a longer prompt are ranked on.
PROMPT_PATHS = 50
PROMPT_TERMS = 200
INDEXED_CHARS = 100_000  # The rest of an ADR is not searched.
FINDINGS_TOLD = 8  # Further findings are counted in a message to the model.
SEARCHED_FROM_LINES = 3  # For a smaller edit, the original of a refused line is looked for only nearby.
RULE_CHARS_ASKED = 120  # A longer rule is given to a person by its decision's title alone.
ORIGINALS_TRIED = 3  # So many of the files that hold a refused line are tested for being its original.
NEARBY_FILES = 50
NEARBY_FILE_BYTES = 256 * 1024
CIRCLE_LINKS_TOLD = 3
PLACES_SHOWN = 10  # Further places are counted in the terminal and in a report.
AUDIT_EXCERPTS = 3  # An audit that finds more lists them under their rules.
TERMINAL_COLUMNS = 80
LOG_EVENTS = 20  # What `mneme log` lists by default.
LOG_DECISIONS = 5  # Those that it names as blocking most.
GAPS_ANNOTATED = 50
NOTICES_OF_A_SORT = 5  # In one event.
NOTICE_CHARS = 800

# The agent's tools, and drafting
TOOL_TEXT_CHARS = 20_000
TOOL_RESULTS = 20
PROPOSAL_CHARS = 50_000
TRIAL_COMMITS = 200  # How far back `mneme try` goes by default.
TRIAL_BATCH_COMMITS = 20  # Their files are read together, up to the next.
TRIAL_BATCH_BLOBS = 500
TRIAL_CACHED_BYTES = 64 * MIB
TRIAL_TOOL_SECONDS = 3.0  # As a tool, a trial then stops going back, and says how far it got.
TRIAL_REVIEW_SECONDS = 20.0  # The same in `mneme accept`.
DRAFT_SOURCE_BYTES = 1 * MIB
DRAFT_TITLE_CHARS = 80
BANNED_TEXT_CHARS = 40  # Longer code in a sentence is an illustration, and no text to ban.
MARKER_CHARS = 10_000  # A comment further down does not mark a file as generated.
MARKER_LINES = 4  # How far apart "generated" and "do not edit" may be.
QUOTATION_LETTERS = 5  # Fewer quote nothing.
DRAFTER_LINES = 300  # Of paths or of matches, in one answer to an unattended agent.
DRAFTER_SECONDS = 30 * 60  # It is then stopped, and what it has proposed is kept.
DRAFTER_IDLE_SECONDS = 5 * 60  # The same, if it calls no tool for so long.
DRAFTER_EXIT_SECONDS = 5
DRAFTER_COMPLAINT_CHARS = 400  # Of the output of an agent that has failed.
LINTER_VALUES = 100_000  # In a linter's settings that are a program.
PATTERN_SPELLINGS = 64  # A path pattern with more alternatives is not translated.
PLACES_IN_REVIEW = 3  # Of each rule's debt and stopped commits, in `mneme accept`.

# Judging
GLOB_ALTERNATIVES = 1_000  # A glob whose braces give more is refused.
UNSCREENED_RULES = 32  # With more rules of one kind, a screen first picks those that may match.
SNIPPET_BYTES = 400
BLOCK_HEAD_BYTES = 2_000  # Of a matched block, whose head tells it from other matches.
AUDIT_BATCH_FILES = 50
CACHED_READINGS = 20_000  # The hits of one rule in one text, kept between looks.

# Old debt
MANY_FILES = 20  # From this many changed files on, one that was only reformatted is not parsed.
COMPARED_BYTES = 300  # On each side of a hit.
WRAPPED_LINES = 40  # In a file with no grammar, a waiver reaches no further.
ORIGIN_CANDIDATES = 20
DIFFED_LINE_PAIRS = 10**10
COMPARED_HIT_PAIRS = 250_000  # Past it, edited hits are paired by count, and only unedited moves are seen.
SCORED_HIT_PAIRS = 20_000
COMPARED_FOLDER_FILES = 50
PICKED_COMMITS = 20  # How many are looked at to find what `git cherry-pick --no-commit` took.
COPY_SEARCH_FILES = 20_000  # Only the nearest are searched for the original of a copy.
COPY_SEARCH_WORDS = 3
COPY_ORIGINS = 8
COPY_CACHED_FILES = 100_000

# Watching a working tree
SNAPSHOT_FILES = 200_000
SNAPSHOT_BYTES = 32 * MIB
SNAPSHOT_SECONDS = 1.0
SNAPSHOT_UNWATCHED_FILES = 200  # Of the uncommitted files that no rule covers, only the newest are remembered.
UNWATCHED_CHANGES = 2_000  # Among more changed files than this, those that no rule covers are not read.
REFLOG_ENTRIES = 1_000
REMEMBERED_WRITES = 20_000  # The files that one conversation is known to have changed.
REMEMBERED_VERSIONS = 2_000  # Of files, that are known again as the agent's in a stash, the index or a commit.
REMEMBERED_COMMITS = 500
FILE_CLOCK_LAG_NANOSECONDS = 10_000_000  # How far a file's time may be behind the system's clock.

# Commits and pushes
RANGE_COMMITS = 10_000  # A longer push is judged from that many commits back.
GUESSED_REFS = 20  # With more unpushed branches, a push must name its own, and not leave that to a variable.
FORCED_FILES = 1_000  # If `git add --force` takes more ignored files, the push must be a call of its own.
REPLAYED_COMMITS = 500  # On a longer branch, moved code is recognised only from the two ends.
FIRST_TIPS = 1_000
COMMIT_ID_CHARS = 10

# Approvals
APPROVAL_DAYS = 90
REQUEST_HOURS = 24  # How long `mneme allow` lists a refused call, and how long an approval of one run waits for it.
REQUEST_ID_CHARS = 6
SAVED_SEALS = 20_000
SAVED_REQUESTS = 50
RENAMES_FOLLOWED = 30  # With more files, the person may be asked again about one that was renamed.
JOURNALLED_APPROVALS = 50  # Of one question's findings.
REMEMBERED_REFUSALS = 1_000

# A conversation
HOLDS_PER_TURN = 3
WATCHED_PROJECTS = 16
RUNNING_CALLS = 64
REMEMBERED_AGENTS = 64
REMEMBERED_NOTICES = 200
REMEMBERED_CONTEXT_CHARS = 50_000
REMEMBERED_FILES = 1_000  # Those whose rules one agent has been given.
DIFFED_LINES = 20_000  # In both versions of a file together. Beyond it, a line that only moved is not looked for.
FILES_READ = 1000  # Of those that one glob of a reading tool names.
RECENT_PATHS = 10
PASSED_VERSIONS = 8  # Of one file, that a required command is remembered to have passed on.
PREDICTED_WRITE_SECONDS = 120  # How long another conversation's unfinished call answers for the files that it names.
CLAIM_HOURS = 12  # How long a silent conversation still counts as working in its checkout.
CALL_LOCK_SECONDS = 1.5  # After this, a call is judged by the state as last saved, so that a slow look stops no block.
LOCK_SECONDS = 60.0
OPEN_FILE_SECONDS = 2.0  # How long, on Windows, a file that is to be replaced may stay open elsewhere.
SAVED_DAYS = 14
SAVED_CONVERSATIONS = 1_000
SAVED_BYTES = 512 * MIB

# Sharing a job out. With less work than this for each core, starting a helper costs more than it saves.
CORES = 8
INDEXED_FILES_FOR_A_CORE = 200
AUDITED_FILES_FOR_A_CORE = 1_000
ADRS_FOR_A_CORE = 400
REFORMATTED_FILES_FOR_A_CORE = 150
COMMITS_FOR_A_CORE = 40

# Processes
CACHED_PROJECTS = 16
CACHED_BASELINES = 8
HOOK_SECONDS = 15.0
HOOK_INPUT_BYTES = 64 * MIB
SERVER_IDLE_SECONDS = 300.0
SERVER_POLL_SECONDS = 0.5
SERVER_START_POLL_SECONDS = 0.005
SERVER_LOCK_SECONDS = 5.0  # To take an address or give it up.
TABLE_LOCK_SECONDS = 5.0  # For the small tables that servers share.
SERVER_GRACE_SECONDS = 1.0  # For a late server to show that it is alive.
LATE_WORK_SECONDS = 120.0  # How long a server goes on with an event that its hook has given up on.
LATE_LOCK_SECONDS = 3.0  # How long the conversation's next events wait for that one.
BEHIND_LOCK_SECONDS = 0.1  # The same for a worker, whose host waits less.
HEAVY_EVENT_SECONDS = 0.5  # After a longer one, memory is collected at once.
LATE_OUTCOMES = 64  # Conversations for which what came too late is kept.
SOCKET_PATH_BYTES = 100  # Linux allows 107, and macOS 103.
HOOK_LONGEST_SECONDS = 50.0  # The most that MNEME_TIMEOUT may be in a hook.
HOOK_ENTRY_SECONDS = 60  # Then the host gives up. It is part of the installed entries, so it must never change.
REMEMBERED_FIRINGS = 64  # Kept to tell that two installs have fired for one event.
REMEMBERED_FIRING_SECONDS = 60.0
REMEMBERED_SUB_AGENTS = 256  # Where a host names only a sub-agent's parent, and not its conversation.
REMEMBERED_MEMOS = 256  # What translators keep between events, such as a terminal's folder.
REMEMBERED_STRANGERS = 64  # Conversations of programs that run the hooks and are not understood.
REMEMBERED_STRANGER_SECONDS = 24 * 3600
TRANSCRIPT_TAIL_BYTES = 4 * MIB  # Of a host's transcript, searched for the exit status of the latest command.
PROBE_SECONDS = 30.0
DOCTOR_RULES = 50  # Past it, the doctor lists only the rules that leave files unread.

# The journal
JOURNAL_ROWS = 50_000
JOURNAL_BACKLOG = 5_000
JOURNAL_FIELD_CHARS = 500
JOURNAL_FLUSH_SECONDS = 0.25  # How long the end of a turn waits to learn whether the journal could be written.
