import pytest

from arena.tournament.file import read_tournament


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (
            'grid = { "--need" = [20, 50], "--depth" = [1, 2] }',
            {f"x-need-{n}-depth-{d}": f"--need {n} --depth {d}" for n in (20, 50) for d in (1, 2)},
        ),
        ('name = "y", args = "-v", grid = { "-k" = 0.5 }', {"y-k-0.5": "-v -k 0.5"}),
        ('grid = { "--bold" = [true, false, true] }', {"x-bold": "--bold", "x": ""}),
        ('grid = { "-k" = [-1, 1] }', {"x-k-1-1": "-k -1", "x-k-1-2": "-k 1"}),
    ],
)
def test_a_grid_enters_every_combination_under_its_own_name(tmp_path, table, expected):
    (file := tmp_path / "t.toml").write_text(f'bots = [{{ bot = "x.py", {table} }}]')
    variants = read_tournament(file).variants
    assert {each.variant_name: " ".join(each.arguments) for each in variants} == expected
