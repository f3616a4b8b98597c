"""Results as frames, tables, files and pages."""
