- id: mneme
  name: mneme
  description: Refuse a commit that introduces a violation of the project's architecture decisions.
  entry: mneme check --staged
  language: python
  pass_filenames: false
  always_run: true
  # No `stages`: pre-commit before 3.2 rejects the name `pre-commit`, and 4.0 warns of the older `commit`.
- id: mneme-commit-msg
  name: mneme (commit message)
  description: Refuse a commit whose message breaks one of the project's decisions.
  entry: mneme check --commit-message
  language: python
  stages: [commit-msg]
