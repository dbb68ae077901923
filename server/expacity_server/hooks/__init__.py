"""Hooks: a channel to Discord, Slack, ntfy and programs, and the use cases that set one up."""
