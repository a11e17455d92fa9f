"""The referee, which plays matches. It takes and returns plain data, and touches no database."""
