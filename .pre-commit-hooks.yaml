- id: mneme
  name: mneme
  description: Refuse a commit that introduces a violation of the project's architecture decisions.
  entry: mneme check --staged
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
