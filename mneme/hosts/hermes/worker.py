"""The long-lived process behind the Hermes plugin: one JSON line in, one JSON line out."""

import json
import os
import sys
import threading
import time
import traceback

import msgspec

from mneme.gate.installation import Installation
from mneme.hosts.hermes.requests import Host, Reply, Request
from mneme.version import VERSION

PROTOCOL = 1


def serve(installation: Installation) -> None:
    # Replies keep the real standard output to themselves, whatever a library prints.
    replies = os.fdopen(os.dup(1), "w", encoding="ascii")
    os.dup2(2, 1)
    threading.Thread(target=_die_with, args=(os.getppid(),), daemon=True).start()
    host = Host(installation)
    print(json.dumps({"worker": "mneme-gate", "protocol": PROTOCOL, "version": VERSION}), file=replies, flush=True)
    for line in sys.stdin.buffer:
        print(json.dumps(_reply(host, line)), file=replies, flush=True)
    host.recorder.flush(1.0)
    os._exit(0)  # A thread that is still building vectors must not hold the exit up.


def _reply(host: Host, line: bytes) -> Reply:
    message: Reply = {}
    try:
        message = dict(json.loads(line))  # Unlike msgspec, json takes the lone surrogates that a model may send.
        return {"id": message.get("id"), **host.answer(msgspec.convert(message, Request))}
    except Exception as error:
        traceback.print_exc()
        return {"id": message.get("id"), "failure": f"the worker met an error ({type(error).__name__})"}


def _die_with(parent: int) -> None:
    """The end of input is not enough: the worker may be busy, or a child of Hermes may hold the pipe open."""
    while os.getppid() == parent:
        time.sleep(0.5)
    time.sleep(0.1)  # Lets the journal catch up.
    os._exit(0)
