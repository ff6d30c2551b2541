from clawd_wrap.run.recorder import recent_bosses


def test_a_launcher_is_expected_to_start_what_ran_here_last(clawd, project):
    assert recent_bosses(str(project), "NPM") == set()
    clawd("run", "--", "sh", "-c", "echo '=== 1 failed in 0.1s ==='; exit 1")
    assert recent_bosses(str(project), "NPM") == {"PYTEST"}
