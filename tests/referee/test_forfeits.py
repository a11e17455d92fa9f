from arena.games import GAMES
from arena.referee.board import after_forfeits


def test_a_fault_never_improves_a_score():
    assert after_forfeits(GAMES["cego"], (-300, 100, 100, 100), {0, 1}) == (-300, -240, 100, 100)


def test_a_draw_goes_to_the_team_with_no_fault():
    assert after_forfeits(GAMES["coch"], (0, 0, 0, 0), {3}) == (1, -1, 1, -1)


def test_a_fault_costs_the_whole_side_and_other_sides_keep_their_scores():
    game = GAMES["cego"]._replace(sides=((0, 2), (1,), (3,)), forfeit_score=-9)
    assert after_forfeits(game, (5, -4, 5, -6), {2}) == (-9, -4, -9, -6)
