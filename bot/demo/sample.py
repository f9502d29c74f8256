"""The demo's workspace. Every person and message in it is invented."""

from bot.demo.person import as_slack_sends
from bot.demo.workspace import BOT_USER, Screen, Workspace

CHANNEL = "CGENERAL"
RATERS = {"URATERA": "Alex", "URATERB": "Sam"}

_POST = (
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
Diego: Adding the planning doc: https://example.com/planning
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


def sample_workspace() -> Workspace:
    workspace = Workspace()
    replies = [line.split(": ", 1) for line in _REPLIES.strip().splitlines()]
    ids = {name: f"U{name.upper()}" for name in ("Jo", "Pasted", *(name for name, _ in replies))}
    ids |= {name: user for user, name in RATERS.items()}
    workspace.screens = {user: Screen(name) for name, user in ids.items()}
    workspace.screens[BOT_USER] = Screen("tonecheck")
    workspace.add_channel(CHANNEL, "general", *workspace.screens)
    thread_ts = workspace.post(CHANNEL, ids["Jo"], _POST)["ts"]
    for name, text in replies:
        as_bot = {"bot_id": "BCALENDAR"} if name == "Calendar" else {}
        workspace.post(CHANNEL, ids[name], as_slack_sends(text), thread_ts, **as_bot)
    return workspace
