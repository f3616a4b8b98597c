"""Readers of workbook formats. Each gives the sheets of a file as `Page`s."""
