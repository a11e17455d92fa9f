"""A quick stand-in for conda-forge's Pythons. `.ci/run` runs the demo on a real one."""


def test_bots_play_in_the_sandbox(arena, simulate):
    simulate("conda")
    tournament = 'seed = 1\ngames = "coch"\nboards = 1\nbots = ["random", "passive"]'
    arena("run", arena.write("t.toml", tournament))
    header, boards = arena.export()
    assert [match["sandbox"] for match in header["matches"]] == [True]
    assert {len(board["faults"]) for board in boards} == {0}
