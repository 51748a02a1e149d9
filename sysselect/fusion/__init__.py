"""Going below the segment: choosing sentences inside paragraphs, then splicing spans."""
