import pytest

from bot.terminal.output import inert


@pytest.mark.parametrize("control", "\x1b\r\x08\x9b\u202e\u2067\ud800", ids=ascii)
def test_nothing_can_move_the_cursor_or_reverse_a_line(control):
    assert inert(f"é\t{control}b\r\n") == "é\t\ufffdb\n"
