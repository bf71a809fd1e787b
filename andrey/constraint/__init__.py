"""Methods that build a graph from conditional independence tests."""
