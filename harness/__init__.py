"""The benchmark harness: race packages on the same data, and render a card from the records."""
