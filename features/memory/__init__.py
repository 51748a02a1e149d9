"""What a translation memory says about how a team writes."""
