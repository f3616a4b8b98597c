"""The two Automas, which the rules themselves play."""
