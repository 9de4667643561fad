"""Read nets that were trained elsewhere: one module per source, behind `gamenet.load`."""
