"""Nets, their games, and what the games tell about them: §4, §5 and §8."""
