"""Games in stages, from MDPs to entropic games: §2, §3, §6 and §7. Nothing here knows of nets."""
