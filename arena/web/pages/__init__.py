"""This package renders the pages that the report and the server share. It never writes."""
