"""The linters of JavaScript and TypeScript."""
