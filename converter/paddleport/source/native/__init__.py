"""Native output: each site gets the first rule that holds, and what has none is converted as for exact output."""
