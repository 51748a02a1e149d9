"""From features to scores and choices, for a whole input or for one segment."""
