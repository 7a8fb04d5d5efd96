import contextlib

from tests.support.people import eventually
from wye.storage.pubsub import Signal


def heard(inbox, count):
    messages = []
    while len(messages) < count:
        taken = inbox.take(30)
        assert Signal.QUIET not in taken
        messages += [one for one in taken if one is not Signal.MISSED]
    return messages


def test_each_of_a_crowd_gets_every_message_in_order(real_site):
    pubsub, sent = real_site.reader.pubsub, [b"%d" % number for number in range(30)]
    with contextlib.ExitStack() as stack:
        inboxes = [stack.enter_context(pubsub.listen(["news"], urgent=n % 9 == 0)) for n in range(100)]
        assert inboxes[0].take(30) == [Signal.MISSED]
        real_site.writer.pubsub.publish(("news", message) for message in sent)
        assert all(heard(inbox, len(sent)) == sent for inbox in inboxes)
    eventually(lambda: not real_site.store.pubsub_shardchannels())
