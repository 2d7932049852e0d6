"""The computations behind results/frontier/. Each works in a folder of its own, and then adds to the summary."""
