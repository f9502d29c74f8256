import asyncio

from bot.runtime.batching import Batcher


def doubling(most):
    batches = []

    async def double(numbers):
        batches.append(list(numbers))
        await asyncio.sleep(0)
        return [2 * number for number in numbers]

    return Batcher(double, most=most), batches


async def test_calls_that_come_together_are_batched_and_each_gets_its_own_answer():
    double, batches = doubling(most=3)
    assert await asyncio.gather(*map(double, range(7))) == [0, 2, 4, 6, 8, 10, 12]
    assert await double(7) == 14
    assert batches == [[0, 1, 2], [3, 4, 5], [6], [7]]


async def test_a_failure_reaches_its_whole_batch_and_no_other():
    double, _ = doubling(most=2)
    answers = await asyncio.gather(*map(double, (1, None, 3)), return_exceptions=True)
    assert list(map(type, answers)) == [TypeError, TypeError, int]


async def test_a_caller_that_gives_up_does_not_take_its_batch_along():
    double, _ = doubling(most=2)
    first, second = (asyncio.create_task(double(number)) for number in (1, 2))
    await asyncio.sleep(0)
    first.cancel()
    assert await second == 4
