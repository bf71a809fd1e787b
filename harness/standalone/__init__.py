"""Programs that run inside the packages' own environments, and import nothing from the harness."""
