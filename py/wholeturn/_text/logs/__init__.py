"""The logs of coding agents, which record a run line by line. Each program's log has its own reader."""
