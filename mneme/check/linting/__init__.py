"""What is wrong or dead in a policy."""
