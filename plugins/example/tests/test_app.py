from tui_eval.testing import app_screen


def test_the_app_compares_subspaces_by_5x2cv(snapshot):
    screen = app_screen(
        "demo:diabetes",
        models=["example.subspaces base=ridge size=5 share=0.3,0.8", "linear"],
        evaluators="example.5x2cv",
        criteria="example.hannan-quinn",
    )
    assert "example.5x2cv" in screen
    assert screen == snapshot
