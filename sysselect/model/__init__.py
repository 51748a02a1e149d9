"""What a model stores, its file format, and the outside resources that it depends on."""
