"""Kill `follow --notify` while it delivers by mail, and count the updates that never arrive."""

import asyncio
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import SUMFW, report

sys.path.append(str(Path(__file__).parents[1]))
from helpers.mail import Inbox

KILLS = 100


class Killer(Inbox):
    """It kills the sender before it has the mail, before it says so, or just after."""

    sender, moment = None, None

    async def handle_DATA(self, server, session, envelope):
        if self.moment in ("before", "unanswered"):
            self.sender.kill()
        elif self.moment == "after":  # The sender is about to commit.
            asyncio.get_running_loop().call_later(random.uniform(0, 0.01), self.sender.kill)
        if self.moment == "before":
            return "451 The mail is dropped"
        return await super().handle_DATA(server, session, envelope)


def main():
    random.seed(0)
    with tempfile.TemporaryDirectory() as name, Killer() as inbox:
        os.environ["SUMFW_HOME"], news = name, Path(name, "news")
        news.mkdir()
        command = [SUMFW, "follow", "s", news, "--all", "--filter", "none", "--notify", inbox.url]

        def run(number, moment):
            (news / f"{number}.txt").write_text(f"Barge B{number}X has left the harbour.", "utf-8")
            inbox.moment = moment
            inbox.sender = subprocess.Popen([*command, "--quiet"], stdout=subprocess.DEVNULL)
            return inbox.sender.wait()

        killed = sum(
            run(number, random.choice(["before", "unanswered", "after"])) < 0
            for number in range(KILLS)
        )
        assert run(KILLS, None) == 0
        arrived = " ".join(mail.get_body().get_content() for mail in inbox.mails)
    lost = sum(f"Barge B{number}X" not in arrived for number in range(KILLS + 1))
    report("follow --notify: updates lost", lost, f"{killed} kills during delivery", at_most=0)


if __name__ == "__main__":
    main()
