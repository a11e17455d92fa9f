"""Plain frozen data that crosses processes and is stored. A field is never renamed or dropped."""
