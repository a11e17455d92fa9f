"""The bundled tournament files. Installed as `arena.bundled.tournaments`."""
