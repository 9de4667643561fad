"""pytest imports every module in search of doctests, but PyTorch may not be installed."""

collect_ignore_glob = ["_torch*.py"]
