"""What tonecheck is measured against. Each runs as a process of its own."""

import json
import os
import sys
from pathlib import Path
from typing import Any


def textblob(file: str) -> None:
    from textblob import TextBlob

    with Path(file).open(encoding="utf-8") as lines:
        print(sum(TextBlob(json.loads(line)["text"]).sentiment.polarity for line in lines))


def only_acks(mode: str) -> None:
    """Bolt's AsyncApp as it comes, or "tuned" not to poll for the ack."""
    from slack_bolt.async_app import AsyncAck, AsyncApp
    from slack_sdk.web.async_client import AsyncWebClient

    client = AsyncWebClient(os.environ["SLACK_BOT_TOKEN"], base_url=os.environ["SLACK_API_URL"])
    app = AsyncApp(client=client, process_before_response=mode == "tuned")

    @app.command("/tonecheck")
    async def only_ack(ack: AsyncAck) -> None:
        await ack()

    app.start(int(os.environ["PORT"]), host="127.0.0.1")


def synchronous_labels() -> None:
    """Bolt's App as it comes, making the same write and the same call."""
    import asyncio
    from socketserver import ThreadingMixIn
    from wsgiref.simple_server import WSGIServer, make_server

    from slack_bolt import Ack, App, Respond
    from slack_bolt.adapter.wsgi import SlackRequestHandler
    from slack_sdk import WebClient

    from core.counting.labels import Label
    from core.counting.ratings import Click
    from core.storage.database import Database
    from core.storage.store import Store
    from core.threads import ThreadRef

    class ThreadedServer(ThreadingMixIn, WSGIServer):
        request_queue_size = 1024

    store = Store(Database(os.environ["DATABASE_URL"]))
    store.database.migrate()
    app = App(client=WebClient(os.environ["SLACK_BOT_TOKEN"], base_url=os.environ["SLACK_API_URL"]))

    @app.message_shortcut("label_positive")
    def label(ack: Ack, body: dict[str, Any], respond: Respond) -> None:
        reply = body["message"]
        thread = ThreadRef(body["team"]["id"], body["channel"]["id"], reply["thread_ts"])
        saved = asyncio.run(
            store.label(thread, body["user"]["id"], Click(reply["ts"], Label.POSITIVE))
        )
        ack()
        respond(f"Labelled positive. {saved.counts}")

    make_server(
        "127.0.0.1", int(os.environ["PORT"]), SlackRequestHandler(app), ThreadedServer
    ).serve_forever()


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
