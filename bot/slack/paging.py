"""The SDK's paging, which would follow a repeating cursor for ever."""

from collections.abc import AsyncIterator

from slack_sdk.web.async_slack_response import AsyncSlackResponse


class Pages:
    """Once they have been gone through, `are_whole` says whether Slack gave them all."""

    def __init__(self, first: AsyncSlackResponse) -> None:
        self.are_whole = False
        self._first = first

    async def __aiter__(self) -> AsyncIterator[AsyncSlackResponse]:
        seen = set()
        async for page in self._first:
            yield page
            cursor = (page.get("response_metadata") or {}).get("next_cursor")
            if not cursor or cursor in seen:
                self.are_whole = not (cursor or page.get("has_more"))
                return
            seen.add(cursor)
