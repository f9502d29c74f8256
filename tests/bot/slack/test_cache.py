import asyncio

from bot.slack.cache import SingleFlightCache


def fetcher(log, answer):
    async def fetch():
        log.append(answer)
        await asyncio.sleep(0)
        if isinstance(answer, Exception):
            raise answer
        return answer

    return fetch


async def test_it_stays_within_its_room():
    cache, fetched = SingleFlightCache(60, 10, len), []
    for text in ("aaaaaa", "aaaaaa", "bbbbbb", "aaaaaa", "c" * 11, "c" * 11):
        assert await cache.get(text, fetcher(fetched, text)) == text
    assert fetched == ["aaaaaa", "bbbbbb", "aaaaaa", "c" * 11, "c" * 11]


async def test_those_who_wait_share_a_failure_and_the_next_asks_again():
    cache, fetched, failure = SingleFlightCache(60, 10), [], TimeoutError()
    waiting = (cache.get("key", fetcher(fetched, failure)) for _ in range(5))
    assert await asyncio.gather(*waiting, return_exceptions=True) == [failure] * 5
    assert await cache.get("key", fetcher(fetched, "mended")) == "mended"
    assert fetched == [failure, "mended"]
