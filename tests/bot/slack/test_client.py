import pytest

from tests.harness import words


@pytest.mark.parametrize(
    ("code", "may_pass"),
    [
        ("restricted_action_thread_locked", False),
        ("restricted_action_read_only_channel", False),
        ("restricted_action_non_threadable_channel", False),
        ("cannot_reply_to_message", False),
        ("is_inactive", False),
        ("ekm_access_denied", False),
        ("service_unavailable", True),
    ],
)
async def test_only_a_passing_fault_says_to_try_again(slack, code, may_pass):
    await slack.ana.label(slack.thread(1), "+")
    await slack.ana.run("/ratio")
    slack.faults["chat.postMessage"] = [code]
    answer = words(await slack.ana.press("post_summary"))
    assert ("again" in answer) == may_pass and not slack.posted()
