"""Read the tables in the weights_*.py files, which the repository's `benchmarks.fitting` writes."""


def read_rows(text: str) -> dict[str, list[int]]:
    """Return the rows of a table whose text has the form `name: 1 2 3; other name: 4 5 6;`."""
    rows = (row.partition(":") for row in text.split(";")[:-1])
    return {name.strip(): list(map(int, numbers.split())) for name, _, numbers in rows}
