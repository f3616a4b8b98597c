"""Readers of the files that hold content: text, tables, workbooks and TOML entries."""
