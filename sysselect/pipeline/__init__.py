"""Reading an input of any size in two passes: a bounded sample, then chunks on threads or a cluster."""
