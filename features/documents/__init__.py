"""Features of whole documents: agreement between systems, cohesion and QuEst's baseline."""
