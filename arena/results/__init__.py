"""This package reads a played tournament: its rankings, boards, export, verification and audit."""
