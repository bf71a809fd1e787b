"""Methods that read direction from the shape of the data."""
