"""From content files to the content record."""
