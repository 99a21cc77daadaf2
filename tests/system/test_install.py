import pytest

from tests.support import table


@pytest.mark.slow
def test_the_wheel_ranks_outside_the_checkout(installed_release):
    assert "das Handtuch werfen" in set(table(installed_release, "rankings").query("kind == 'idiom'")["expression"])
    assert "give up" in set(table(installed_release, "translations")["translation"])
    assert "das Handtuch werfen" in (installed_release / "report.html").read_text()
