"""A list that draws only the rows on the screen, so that 20,000 are as quick as 20."""

from collections.abc import Callable
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size
from textual.reactive import reactive
from textual.scroll_view import ScrollView
from textual.strip import Strip


class CommentList(ScrollView, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
        Binding("pageup", "turn(-1)", show=False),
        Binding("pagedown", "turn(1)", show=False),
        Binding("home", "jump(0)", show=False),
        Binding("end", "jump(-1)", show=False),
    ]

    cursor = reactive(0)

    def __init__(self, length: int, draw: Callable[[int], Text]) -> None:
        super().__init__(id="list")
        self._length = length
        self._draw = draw
        self.virtual_size = Size(0, length)

    def render_line(self, y: int) -> Strip:
        row, width = self.scroll_offset.y + y, self.scrollable_content_region.width
        text = self._draw(row) if row < self._length else Text()
        text.truncate(width, overflow="ellipsis", pad=True)
        text.stylize("reverse" if row == self.cursor else "")
        return Strip(text.render(self.app.console)).apply_style(self.rich_style)

    def validate_cursor(self, row: int) -> int:
        return min(max(row, 0), self._length - 1)

    def watch_cursor(self) -> None:
        with_neighbours = Region(0, max(self.cursor - 1, 0), 1, min(3, self.size.height))
        self.scroll_to_region(with_neighbours, animate=False, immediate=True)

    def on_resize(self) -> None:
        self.call_after_refresh(self.watch_cursor)

    def on_click(self, event: events.Click) -> None:
        self.cursor = self.scroll_offset.y + event.y

    def action_move(self, rows: int) -> None:
        self.cursor += rows

    def action_turn(self, pages: int) -> None:
        self.cursor += pages * self.size.height

    def action_jump(self, row: int) -> None:
        self.cursor = row % self._length
