"""The demo's workspace. Every person and message in it is invented, and in Slack's markup."""

import time
from itertools import product
from random import Random

from bot.demo.workspace import BOT_USER, MockWorkspace, Screen

CHANNEL = "CGENERAL"
RATERS = {"URATERA": "Alex", "URATERB": "Sam"}

THREAD_TO_TRY = (
    "From next month, Wednesdays are meeting-free. Anything recurring will move to Tuesday or "
    "Thursday. Tell us what you think in the thread."
)
_REPLIES = """
Noor: Love this. I might finish a whole thought for once 🎉
Diego: Does it cover customer calls too?
Mei: Oh great, another meeting on Tuesday then 🙄
Tomas: We tried it on my last team and it worked really well.
Ines: Me parece una idea muy buena, gracias por probarlo.
Calendar: 14 recurring events are affected by this change.
Kofi: My Thursday is already wall to wall. This makes it worse.
Noor: 🙌
Ravi: Which time zone decides when Wednesday starts?
Sam: Thank you! Focus time is what I asked for in the survey.
Hana: Fine.
Diego: Adding the planning doc: <https://example.com/planning>
Mei: Amazing, a policy to fix the last policy.
Lena: I don't work Tuesdays, so I'd lose most of my one-to-ones.
Tomas: Not bad at all, actually.
Omar: Can we review it after a quarter?
Yuki: いいですね！楽しみです。
Kofi: As I've already said, moving meetings does not remove any.
Alex: Happy to help anyone reshuffle their calendar.
Ravi: Following.
Lena: Selling two concert tickets, DM me
Omar: Good call, and good to see the survey lead somewhere.
Hana: Must be nice to have meetings that can be moved.
Ines: Will interviews still be allowed that day?
Yuki: Best news this week 😊
"""
_OFFICE = (
    "We are moving to the Canal Street office in March. Questions and worries are welcome here."
)
_OPENINGS = (
    "|Honestly, |For what it's worth, |Speaking for my team, |First thought: |Late to this, but "
)
_OPINIONS = """
the new place looks lovely|it halves my journey|the bike racks alone are worth it
this is the right call|a proper kitchen at last sounds good|the quiet rooms will help a lot
being near the station is a real gain|the photos won me over|we badly need the space
it adds forty minutes to my day|losing the car park hurts|March is our busiest month
hot desks never work for us|we should have been asked first
I'd like to see a floor plan|I need to know about step-free access|it makes no odds to me
"""
_ENDINGS = ".|. When can we visit?|. Thanks for the notice."
_LEAVE = "Parental leave goes up to 26 weeks on full pay, for every parent, from 1 January."
_LEAVE_REPLIES = """
Hana: This is wonderful news, thank you.
Ravi: Does it cover adoption?
Lena: Proud to work here today :heart:
Kofi: Six months too late for me, sadly.
Tomas: Brilliant. <@ULENA>, this is the thing that you asked for in spring!
Ines: Who covers the work in a team of two?
Omar: Really good to see.
Diego: Best change this year.
"""
_PARKING = "Staff parking will cost £4 a day from Monday."
_DAY = 24 * 60 * 60


def sample_workspace() -> MockWorkspace:
    workspace = MockWorkspace()
    replies = _said(_REPLIES)
    ids = {name: f"U{name.upper()}" for name in ("Jo", "Pasted", *(name for name, _ in replies))}
    ids |= {name: user for user, name in RATERS.items()}
    workspace.screens = {user: Screen(name) for name, user in ids.items()}
    del workspace.screens[ids["Calendar"]]  # an app, not a person
    workspace.add_channel(CHANNEL, "general", BOT_USER, *workspace.screens)

    def announce(
        days_ago: int, text: str, said: list[list[str]], reactions: dict[str, int]
    ) -> None:
        start = int(time.time()) - days_ago * _DAY
        thread_ts = workspace.post(CHANNEL, ids["Jo"], text, ts=f"{start}.000100")["ts"]
        for minutes, (name, reply) in enumerate(said, 1):
            as_bot = {"bot_id": "BCALENDAR", "username": name} if name == "Calendar" else {}
            ts = f"{start + 60 * minutes}.000100"
            workspace.post(CHANNEL, ids[name], reply, thread_ts, ts=ts, **as_bot)
        for name, count in reactions.items():
            workspace.react(CHANNEL, thread_ts, name, count)

    announce(40, _LEAVE, _said(_LEAVE_REPLIES), {"heart": 84, "tada": 51})
    announce(21, _OFFICE, _long_thread([name for name, _ in _said(_LEAVE_REPLIES)]), {"eyes": 37})
    announce(9, _PARKING, [], {"-1": 200, "+1": 3})
    announce(1, THREAD_TO_TRY, replies, {"+1": 18, "tada": 7, "-1": 4})
    return workspace


def _said(lines: str) -> list[list[str]]:
    return [line.split(": ", 1) for line in lines.strip().splitlines()]


def _long_thread(names: list[str]) -> list[list[str]]:
    """Three hundred replies: too many to label, so one to take a sample of."""
    opinions = _OPINIONS.strip().replace("\n", "|").split("|")
    replies = list(map("".join, product(_OPENINGS.split("|"), opinions, _ENDINGS.split("|"))))
    chance = Random(0)
    return [
        [chance.choice(names), text[0].upper() + text[1:]] for text in chance.sample(replies, 300)
    ]
