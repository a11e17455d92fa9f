def test_help_says_in_one_line_to_use_wsl(arena, simulate):
    simulate("windows")
    done = arena("--help", status=1)
    (line,) = (done.stdout + done.stderr).splitlines()
    assert "use WSL" in line
