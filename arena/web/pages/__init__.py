"""The pages that the static site and the server share. Rendering one stores nothing."""
