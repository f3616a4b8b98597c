"""Results as tables, files, pages and progress bars."""
