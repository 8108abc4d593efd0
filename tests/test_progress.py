import pytest

from kdlearn import progress


@pytest.mark.parametrize(("patience", "quiet", "shown"), [(-1, "", True), (-1, "1", False), (99, "", False)])
def test_a_bar_shows_only_for_slow_work(monkeypatch, capsys, patience, quiet, shown):
    monkeypatch.setattr(progress, "PATIENCE_SECONDS", patience)
    monkeypatch.setenv("KDLEARN_QUIET", quiet)
    assert list(progress.with_progress(range(4), 4, "Counting")) == [0, 1, 2, 3]
    assert ("Counting" in "".join(capsys.readouterr())) == shown
