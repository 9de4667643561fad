"""Exercise checks, the `gamenet` command, and the upkeep and export of the lessons."""
