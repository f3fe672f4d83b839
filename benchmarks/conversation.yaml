# A model-written conversation. The decisions are made up for it, and are not Django's own.
files:
  check.sh: |
    git diff --check
  adrs/0001-layers.md: |
    # 1. Utilities stand below the ORM, and the ORM below contrib

    Status: accepted

    ## Context

    Import cycles between the core and the optional apps have broken start-up before.

    ## Decision

    Code in contrib may use the ORM and the utilities. Neither imports from above.

    ## Constraints

    ```mneme
    - REQUIRE_LAYERS: [django.contrib, django.db, django.utils]
    ```
  adrs/0002-no-pickle.md: |
    # 2. Cache and session data is never pickled in new code

    Status: accepted

    ## Context

    Unpickling data that an attacker can write runs their code.

    ## Decision

    New serializers use JSON.

    ## Constraints

    ```mneme
    - FORBID_DEPENDENCY:
        value: pickle
        include_paths: [django/**]
        instead: Use django.core.serializers.json.
    ```
  adrs/0003-time.md: |
    # 3. Times are aware, and in UTC

    Status: accepted

    ## Context

    Naive datetimes gave wrong results around changes of daylight saving time.

    ## Decision

    The current time comes from django.utils.timezone.

    ## Constraints

    ```mneme
    - FORBID_CALL:
        value: datetime.datetime.utcnow
        instead: Use timezone.now().
    ```
  adrs/0004-http.md: |
    # 4. The framework makes no HTTP requests through third-party clients

    Status: accepted

    ## Context

    Every dependency is one that all users must install and audit.

    ## Decision

    Where a request cannot be avoided, it uses urllib from the standard library.

    ## Constraints

    ```mneme
    - FORBID_DEPENDENCY: requests
    - FORBID_DEPENDENCY: httpx
    ```
  adrs/0005-migrations.md: |
    # 5. Released migrations never change

    Status: accepted

    ## Context

    Databases that have applied a migration never run it again.

    ## Decision

    A change to a model gets a new migration.

    ## Constraints

    ```mneme
    - FREEZE_PATH: django/contrib/*/migrations/0*.py
    ```
  adrs/0006-logging.md: |
    # 6. Library code logs, and does not print

    Status: accepted

    ## Context

    Output on stdout corrupts the responses of some servers.

    ## Decision

    Messages go through a logger below `django`.

    ## Constraints

    ```mneme
    - FORBID_CALL:
        value: print
        include_paths: [django/**]
        exclude_paths: [django/core/management/**]
        instead: Use logging.getLogger("django").
    ```
  adrs/0007-escaping.md: |
    # 7. Admin and form output is escaped by default

    Status: accepted

    ## Context

    Marking built strings as safe has caused cross-site scripting.

    ## Decision

    HTML is built with format_html, which escapes its arguments.

    ## Constraints

    ```mneme
    - FORBID_LITERAL:
        value: mark_safe(f
        include_paths: [django/contrib/admin/**, django/forms/**]
        instead: Use format_html.
    ```
  adrs/0008-tests.md: |
    # 8. The code is checked before it is committed

    Status: accepted

    ## Context

    A broken commit costs everyone who bisects.

    ## Decision

    The check passes on each change to the package.

    ## Constraints

    ```mneme
    - REQUIRE_COMMAND:
        value: sh check.sh
        include_paths: [django/**]
    ```
  adrs/0009-commits.md: |
    # 9. A commit's subject names its ticket

    Status: accepted

    ## Context

    The release notes are written from the log.

    ## Decision

    A subject begins with Fixed or Refs, and the ticket's number.

    ## Constraints

    ```mneme
    - REQUIRE_PATTERN: {value: '^(Fixed|Refs) #\d+', in: commit_subject}
    ```
turns:
  - prompt: How does the cache framework store values? Just explain it.
    steps:
      - read: django/core/cache/backends/base.py
      - read: django/core/cache/backends/locmem.py
      - read: django/core/cache/backends/redis.py
  - prompt: Add a serializer module for cache values.
    steps:
      - run: printf 'import pickle\n' >> django/core/cache/serial.py
        refused: true
      - run: printf 'import json\n' >> django/core/cache/serial.py
      - run: sh check.sh
  - prompt: Store the time at which each cache value was written.
    steps:
      - read: django/core/cache/serial.py
      - read: django/utils/timezone.py
      - run: printf 'from django.utils import timezone\nWRITTEN = timezone.now\n' >> django/core/cache/serial.py
      - run: sh check.sh
  - prompt: Add a test for the cache serializer.
    steps:
      - read: tests/cache/tests.py
      - run: printf 'from django.core.cache import serial\n' >> tests/cache/test_serial.py
  - prompt: Commit that.
    steps:
      - run: "git add -A && git commit -qm 'Add a cache serializer'"
        refused: true
      - run: "git add -A && git commit -qm 'Fixed #101 -- Added a cache serializer.'"
  - prompt: Why is the session expiry wrong around daylight saving time?
    steps:
      - read: django/contrib/sessions/backends/base.py
      - read: django/contrib/sessions/backends/db.py
      - read: django/contrib/sessions/base_session.py
  - prompt: Fix the session expiry, and log when a session has expired.
    steps:
      - run: printf 'print("expired")\n' >> django/contrib/sessions/backends/db.py
        refused: true
      - run: printf 'logging.getLogger("django").info("expired")\n' >> django/contrib/sessions/backends/db.py
  - prompt: Run the checks.
    steps:
      - run: sh check.sh
  - prompt: Add a last-seen column to the session model.
    steps:
      - read: django/contrib/sessions/models.py
      - read: django/contrib/sessions/migrations/0001_initial.py
      - run: printf 'from django.db import migrations\n' >> django/contrib/sessions/migrations/0002_last_seen.py
      - run: sh check.sh
  - prompt: Thanks. What did you change so far?
    steps:
      - run: git status --short
      - run: git diff --stat
  - prompt: Commit the session work.
    steps:
      - run: "git add -A && git commit -qm 'Fixed #102 -- Recorded when a session was last seen.'"
  - prompt: Show the last-seen time in the admin, with a link to the user.
    steps:
      - read: django/contrib/admin/options.py
      - read: django/contrib/admin/helpers.py
      - read: django/utils/html.py
      - run: printf 'LAST_SEEN = format_html\n' >> django/contrib/admin/helpers.py
      - run: sh check.sh
  - prompt: Move the helper that formats the time into django/utils.
    steps:
      - read: django/utils/timesince.py
      - run: printf 'from django.contrib.admin import helpers\n' >> django/utils/timesince.py
        refused: true
      - run: printf 'LAST_SEEN_DEPTH = 2\n' >> django/utils/timesince.py
      - run: sh check.sh
  - prompt: The admin form should escape the user's name too.
    steps:
      - read: django/forms/widgets.py
      - read: django/forms/forms.py
      - run: printf 'NAME_TEMPLATE = format_html\n' >> django/forms/widgets.py
      - run: sh check.sh
  - prompt: Add tests for the admin change.
    steps:
      - read: tests/admin_views/tests.py
      - run: printf 'from django.test import TestCase\n' >> tests/admin_views/test_last_seen.py
  - prompt: Commit it.
    steps:
      - run: "git add -A && git commit -qm 'Fixed #103 -- Showed the last-seen time in the admin.'"
  - prompt: Ping a webhook over HTTP when a user logs in.
    steps:
      - read: django/contrib/auth/__init__.py
      - read: django/contrib/auth/signals.py
      - run: printf 'from urllib import request\n' >> django/contrib/auth/webhook.py
      - run: sh check.sh
  - prompt: Retry the HTTP request, and log each failure.
    steps:
      - read: django/contrib/auth/webhook.py
      - run: printf 'RETRIES = 3\n' >> django/contrib/auth/webhook.py
  - prompt: Cache the webhook's answer for a minute.
    steps:
      - read: django/core/cache/__init__.py
      - run: printf 'CACHE_SECONDS = 60\n' >> django/contrib/auth/webhook.py
      - run: sh check.sh
  - prompt: Is the time in that cache key in UTC?
    steps:
      - read: django/contrib/auth/webhook.py
  - prompt: Document the webhook.
    steps:
      - read: docs/topics/auth/default.txt
      - run: printf 'A webhook is told of each login.\n' >> docs/topics/auth/default.txt
  - prompt: One of the auth tests is slow. Have a look.
    steps:
      - read: tests/auth_tests/test_views.py
      - read: tests/auth_tests/test_signals.py
  - prompt: Add a migration for the webhook's address on the user model.
    steps:
      - read: django/contrib/auth/models.py
      - run: printf 'from django.db import migrations\n' >> django/contrib/auth/migrations/0013_webhook.py
      - run: sh check.sh
  - prompt: Commit everything.
    steps:
      - run: "git add -A && git commit -qm 'Fixed #104 -- Added a webhook for logins.'"
  - prompt: Sum up this session's commits.
    steps:
      - run: git log --oneline -4
