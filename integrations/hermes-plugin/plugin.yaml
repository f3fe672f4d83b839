name: mneme
kind: standalone
version: 0.1.0
description: Keeps the agent to the project's architecture decisions.
provides_hooks:
  - pre_llm_call
  - pre_tool_call
  - post_tool_call
  - transform_tool_result
  - pre_verify
  - transform_llm_output
  - subagent_start
  - on_session_end
  - on_session_finalize
  - on_session_reset
provides_tools:
  - mneme_search
  - mneme_show
  - mneme_applicable
  - mneme_check
  - mneme_status
  - mneme_reference
  - mneme_try
  - mneme_propose
